"""What a test type is given, and what it must provide."""

import os
import shlex
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from tonga.model import (
    BY_EXIT_STATUS,
    ERROR,
    FAILED,
    PASSED,
    Compile,
    Compiled,
    Decided,
    Entry,
    Program,
    Script,
    Step,
    Verdict,
)

PASS = Verdict(PASSED)


class Test(NamedTuple):
    """A test that is about to run, or just has."""

    entry: Entry
    path: str
    """Its file, or an empty string if it has none."""
    directory: str
    """$TESTDIR."""
    is_folder: bool
    """Whether the directory is this test's alone."""
    private: str
    """A path at which its type may make a folder, which the runner removes afterwards."""
    subtests_path: str
    """$SUBTESTS: where it may write JUnit XML. The runner removes that afterwards."""
    variables: Mapping[str, str]
    """The configuration's variables. Of the caller's, only JAVA_HOME, PYTHON and PATH."""

    def words(self, name: str) -> list[str]:
        """A setting that holds arguments, split and unquoted as in the shell."""
        value = self.variables.get(name)
        try:
            return shlex.split(value) if value else []
        except ValueError as problem:
            raise Decided(ERROR, "config", f"{name}: {str(problem).lower()}: {value}") from None

    def private_folder(self) -> str:
        os.makedirs(self.private, exist_ok=True)
        return self.private


class Exit(NamedTuple):
    """How a step ended, if not by a timeout. `judge` is spared the endings by a signal."""

    status: int
    """Or minus the signal."""
    stdout: bytes
    stderr: bytes
    blame: tuple[str, str] = ("", "")
    """For a script that failed: its command's place and text, and the details."""


class Tools(Protocol):
    """Runs the steps that come before a test's last. Only a type that `uses_java` has any."""

    same_vm: bool
    timeout_factor: float

    @property
    def environment(self) -> Mapping[str, str]:
        """All that the test's programs inherit."""

    def compile(self, step: Compile) -> Compiled: ...

    def compile_once(self, step: Compile) -> Compiled:
        """For classes that many tests share and none changes, such as a shim."""

    def run(self, step: Program | Script) -> Exit: ...

    def ask(self, step: Program) -> Exit:
        """Run a program whose answer serves many tests, and whose output is not the test's."""

    def allow(self, seconds: float) -> None:
        """Start the timeout again, with this in place of TIMEOUT."""


class Kind:
    """A test type. Its defaults are the shell's conventions."""

    extension = ""
    needs_file = True
    """If true, a test without a file is an error before the type sees it."""
    uses_java = False
    """If true, the run has a compile server, and `prepare` may run steps."""
    has_side_files = True
    """Whether a .cfg and a .gold with its file's stem belong to it."""
    needs_cases = True
    """If false, a report without a passed case, or one broken off by a failure, changes nothing."""
    reads_output = False
    """If true, the whole of standard output is kept for it, within the limit for gold files."""
    private_folders: tuple[str, ...] = ("TMPDIR",)
    """The variables that name folders of its own. Another runner's tests get the caller's."""
    stack_signal = 0
    """A signal that makes a hung test print its stacks on standard error."""

    @property
    def needs_shell(self) -> bool:
        """Whether `prepare` may return a step that uses what a .cfg defined in the shell."""
        return not self.uses_java

    def is_bound_to_locale(self, environment: Mapping[str, str]) -> bool:
        """Whether, in the C locale, its programs fail on a path that isn't ASCII."""
        return self.uses_java

    def prepare(self, test: Test, tools: Tools) -> Step:
        """Run any early steps and return the last one, or raise Decided."""
        raise NotImplementedError

    def judge(self, test: Test, ending: Exit) -> Verdict:
        if ending.status == 0:
            return PASS
        status = BY_EXIT_STATUS.get(ending.status, FAILED)
        return Verdict(status, "exit", f"exit status {ending.status}")


def missing(test: Test, extension: str) -> Decided:
    """The error for a test whose file isn't there, with the nearest name that is."""
    import difflib

    from tonga.lookalikes import remark

    source, root = test.entry.source, test.entry.root
    wanted = f"{source}/{os.path.basename(source)}" if test.is_folder else source
    wanted = wanted.removesuffix(extension) + extension
    siblings = os.listdir(test.directory) if os.access(test.directory, os.R_OK | os.X_OK) else []
    name = os.path.basename(wanted)
    nearest = difflib.get_close_matches(name, siblings[:1000], 1, 0.75)
    hint = f"; did you mean {nearest[0]}?{remark(name, nearest[0])}" if nearest else ""
    return Decided(ERROR, "missing", f"{test.entry.place}: no file {wanted} in {root}{hint}")
