"""The plain values that tonga's parts hand to each other."""

from collections.abc import Sequence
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

SKIP_STATUS = 77
BY_EXIT_STATUS = {0: PASSED, SKIP_STATUS: SKIPPED, 99: ERROR}
"""Automake's convention. Any other status is a failure."""

WORK_FOLDER = "work"
KEPT_BESIDE = ("+tmp", "+home")
"""Added to a kept $WORKDIR's name, for the attempt's $TMPDIR and $HOME."""
LOG_FOLDER = "logs"
CACHE_FOLDER = "cache"
DEFAULT_DATABASE = "tonga.db"
RESULTS_MARKER = ".tonga"
"""The file that makes a folder a results folder."""


class UserError(Exception):
    """A wrong call or a broken suite. Each argument is one problem, with its place."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class NothingSelected(UserError):
    pass


class Entry(NamedTuple):
    """One test, as its testlist describes it."""

    name: str
    kind: str
    source: str
    """The path below the root, as the list gave it."""
    keywords: tuple[str, ...]
    assignments: str
    """The line's variables, as written."""
    root: str
    list_path: str
    line: int

    @property
    def place(self) -> str:
        return f"{self.list_path}:{self.line}" if self.line else self.list_path


class Problem(NamedTuple):
    """Why a test is excluded or in quarantine."""

    bugs: str
    reason: str


class Verdict(NamedTuple):
    status: str
    reason: str = ""
    """One word for the cause."""
    message: str = ""


class Decided(Exception):
    """A test has its verdict before its last step, as when it doesn't compile."""

    def __init__(self, status: str, reason: str, message: str, details: str = "") -> None:
        self.verdict = Verdict(status, reason, message)
        self.details = details


class Subtest(NamedTuple):
    name: str
    status: str
    seconds: float
    message: str
    diagnostics: str


class Leak(NamedTuple):
    """A process that outlived its test, and was ended."""

    pid: int
    command: str


class Attachment(NamedTuple):
    name: str
    media_type: str
    size: int
    data: bytes
    file: str
    """Where a large one is instead, below the results folder."""


class Output(NamedTuple):
    text: str
    """All of it, or its head and tail."""
    size: int
    log: str = ""
    """The file with more of it, below the results folder."""
    earlier_lines: int = 0
    """How many of the text's lines came before the test's last step."""


NO_OUTPUT = Output("", 0)


class GoldChange(NamedTuple):
    """What --update-gold will do to one path, if the test passes."""

    path: str
    remark: str
    kind: str
    """What the path becomes: a "file", "folder" or "link", or "nothing"."""
    data: bytes = b""
    """A file's content, or a link's target."""


class Result(NamedTuple):
    """One attempt at a test. Secrets are already masked."""

    verdict: Verdict
    started: float = 0.0
    """Seconds since the epoch."""
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_bytes: int = 0
    exit_status: int | None = None
    command: str = ""
    stdout: Output = NO_OUTPUT
    stderr: Output = NO_OUTPUT
    variables: tuple[tuple[str, str | None], ...] = ()
    """What its line and .cfg set. A secret's value is None."""
    diff: str = ""
    diagnostics: str = ""
    subtests: tuple[Subtest, ...] = ()
    leaks: tuple[Leak, ...] = ()
    workdir: str = ""
    """Its folder, below the results folder, if that was kept."""
    flaky: bool = False
    host: str = ""
    last_command: str = ""
    """The part of `command` that is its last step, if it had several."""
    attachments: tuple[Attachment, ...] = ()
    gold_changes: tuple[GoldChange, ...] = ()


class Host(NamedTuple):
    """How a VM that outlives its tests can do what a program does."""

    argv: list[str]
    """Starts such a VM. run/hosts.py says how it is spoken to."""
    request: list[str]
    keeps_folder: bool
    """Whether it is bound to the folder that it started in."""


class Program(NamedTuple):
    """A step that starts a program. A bare name is looked up on the test's PATH."""

    argv: list[str]
    environment: dict[str, str] | None = None
    """In place of the test's own."""
    passes: Sequence[int] = (0,)
    """The exit statuses with which it does its part."""
    host: Host | None = None


class Script(NamedTuple):
    """A step that runs a file in the embedded shell."""

    path: str
    args: list[str]
    options: str
    """Letters for ``set``, such as ``e``."""
    environment: dict[str, str] | None = None
    """If given, the shell has just this: nothing from tonga.sh, and no test library."""
    passes: Sequence[int] = (0,)


class ShellText(NamedTuple):
    """A step that runs text in the embedded shell, under ``set -e``."""

    text: str
    args: list[str]


class Call(NamedTuple):
    """A step that runs one function or program as the embedded shell would, under ``set -e``."""

    argv: list[str]


class Compile(NamedTuple):
    """A step that runs the Java compiler, with its output going to the test's."""

    javac: str
    """The compiler's program. This and the other paths are absolute, except in the options."""
    options: list[str]
    sources: list[str]
    classpath: list[str]
    sourcepath: list[str]
    cached: bool
    """False for tests of the compiler itself."""
    classes: str = ""
    """The folder to add the classes to, if not a new one."""
    jvm_options: Sequence[str] = ()
    """For the compiler's JVM, when it has one to itself, as for an annotation processor."""
    passes: Sequence[int] = (0,)
    messages: str = ""
    """A file that holds what it must say."""


class Compiled(NamedTuple):
    status: int
    """As javac's: 0 accepted, 1 rejected the source, 2 rejected the options, more crashed."""
    classes: str
    """The folder that holds the classes."""
    messages: str
    mains: list[str]
    """The classes with a ``main`` in the step's own sources, not those found on its paths."""


Step = Program | Script | ShellText | Call
