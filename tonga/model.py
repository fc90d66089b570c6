"""The plain values that tonga's parts hand to each other."""

from typing import NamedTuple

PASSED = "passed"
FAILED = "failed"
ERROR = "error"
SKIPPED = "skipped"
KNOWN_FAILURE = "known-failure"
EXCLUDED = "excluded"
NOT_RUN = "not-run"
STATUSES = (PASSED, FAILED, ERROR, SKIPPED, KNOWN_FAILURE, EXCLUDED, NOT_RUN)
BAD = (FAILED, ERROR)


class UserError(Exception):
    """A wrong call or a broken suite. Each argument is one problem, with its place."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class Entry(NamedTuple):
    """One test, as its testlist describes it."""

    name: str
    kind: str
    keywords: tuple[str, ...]
    assignments: str
    """The line's variables, as written."""
    root: str
    list_path: str
    line: int


class Verdict(NamedTuple):
    status: str
    reason: str = ""
    """One word for the cause."""
    message: str = ""


class Decided(Exception):
    """A test has its verdict before its last step, as when it doesn't compile."""

    def __init__(self, status: str, reason: str, message: str) -> None:
        self.verdict = Verdict(status, reason, message)


class Program(NamedTuple):
    """A step that starts a program. A bare name is looked up on the test's PATH."""

    argv: list[str]


class Script(NamedTuple):
    """A step that runs a file in the embedded shell."""

    path: str
    args: list[str]
    options: str
    """Letters for ``set``, such as ``e``."""


class ShellText(NamedTuple):
    """A step that runs text in the embedded shell, under ``set -e``."""

    text: str
    args: list[str]


class Compile(NamedTuple):
    """A step that runs the Java compiler, with its output going to the test's."""

    java_home: str
    options: list[str]
    sources: list[str]
    classpath: list[str]
    sourcepath: list[str]
    cached: bool
    """False for tests of the compiler itself."""


class Compiled(NamedTuple):
    status: int
    """As javac's: 0 accepted, 1 rejected the source, 2 rejected the options, more crashed."""
    classes: str
    """The folder that holds the classes."""
    messages: str


Step = Program | Script | ShellText
