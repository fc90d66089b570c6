"""The commands behind the test library, which tell the worker what happened."""

import fcntl
import mmap
import os
import stat
import time

from tonga.data import data_path
from tonga.model import SKIP_STATUS
from tonga.run import clock, notes
from tonga.run.case import Case
from tonga.run.explain import describe
from tonga.run.system import close_private_file, private_file
from tonga.sh.blame import outside_library
from tonga.sh.errors import ShellExit
from tonga.sh.series import SeriesShell
from tonga.sh.shell import Shell

_TAME = frozenset(("fail", "skip", "run", "subtest", "attach", "free_port")).union(
    f"assert_{what}" for what in ("equal", "match", "status", "file", "gold")
)
"""The functions that change only variables, so that a subtest of them can do without a fork."""
_MOST_SCREENSHOTS = 10


def add_library_functions(shell: Shell) -> None:
    shell.add_library(data_path("shell", "library.sh"))


class Library:
    """Adds its commands to one test's shell."""

    def __init__(
        self,
        shell: SeriesShell,
        case: Case,
        notebook: notes.Notebook,
        work_area: str,
        update_gold: bool,
        orphan_failed: mmap.mmap,
    ) -> None:
        self.case = case
        self._notebook = notebook
        self._work_area = work_area
        self._update_gold = update_gold
        self._orphan_failed = orphan_failed
        self._subtest: object = None
        self._prefix = ""
        self._began = time.time()
        # Shared with subshells: how many failures have been pictured.
        self._pictured = mmap.mmap(-1, 1) if case.framebuffer and case.folders.attachments else None
        shell.on_bash_syntax = self._note_bash_syntax
        shell.add_builtin("_tonga_misused", self._misused)
        shell.add_builtin("_tonga_complain", self._complain)
        shell.add_builtin("_tonga_skip", self._skip)
        shell.add_builtin("_tonga_capture", self._capture)
        shell.add_builtin("_tonga_subtest", self._run_subtest)
        shell.add_builtin("_tonga_gold", self._gold)
        shell.add_builtin("_tonga_attach", self._attach)
        shell.add_builtin("_tonga_call", _call_as_script)
        shell.add_builtin("_tonga_free_port", self._free_port)
        shell.add_builtin("_tonga_is_listening", self._is_listening)
        shell.add_builtin("_tonga_pause", self._pause)

    def _complain(self, shell: Shell, args: list[str]) -> int:
        """MESSAGE [ACTUAL EXPECTED]"""
        message, *values = args
        diff = ""
        if any("\n" in value for value in values):
            from tonga.run.gold import unified_diff

            actual, expected = (self.case.mask.data(os.fsencode(v + "\n")) for v in values)
            diff = unified_diff(expected, actual, "expected", "actual")
            message = f"{message.partition(':')[0]}: the texts differ"
        return self._record(shell, "assertion", message, diff)

    def _misused(self, shell: Shell, args: list[str]) -> int:
        return self._record(shell, "usage", args[0])

    def _note_bash_syntax(self, message: str) -> None:
        message = message.removeprefix(self.case.entry.root + "/")
        self._notebook.write(notes.ASSERTION, None, "syntax", message, "", "")

    def _record(self, shell: Shell, reason: str, cause: str, diff: str = "") -> int:
        self._notebook.announce_complaint()
        here = shell.here()
        message, details = describe(here._replace(argv=[]), self.case.entry.root, cause)
        self._notebook.write(notes.ASSERTION, self._subtest, reason, message, details, diff)
        self._picture_failure()
        return 1

    def _picture_failure(self) -> None:
        """Now, since the test may go on to change its windows, or to close them."""
        if self._pictured and self._pictured[0] < _MOST_SCREENSHOTS:
            from tonga.run.screenshots import Screenshot

            self._pictured[0] += 1
            name = f"screenshot of {self._prefix[:-1]}" if self._prefix else "screenshot"
            images = Screenshot(self.case.framebuffer, self._began).images(name)
            self._notebook.write(notes.SCREENSHOT, *images)

    def _attach(self, shell: Shell, args: list[str]) -> int:
        """FILE NAME"""
        from tonga.run.attachments import LIMITS, MOST_BYTES, has_room, store

        (path, name), folder = args, self.case.folders.attachments
        if not folder:
            return self._record(shell, "usage", "attach: only a test has attachments")
        try:
            if not stat.S_ISREG((status := os.stat(path)).st_mode):
                raise OSError(0, "not a regular file")
            if not has_room(folder, status.st_size):
                return self._record(shell, "limit", f"attach: {path} is over {LIMITS}")
            with open(path, "rb") as file:
                # Masked before it is cut to a file name's length.
                store(folder, self.case.mask.text(name), file.read(MOST_BYTES))
        except OSError as problem:
            shell.complain(f"attach: {path}: {problem.strerror}")
            return 1
        return 0

    def _skip(self, shell: Shell, args: list[str]) -> int:
        self._notebook.write(notes.SKIP, self._subtest, args[0])
        return 0

    def _capture(self, shell: Shell, args: list[str]) -> int:
        # Files, since a pipe would make `run` wait for any server that the command started.
        files = {stream: private_file(self._work_area) for stream in ("stdout", "stderr")}
        try:
            for fd, _ in files.values():
                # Or it would write over what came through /dev/stderr, which has its own offset.
                fcntl.fcntl(fd, fcntl.F_SETFL, os.O_APPEND)
            watched = [(stream, path, os.fstat(fd).st_ino) for stream, (fd, path) in files.items()]
            self._notebook.write(notes.CAPTURE, *watched)
            status = _run_into(shell, args, files["stdout"][0], files["stderr"][0])
            for stream, (fd, _) in files.items():
                if (size := os.fstat(fd).st_size) > notes.LARGEST_CAPTURE:
                    raise ShellExit(self._record(shell, "limit", notes.too_much_captured(stream)))
                text = os.pread(fd, size, 0).replace(b"\0", b"").rstrip(b"\n")
                shell.set(stream, os.fsdecode(text))
        finally:
            for fd, path in files.values():
                close_private_file(fd, path, notes.LARGEST_CAPTURE)
        shell.set("status", str(status))
        shell.set("_tonga_has_run", "1")
        return 0

    def _run_subtest(self, shell: Shell, args: list[str]) -> int:
        outer = self._subtest, self._prefix, self._began
        key, name = (os.getpid(), time.monotonic_ns()), self._prefix + args[0]
        self._notebook.write(notes.SUBTEST_START, key, self._subtest, name, clock.now())
        self._subtest, self._prefix = key, name + "/"
        self._began, pictured = time.time(), self._pictured and self._pictured[0]
        try:
            status, failure = shell.subshell(args[1:], errexit=True, tame=_TAME)
            if status not in (0, SKIP_STATUS) and self._pictured and self._pictured[0] == pictured:
                self._picture_failure()
        finally:
            self._subtest, self._prefix, self._began = outer
        why = describe(failure, self.case.entry.root) if failure and status else ("", "")
        self._notebook.write(notes.SUBTEST_END, key, clock.now(), status, *why)
        return 0

    def _free_port(self, shell: Shell, args: list[str]) -> int:
        from tonga.run.waiting import free_port

        shell.print(f"{free_port(f'{self._work_area}/ports')}\n")
        return 0

    def _is_listening(self, shell: Shell, args: list[str]) -> int:
        from tonga.run.waiting import is_listening

        return not is_listening(args[0], int(args[1]))

    def _pause(self, shell: Shell, args: list[str]) -> int:
        """Between two tries of what the arguments describe. Fails if there is no more hope."""
        from tonga.run.waiting import pause

        if death := pause(shell, bool(self._orphan_failed[0])):
            shell.complain(f"gave up waiting for {' '.join(args)}: {death}")
        return bool(death)

    def _gold(self, shell: Shell, args: list[str]) -> int:
        """ACTUAL EXPECTED"""
        from tonga.run.gold_trees import assert_gold

        mask = self.case.mask.learning(shell.exported())
        changes, mismatch = assert_gold(self.case, mask, args[0], args[1], self._update_gold)
        if changes:
            self._notebook.write(notes.GOLD, *map(tuple, changes))
        if not mismatch:
            return 0
        return self._record(shell, "gold", f"assert_gold: {mismatch.summary}", mismatch.diff)


def _call_as_script(shell: Shell, argv: list[str]) -> int:
    """Look a command up as the script would, in which its own names win over the library's."""
    place = shell.place
    _, shell.place, _ = outside_library(place, [], shell.calls)
    try:
        return shell.call(argv)
    finally:
        shell.place = place


def _run_into(shell: Shell, argv: list[str], stdout: int, stderr: int) -> int:
    """Run a command that may fail, with no effect on this shell."""
    mark, blamed = shell.streams.mark(), shell.blamed
    try:
        shell.streams.attach(os.dup(stdout), 1)
        shell.streams.attach(os.dup(stderr), 2)
        name = argv[0]
        if name in shell.functions or name in shell.builtins or name in shell.library:
            return shell.subshell(argv, errexit=False, tame=_TAME)[0]
        return shell.call(argv)
    except ShellExit as stop:
        return stop.status
    finally:
        shell.streams.restore(mark)
        shell.blamed = blamed
