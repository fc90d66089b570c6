"""Writes one test as a file for the export's tests/."""

import os
import re
from typing import NamedTuple

from tonga.data import data_path
from tonga.export import own_settings, parts, scripts
from tonga.export.places import Libraries, is_within, jdk_paths, with_linked_jars
from tonga.export.recorder import Recorded, Recorder
from tonga.export.steps import StepWriter
from tonga.export.words import Words, real_secrets, stand_in
from tonga.jvm import jdk
from tonga.kinds.custom import CustomKind
from tonga.kinds.python import PythonKind
from tonga.model import ERROR, PASSED, SKIPPED, Compile, Decided, Entry, Program, Script, Step
from tonga.run.case import Case, Suite
from tonga.run.scratch import Folders
from tonga.suite.plan import Plan
from tonga.trees import remove_tree

_TYPES = (
    *("shell", "command", "python", "jtreg", "junit", "testng", "conan"),
    *("execute_positive", "execute_negative", "compile_positive", "compile_negative"),
)
"""Those whose verdicts shell/export/ knows how to reach."""


class TestFile(NamedTuple):
    case: Case
    text: str
    scripts: list[str]
    """The files that the embedded shell would run."""
    paths: list[str]
    """The files and folders that its steps name."""
    inputs: list[str]
    secrets: dict[str, str]


class TestWriter:
    def __init__(self, plan: Plan, server: str, libraries: Libraries) -> None:
        self._plan, self._libraries = plan, libraries
        self._recorder = Recorder(server, plan.folder)
        self._evaluator = own_settings.Evaluator(plan)
        self._suites = {root: Suite(each) for root, each in plan.configurations.items()}
        self._workdir = f"{plan.folder}/work"
        for suffix in ("", "-tmp", "-home"):
            os.mkdir(self._workdir + suffix)

    def write(self, entry: Entry, home: str) -> TestFile:
        """`home` is its suite's folder in the export. Raises Decided if it can't be exported."""
        fixtures = self._plan.fixtures.get(entry.name, ())
        later = {name: stand_in(name) for f in fixtures for name in scripts.exports_of(f.path)}
        private = f"{self._workdir}-tmp", f"{self._workdir}-home"
        folders = Folders(self._workdir, self._workdir, *private)
        case = Case(0, entry, self._suites[entry.root].with_exports(later), folders)
        if entry.kind not in _TYPES and not isinstance(case.kind, CustomKind):
            cause = f"a {entry.kind} test's verdict comes from a report that only tonga can read"
            raise Decided(ERROR, "type", cause)
        own, inputs = own_settings.as_plain_sh(case)
        awaits_fixtures = bool(later.keys() & re.findall(r"\$\{?#?(\w+)", own))
        try:
            last, skip = self._record(case, awaits_fixtures)
            last, shared, paths = self._complete_paths(case, last)
            secrets = real_secrets(case.mask.secrets)
            words = Words(self._paths(case, last), secrets)
            steps = StepWriter(case, self._recorder, words)
            if awaits_fixtures:
                steps.lines += parts.assumptions(case, words)
            steps.write(last, shared)
        finally:
            self._clean_up(case)
        if skip is not None:
            steps.lines = [words.command("skip", [f"when it was exported: {skip}"])]
        made = (last, *(each.step for each in self._recorder.steps))
        run = [step.path for step in made if isinstance(step, Script)]
        run += [fixture.path for fixture in fixtures]
        needs = scripts.shell_needs(case, own, run)
        sections = [
            parts.heading(case, home, words, steps.seconds or case.settings.timeout, needs),
            parts.function(
                "tonga_fixtures", [" &&\n".join(parts.start(f, words) for f in fixtures)]
            ),
            parts.function("tonga_settings", [own]),
            parts.function("tonga_steps", steps.lines),
        ]
        return TestFile(case, "\n".join(filter(None, sections)), run, paths, inputs, secrets)

    def _record(self, case: Case, awaits_fixtures: bool) -> tuple[Step | None, str | None]:
        """Its last step if it has one, and why it is skipped if it is."""
        self._recorder.begin(case.private, {})
        try:
            self._recorder.begin(case.private, self._evaluator.configure(case))
            if case.settings.start_folder and not is_within(case.start_folder, case.entry.root):
                raise Decided(ERROR, "config", f"its CWD is outside the suite: {case.start_folder}")
            if case.kind.uses_java:
                # Its options may name files.
                case.enter_start_folder()
            return case.last_step(self._recorder), None
        except Decided as decided:
            status, _, message = decided.verdict
            if status == PASSED:
                return None, None
            if status == SKIPPED and not awaits_fixtures:
                return None, message
            also = " (its fixtures don't run during an export)" * awaits_fixtures
            raise Decided(ERROR, "config", message + also) from None

    def _complete_paths(
        self, case: Case, last: Step | None
    ) -> tuple[Step | None, list[Compile], list[str]]:
        """The last step again, the shared compilations that it needs, and its search paths."""
        if not case.kind.uses_java:
            return last, [], []
        recorder, paths = self._recorder, list[str]()
        recorder.steps = [Recorded(with_linked_jars(step, paths), s) for step, s in recorder.steps]
        last = with_linked_jars(last, paths) if isinstance(last, Program) else last
        shared = [
            with_linked_jars(step, paths) for key, step in recorder.shared.items() if key in paths
        ]
        variables = case.test.variables if case.test else {}
        known = [self._plan.folder, jdk.SHIMS, *jdk_paths(variables)]
        self._libraries.add(paths, case.entry.root, known)
        return last, shared, paths

    def _paths(self, case: Case, last: Step | None) -> dict[str, str]:
        paths = {
            case.workdir: "$WORKDIR",
            case.folders.temporary: "$TMPDIR",
            case.folders.home: "$HOME",
            case.entry.root: "$TESTBASE",
            case.location.directory: "$TESTDIR",
            data_path("shell", "fixtures"): "$TONGA_EXPORT/harness/fixtures",
        }
        if isinstance(case.kind, PythonKind) and isinstance(last, Program):
            paths[last.argv[0]] = "$PYTHON"
        if case.kind.uses_java:
            paths |= self._libraries.paths() | jdk_paths(case.test.variables if case.test else {})
            paths[case.private] = "$TONGA_PRIVATE"
            paths[self._recorder.shared_folder] = "$TONGA_RUN/classes"
            paths[jdk.SHIMS] = "$TONGA_EXPORT/harness/java"
        return paths | {case.subtests_path: "$SUBTESTS"}

    def _clean_up(self, case: Case) -> None:
        if case.kind.uses_java or case.cfg:
            for path in (case.workdir, case.private, case.subtests_path):
                remove_tree(path)
            os.makedirs(case.workdir, exist_ok=True)
