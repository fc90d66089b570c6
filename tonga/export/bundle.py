"""Puts an export together: run.sh, a file for each test, the suites' files and the harness."""

import os
import re
import shlex
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import chdir

from tonga import __version__
from tonga.data import data_path
from tonga.export import scripts
from tonga.export.destination import Item
from tonga.export.luggage import Luggage, above
from tonga.export.places import Libraries, is_this_machines, is_within
from tonga.export.suite_file import SECRET, SuiteFile
from tonga.export.writer import TestFile, TestWriter
from tonga.jvm import files, jdk
from tonga.masking import Mask, is_secret
from tonga.model import Decided, Entry, UserError
from tonga.sh.execute.scripts import read_source
from tonga.suite import limits
from tonga.suite.configuration import NOT_INHERITED
from tonga.suite.layout import CONFIGURATION
from tonga.suite.plan import Plan

_RUN_SH = """\
#!/bin/sh
# Runs {tests}, exported by tonga {version}. It needs no tonga.
#
#   sh run.sh [-v] [NAME...]     -v shows the output of tests that pass, too
#
# tests/ has each test's settings and steps, suite/ its sources, and suite.sh the configuration.
# Edit them and run this again. Status: 0 all well, 1 a test failed, 2 something is missing.

TONGA_EXPORT=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P) || exit 2
. "$TONGA_EXPORT/harness/driver.sh"
{preparations}tonga_main "$@"
"""


