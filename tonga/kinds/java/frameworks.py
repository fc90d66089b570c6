"""The types `junit` and `testng`: a test's classes, run by the framework's own jars."""

import os
import re

from tonga.jvm import classfile, jdk, runners
from tonga.kinds.base import Exit, Test, Tools
from tonga.kinds.java import compiling, endings, launch, locating, settings
from tonga.kinds.junit_xml import read_streamed
from tonga.kinds.reporting import Report, ReportingKind
from tonga.model import BAD, ERROR, Decided, Program, Step, Subtest, Verdict

_RETURNED = 95
"""Not 0, with which a reused JVM would wait for threads that the cases left running."""


class Framework(ReportingKind):
    extension = ".java"
    needs_file = False
    uses_java = True
    private_folders = ()

    def __init__(self, name: str, title: str, runs_nested_classes: bool) -> None:
        self._name = name
        self._runs_nested_classes = runs_nested_classes
        self.no_cases = f"{title} found no test in its classes: is {name} the right type?"

    def prepare(self, test: Test, tools: Tools) -> Step:
        test = _as_folder(test)
        options, extra_path = settings.jvm_options(test)
        start = [jdk.find_java(test.variables), "-ea", *options]
        libraries = settings.search_path(test, "CLASSPATH") + extra_path
        named = _named_classes(test, libraries)
        sources = locating.own_sources(test) or [
            source for name in named for source in locating.source_of_class(test, name)
        ]
        if not sources and not named:
            raise compiling.nothing_to_run(test)
        runner = self._runner(test, tools, libraries)
        compiled, own = self._compile(test, tools, sources) if sources else ([], [])
        classpath = [*compiled, *libraries, runner.classes]
        main = [runners.EXITING_MAIN, runner.main, test.subtests_path, *(named or own)]
        kept = runners.junit5_core(libraries) if tools.same_vm else []
        host = launch.host(
            test, tools, start, classpath, main, runners.HOSTED, _RETURNED, compiled, kept
        )
        argv = [*start, "-cp", os.pathsep.join(classpath), *main]
        return Program(argv, passes=endings.PASSING, host=host)

    def _runner(self, test: Test, tools: Tools, libraries: list[str]) -> runners.Runner:
        javac = jdk.find_javac(test.variables)
        try:
            return runners.build_runner(self._name, javac, libraries, tools.compile_once)
        except Decided as decided:
            absent = settings.absent_entries(test, "CLASSPATH")
            if decided.verdict.reason != "missing" or not absent:
                raise
            message = f"{decided.verdict.message} ({absent[0]} doesn't exist)"
            raise Decided(ERROR, "missing", message) from None

    def _compile(self, test: Test, tools: Tools, sources: list[str]) -> tuple[list[str], list[str]]:
        """The class path's first entries, and the classes that may hold cases."""
        step = compiling.step_for_running(test, sources)
        reflected = locating.reached_by_name(step)
        compiled = tools.compile(step._replace(sources=[*sources, *reflected]))
        if compiled.status != 0 and (advice := runners.missing_jar(compiled.messages)):
            raise Decided(ERROR, "missing", advice)
        compiling.require_accepted(test, compiled)
        left_out = r"-info$|\$" if self._runs_nested_classes else r"-info$|\$\d"
        own = classfile.own_classes(step, compiled.classes)
        return [compiled.classes], [name for name in own if not re.search(left_out, name)]

    def judge(self, test: Test, ending: Exit) -> Verdict:
        return endings.judge_positive(test, ending)

    def report(self, test: Test, stdout: bytes | None, stderr: bytes) -> Report:
        report = read_streamed(test.subtests_path, "the JVM")
        bad = [case for case in report.cases if case.status in BAD]
        for case in bad:
            if advice := runners.missing_jar(case.message):
                report.spoil(advice, "missing")
        if bad:
            sources = locating.own_sources(_as_folder(test))
            paths = {os.path.basename(path): locating.shown(test, path) for path in sources}
            report.cases = [_with_full_place(case, paths) for case in report.cases]
        return report


def _as_folder(test: Test) -> Test:
    """A name that is any folder stands for all the sources below it."""
    folder = os.path.normpath(f"{test.entry.root}/{test.entry.source}")
    is_plain_folder = not test.path and os.path.isdir(folder)
    return test._replace(directory=folder, is_folder=True) if is_plain_folder else test


def _named_classes(test: Test, libraries: list[str]) -> list[str]:
    """Those of EXECUTE_CLASS, or the one that the test's file holds if that is a class file."""
    named = settings.named_class(test)
    if not named and test.path.endswith(".class"):
        roots = [entry for entry in libraries if test.path.startswith(entry + "/")]
        if not roots:
            advice = f"put the folder that holds the package of {test.entry.source} on CLASSPATH"
            raise Decided(ERROR, "missing", advice)
        named = [test.path.removeprefix(max(roots, key=len) + "/").removesuffix(".class")]
    return [name.replace("/", ".") for name in named]


def _with_full_place(case: Subtest, paths: dict[str, str]) -> Subtest:
    """A stack trace names only the file."""
    file, colon, rest = case.message.partition(":")
    return case._replace(message=paths[file] + colon + rest) if file in paths else case


KINDS = {
    "junit": Framework("junit", "JUnit", runs_nested_classes=False),
    "testng": Framework("testng", "TestNG", runs_nested_classes=True),
}
