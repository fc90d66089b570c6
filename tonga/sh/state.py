"""Everything that a running script can see or change."""

from __future__ import annotations

import errno
import os
import signal
from collections.abc import Callable, Mapping

from tonga.sh.blame import Blame, Calls, Mailbox, outside_library
from tonga.sh.environment import write_all
from tonga.sh.errors import ShellError, ShellExit
from tonga.sh.jobs import Jobs
from tonga.sh.options import Options
from tonga.sh.position import Position
from tonga.sh.signals import WRITE_SIGNALS, Traps
from tonga.sh.streams import Streams
from tonga.sh.syntax.nodes import FunctionDefinition, Place
from tonga.sh.variables import Variables

Run = Callable[[], int]
"""A compiled command. It sets `status` and returns it."""

Builtin = Callable[["State", list[str]], int]

MAX_CALL_DEPTH = 1000
_SIGNAL_OF_ERROR = {errno.EPIPE: signal.SIGPIPE, errno.EFBIG: signal.SIGXFSZ}


class Function:
    __slots__ = ("definition", "profile", "run")

    def __init__(self, definition: FunctionDefinition, run: Run) -> None:
        self.definition = definition
        self.run = run
        self.profile: object = None
        """What the executor has worked out about the body."""


class State:
    # Past 30 attributes an instance's dictionary is slower to read than slots.
    __slots__ = (
        *("added_builtins", "aliases", "allow_exec", "args", "blamed", "builtins", "calls"),
        *("depth", "directory", "forked", "functions", "inline", "jobs", "last_places"),
        *("library", "loops", "mailbox", "message", "options", "pid", "place", "position"),
        *(
            "real_tools",
            "status",
            "streams",
            "substitution_status",
            "tested",
            "tracing",
            "launch",
            "way_back",
        ),
        *("traps", "variables", "zero"),
    )

    def __init__(self, environ: Mapping[str, str], builtins: dict[str, Builtin]) -> None:
        self.variables = Variables(environ, self.error)
        self.options = Options()
        self.streams = Streams()
        self.traps = Traps()
        self.jobs = Jobs()
        self.builtins = builtins
        self.added_builtins: set[str] = set()
        self.functions: dict[str, Function] = {}
        self.library: dict[str, Function] = {}
        self.aliases: dict[str, str] = {}
        self.zero = "tonga-sh"
        self.args: list[str] = []
        self.pid = os.getpid()
        self.directory = ""
        """The working directory, by the name that it was reached under."""
        self.real_tools = False
        self.allow_exec = True

        self.status = 0
        self.substitution_status = 0
        self.tested = False
        """Whether a condition is running, so that `set -e` does not apply."""
        self.loops = 0
        self.depth = 0
        self.tracing = False
        self.forked = False
        self.inline = False
        """Whether a subshell is running without a process of its own."""
        self.way_back: tuple[int, str] | None = None
        """The directory that an inline subshell has left: a descriptor, and its name."""
        self.launch: Callable[[str, list[str]], int] | None = None
        """If set, it starts a program in place of waiting for one, as a pipeline must."""
        self.last_places: tuple[Place, ...] = ()
        """Commands after which this process has nothing left to do."""

        self.place = Place(self.zero, 0)
        self.calls: Calls = None
        self.blamed: Blame | None = None
        self.message = ""
        self.position: Position | None = None
        self.mailbox: Mailbox | None = None

    def evaluate(self, text: str) -> int:
        """Run `text` as `eval` does."""
        raise NotImplementedError

    def expand_prompt(self, text: str) -> str:
        """Expand `text` as the body of a here-document."""
        raise NotImplementedError

    def run_file_here(self, path: str) -> int:
        """Run a file as `.` does."""
        raise NotImplementedError

    def run_as_new_shell(self, path: str, args: list[str]) -> int:
        """Run a script that has no `#!` line, in a process that has nothing else to do."""
        raise NotImplementedError

    def set_option(self, name: str, on: bool) -> None:
        setattr(self.options, name, on)
        if name == "allexport":
            self.variables.export_all(on)

    def arrive(self, place: Place) -> None:
        """Note the command that is about to run, also for a process that is watching."""
        self.place = place
        if self.position is not None:
            self.position.mark(place)

    def descend(self) -> None:
        """Enter a function, `eval` or file. The caller lowers `depth` again."""
        if self.depth >= MAX_CALL_DEPTH:
            raise self.too_deep()
        self.depth += 1

    def too_deep(self) -> ShellError:
        return self.error(f"calls are nested more than {MAX_CALL_DEPTH} levels deep")

    def note_change_to_process(self) -> None:
        """For a shell whose process might otherwise serve another script."""

    def succeed(self) -> int:
        """The command that does nothing."""
        self.status = 0
        return 0

    def settle(self, status: int) -> int:
        """End a command: set `$?`, run the traps that are due, and apply `set -e`."""
        self.status = status
        if self.traps.pending:
            self.run_traps()
        if status and self.options.errexit and not self.tested:
            raise ShellExit(status)
        return status

    def run_traps(self) -> None:
        pending = self.traps.pending
        while pending and not self.inline:
            number = min(pending)
            pending.remove(number)
            if action := self.traps.actions.get(number):
                self.run_trap(number, action)

    def run_trap(self, number: int, action: str) -> None:
        traps = self.traps
        before = self.status, self.place, self.blamed
        outer = self.tested, self.last_places, traps.status_before
        self.tested, self.last_places, traps.status_before = False, (), self.status
        self.place = traps.origins[number]
        try:
            self.evaluate(action)
        finally:
            self.tested, self.last_places, traps.status_before = outer
        self.status, self.place, self.blamed = before

    def blame(self, status: int, argv: list[str]) -> None:
        """Note that the current command failed, in case nothing handles that."""
        self.blamed = (self.place, argv, status, self.calls, self.message)
        self.message = ""

    def complain(self, message: str) -> None:
        """Print an error message, with the place of the current command."""
        self.message = message
        place = outside_library(self.place, [], self.calls)[1]
        where = f"{place.path}:{place.line}" if place.line else place.path
        self.write_error(f"{where}: {message}\n")

    def error(self, message: str, status: int = 2) -> ShellError:
        """Print `message` now, while the command's redirections hold. Raise the result."""
        self.complain(message)
        self.blame(status, [])
        return ShellError(status)

    def write_error(self, text: str, fd: int = 2) -> None:
        try:
            write_all(fd, os.fsencode(text))
        except OSError:
            return  # There is nowhere left to report it.

    def print(self, text: str) -> None:
        """Write a builtin's output."""
        data = os.fsencode(text)
        capture = self.streams.capture
        if capture is not None:
            capture.append(data)
        elif not self.inline:
            write_all(1, data)
        elif number := self.write_as_child(data):
            self.blame(128 + number, [])
            raise ShellExit(128 + number)

    def write_as_child(self, data: bytes) -> int:
        """Write the output in place of a child. Returns the signal that would kill it, or 0."""
        if not data:
            return 0
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, WRITE_SIGNALS)
        try:
            write_all(1, data)
        except OSError as error:
            number = _SIGNAL_OF_ERROR.get(error.errno or 0)
            if number is not None and number in signal.sigpending():
                signal.sigwait([number])
            if number is None or self.traps.actions.get(number) == "":
                raise
            return number
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return 0