class Bundle:
    def __init__(self, plan: Plan, compile_server: str, catalogue: Iterable[Entry]) -> None:
        """Records every test's steps. Raises UserError for those that can't be exported."""
        self.warnings: list[str] = []
        self.inputs: dict[str, str] = {}
        self._libraries = Libraries()
        roots = list(dict.fromkeys(entry.root for entry in plan.entries))
        self._homes = {root: f"suite-{n}" if n > 1 else "suite" for n, root in enumerate(roots, 1)}
        self._suites = {root: SuiteFile(plan.configurations[root]) for root in roots}
        with chdir("."):
            self._tests = self._write_tests(plan, TestWriter(plan, compile_server, self._libraries))
        others = {_stem(entry) for entry in catalogue} - set(map(_stem, plan.entries))
        self._luggage = {r: Luggage(r, others, self._suites[r].functions) for r in roots}
        self._secrets = {v: text for test in self._tests for v, text in test.secrets.items()}
        self._scripts = {path for test in self._tests for path in test.scripts}
        for root, luggage in self._luggage.items():
            luggage.add_text("\n".join(plan.configurations[root].variables.values()))

    def _write_tests(self, plan: Plan, writer: TestWriter) -> list[TestFile]:
        tests, refusals = [], []
        for entry in plan.entries:
            try:
                tests.append(writer.write(entry, self._homes[entry.root]))
            except Decided as decided:
                refusals.append(f"can't export {entry.name}: {decided.verdict.message}")
                if len(refusals) > limits.ERRORS_SHOWN:
                    break
        if refusals:
            raise UserError(*refusals)
        return tests

    def pack(self, extras: Iterable[str]) -> Iterator[Item]:
        """Raises UserError."""
        self._add_extras(extras)
        for test in self._tests:
            self._choose_files(test)
        mask = Mask(self._secrets)
        for item in self._items():
            if name := not item.name.startswith("harness/") and mask.first_in(item.data or b""):
                raise UserError(
                    f"can't export: its {item.name} would hold the value of the secret {name}."
                    f" Write ${name} in place of the value"
                )
            yield item

    def _add_extras(self, extras: Iterable[str]) -> None:
        for extra in extras:
            path = os.path.realpath(extra)
            for luggage in self._luggage.values():
                luggage.add([path])
            if not any(path in luggage.files for luggage in self._luggage.values()):
                cause = "is outside the suite, or private" if os.path.exists(path) else "is missing"
                raise UserError(f"--with {extra}: it {cause}")

    def _choose_files(self, test: TestFile) -> None:
        case = test.case
        luggage, path = self._luggage[case.entry.root], case.location.path
        source = os.fsdecode(files.read(path)) if path in test.scripts else ""
        globs = re.search(r"""TESTDIR\}?"?/"?[*?]""", source + test.text)
        luggage.add_neighbours(case.location.directory, bool(globs))
        if case.settings.start_folder:
            luggage.add_neighbours(case.start_folder, False)
        own = f"{case.entry.root}/{case.entry.source}"
        luggage.add(filter(None, [own, path, case.gold, *test.scripts, *test.paths]))
        luggage.add_text(test.text)
        for script in test.scripts:
            if not is_within(script, case.entry.root):
                luggage.add_text(read_source(script))

    def _items(self) -> Iterator[Item]:
        library = read_source(data_path("shell", "library.sh"))
        names = re.findall(r"(?m)^([a-z]\w*)\(\)", library)
        made = dict(self._test_texts())
        for root, suite in self._suites.items():
            home, luggage = self._homes[root], self._luggage[root]
            made[f"{home}.sh"] = suite.text(luggage.words, self._libraries.paths(), names)
            self.inputs |= suite.inputs
            self.warnings += suite.warnings
            yield from self._copies(luggage, home)
        for path, home in self._libraries.homes.items():
            luggage = Luggage(path, set(), {})
            luggage.add([path])
            yield from self._copies(luggage, home)
        self._note_needs(made)
        words = {word for luggage in self._luggage.values() for word in luggage.words}
        words.update(re.findall(r"\$\{?(\w+)", "\n".join(made.values())))
        yield Item("run.sh", os.fsencode(self._run_sh(words)), 0o755)
        yield from (Item(name, os.fsencode(text)) for name, text in made.items())
        yield Item("harness/library.sh", library.encode())
        yield Item("harness/caller.sh", _caller_sh().encode())
        yield from _shipped(data_path("shell", "export"), "harness")
        if "tonga_start" in words:
            yield from _shipped(data_path("shell", "fixtures"), "harness/fixtures")
        shims = {p for test in self._tests for p in test.paths if is_within(p, jdk.SHIMS)}
        yield from (Item(f"harness/java/{os.path.basename(p)}", files.read(p)) for p in shims)

    def _test_texts(self) -> Iterator[tuple[str, str]]:
        needs = {root: _shared_needs(luggage) for root, luggage in self._luggage.items()}
        width = len(str(len(self._tests)))
        for number, test in enumerate(self._tests, 1):
            entry, text = test.case.entry, test.text
            if shared := needs[entry.root]:
                text += f'tonga_shell_needs="${{tonga_shell_needs:-:}}; "{shlex.quote(shared)}\n'
            name = re.sub(r"[^A-Za-z0-9_.#-]", "_", entry.name)[-100:]
            yield f"tests/{number:0{width}}-{name}.sh", text

    def _note_needs(self, made: dict[str, str]) -> None:
        """Secrets that the tests' files expand, and paths that no variable could stand for."""
        for test in self._tests:
            self.inputs |= dict.fromkeys(test.inputs, SECRET)
        for name, text in made.items():
            for path in set(re.findall(r"""(?<![\w}./"$)*-])/[\w.+-][^\s'"`:;|&<>()]*""", text)):
                if is_this_machines(path):
                    self.warnings.append(f"{name} names {path}, which is not in the export")

    def _run_sh(self, words: set[str]) -> str:
        lines = [f"tonga_input {n} {shlex.quote(what)}\n" for n, what in self.inputs.items()]
        secrets = {name for name, what in self.inputs.items() if what == SECRET}
        secrets |= {w for w in words if w.isupper() and w.isidentifier() and is_secret(w)}
        lines += [f"export TONGA_SECRETS={shlex.quote(' '.join(sorted(secrets)))}\n"] * bool(
            secrets
        )
        lines += ["tonga_find_java\n"] * bool(words & {"JAVA_HOME", "tonga_compile"})
        lines += ["tonga_find_python\n"] * ("PYTHON" in words)
        count = len(self._tests)
        only = ascii(self._tests[0].case.entry.name)
        tests = f"the test {only}" if count == 1 else f"{count:,} tests"
        return _RUN_SH.format(tests=tests, version=__version__, preparations="".join(lines))

    def _copies(self, luggage: Luggage, home: str) -> Iterator[Item]:
        root = luggage.root
        parents = {root, *(folder for path in luggage.files for folder in above(path, root))}
        for path in sorted(luggage.files):
            name, target = home + path.removeprefix(root), os.path.realpath(path)
            # A link with files of its own here is on the way to a test, and becomes a folder.
            if os.path.islink(path) and is_within(target, root) and path not in parents:
                yield Item(name, link=os.path.relpath(target, os.path.dirname(path)))
            elif os.path.isfile(path):
                is_script = path in self._scripts or os.path.basename(path) in luggage.sourced
                # Other shells would misread CRLF and a byte-order mark.
                settings = path == f"{root}/{CONFIGURATION}" or is_within(path, f"{root}/fixtures")
                data = os.fsencode(read_source(path, settings)) if is_script else files.read(path)
                if os.fsencode(root + "/") in data:
                    self.warnings.append(f"{name} names {root}, which is this machine's")
                yield Item(name, data, 0o755 if os.stat(path).st_mode & 0o100 else 0o644)
            elif os.path.isdir(path):
                yield Item(name, mode=0o755)


def _caller_sh() -> str:
    names = textwrap.fill(" ".join(sorted(NOT_INHERITED)), 90).replace("\n", " \\\n    ")
    return (
        f"# Variables about the job of whatever called run.sh, such as a git hook.\nunset {names}\n"
    )


def _stem(entry: Entry) -> str:
    path = f"{entry.root}/{entry.source}"
    return os.path.splitext(path)[0] if entry.kind == "jtreg" else path


def _shared_needs(luggage: Luggage) -> str:
    sourced = [p for p in luggage.files if os.path.basename(p) in luggage.sourced]
    code = [*luggage.shell_code, *map(read_source, filter(os.path.isfile, sourced))]
    return "; ".join(scripts.needs_of("\n".join(code)))


def _shipped(folder: str, home: str) -> Iterator[Item]:
    for name in sorted(os.listdir(folder)):
        if os.path.isfile(path := f"{folder}/{name}"):
            yield Item(f"{home}/{name}", files.read(path))
