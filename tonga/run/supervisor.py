"""Starts processes, collects their output, and sees that none outlives its turn."""

import mmap
import os
import resource
import select
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NoReturn

from tonga.run.capture import Capture
from tonga.run.clock import now
from tonga.run.forking import as_fresh_process, close_all_but, live_and_exit, spawn
from tonga.run.system import (
    OWN_THREADS_CHILDREN,
    Tether,
    adopt_orphans,
    can_keep_children,
    child_signals,
    peak_bytes,
    start_from_thread,
)
from tonga.sh.stopping import StopRequest

GRACE = 1.0
"""Seconds between TERM and KILL."""
TRAP_GRACE = 10.0
"""The same, for a script that may be running its EXIT trap."""
_CHUNK = 2**16
_LARGEST_PIPE = 2**20

Report = Callable[[], tuple[int, float, float, int] | None]
"""A resident's ended test: its status and CPU seconds, the resident's so far, and peak bytes."""


class Stopped(Exception):
    """The dispatcher has ended the run, or has gone."""


class Process:
    __slots__ = ("pid", "pipes", "returncode", "stderr", "stdout")

    def __init__(self, stdout: Capture, stderr: Capture) -> None:
        self.pid = 0
        self.returncode: int | None = None
        """Its exit status, or minus the signal that ended it."""
        self.stdout = stdout
        self.stderr = stderr
        self.pipes: tuple[int, ...] = ()


class Supervisor:
    """Makes its process a subreaper. That runs one test at a time, so every child is the test's."""

    def __init__(self, stop: int) -> None:
        self._adopts_orphans = adopt_orphans()
        """If not, only a test's process group is cleaned up, and leaks go unrecorded."""
        self.can_keep = self._adopts_orphans and can_keep_children()
        """Whether it can have residents."""
        self._wait_flags = os.WNOHANG | (OWN_THREADS_CHILDREN if self.can_keep else 0)
        self.stop_request = StopRequest()
        self.cpu_seconds = 0.0
        self.peak_bytes = 0
        self.childless = True
        """Whether nothing is left, apart from residents that are between tests."""
        self.orphan_failed = mmap.mmap(-1, 1)
        """Shared with forks: whether an adopted process has ended badly."""
        self._residents: dict[int, float] = {}
        """The children that may outlive a test, with the CPU seconds that earlier tests used."""
        self._loans: dict[int, Report] = {}
        self._stop = stop
        self._running: dict[int, Process] = {}
        self._groups_left: dict[Process, list[int]] = {}
        """Where orphans can't be adopted: the process groups that outlived their leaders."""
        self._tethers: dict[int, Tether] = {}
        self._spare_tethers: list[Tether] = []
        self._streams: dict[int, Callable[[bytes], None]] = {}
        self._wakeup = child_signals()
        self._poll = select.poll()
        self._poll.register(self._wakeup, select.POLLIN)
        self._poll.register(stop, select.POLLIN)

    def spawn(
        self,
        process: Process,
        path: str,
        argv: list[str],
        environment: Mapping[bytes, bytes],
        stdin: int | None = None,
    ) -> None:
        """Start a program in a new session. Raises OSError if it can't start."""
        _, out, _, err = self.pipes_of(process)
        descriptors = {1: out, 2: err} if stdin is None else {0: stdin, 1: out, 2: err}
        self.watch(process, spawn(path, argv, environment, descriptors))

    def fork(
        self,
        process: Process,
        main: Callable[[], int],
        stdin: int | None = None,
        one_stream: bool = False,
    ) -> None:
        """Run a function in a fork, in a new session."""
        _, out, _, err = self.pipes_of(process)
        pid = os.fork()
        if pid == 0:
            if stdin is not None:
                os.dup2(stdin, 0)
            os.dup2(out, 1)
            os.dup2(out if one_stream else err, 2)
            close_all_but(())
            live_and_exit(lambda: as_fresh_process(main))
        self.watch(process, pid)

    def keep(self, start: Callable[[], int]) -> int:
        """Start a resident: a child that may outlive a test. Only `lend` makes it a test's."""
        pid = start_from_thread(start)
        self._residents[pid] = 0.0
        return pid

    def fork_resident(self, main: Callable[[], int]) -> int:
        def child() -> NoReturn:
            close_all_but(())
            live_and_exit(lambda: as_fresh_process(main))

        return self.keep(lambda: os.fork() or child())

    def has_resident(self, pid: int) -> bool:
        self._reap_residents()
        return pid in self._residents

    @property
    def idle_residents(self) -> list[int]:
        return [pid for pid in self._residents if pid not in self._loans]

    def lend(self, process: Process, pid: int, report: Report) -> None:
        """Make a resident a test's process, until it ends or `report` has an answer."""
        self.watch(process, pid)
        self._loans[pid], self.orphan_failed[0] = report, 0

    def dismiss(self, pid: int) -> None:
        """End a resident that is between tests."""
        if self.has_resident(pid):
            del self._residents[pid]
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

    def pipes_of(self, process: Process) -> tuple[int, ...]:
        if process.pipes:
            return process.pipes
        # The write ends stay open here too: it is the process that is awaited, not its pipes.
        process.pipes = pipes = os.pipe() + os.pipe()
        for fd, capture in ((pipes[0], process.stdout), (pipes[2], process.stderr)):
            self.listen(fd, capture.add)
        return pipes

    def listen(self, fd: int, sink: Callable[[bytes], None]) -> None:
        """Pass on what arrives at a pipe whose write end this process holds too."""
        self._streams[fd] = sink
        self._poll.register(fd, select.POLLIN)

    def ignore(self, fd: int) -> None:
        """Stop listening to a pipe."""
        self._poll.unregister(fd)
        del self._streams[fd]

    def watch(self, process: Process, pid: int) -> None:
        process.pid, process.returncode = pid, None
        self._running[pid] = process
        if pid not in self._tethers:
            self._tethers[pid] = self._spare_tethers.pop() if self._spare_tethers else Tether()
            self._tethers[pid].tie(pid)
        self.childless = False

    def wait(self, process: Process, seconds: float) -> bool:
        """Whether the process ended in time."""
        deadline = now() + seconds
        while process.returncode is None and seconds > 0:
            self.turn(seconds)
            seconds = deadline - now()
        return process.returncode is not None

    def wait_for_all(self, seconds: float) -> bool:
        """Whether every descendant ended in time."""
        deadline = now() + seconds
        while not self.childless and seconds > 0:
            self.turn(seconds)
            seconds = deadline - now()
        return self.childless

    def turn(self, seconds: float) -> None:
        """Wait for one round of news. Raises Stopped, once, when the run ends."""
        for fd, _ in self._poll.poll(min(seconds, 3600) * 1000):
            if fd == self._wakeup:
                os.read(fd, 256)
                self.reap()
            elif fd == self._stop:
                self._poll.unregister(fd)
                raise Stopped
            else:
                self._streams[fd](os.read(fd, _CHUNK))

    def reap(self) -> None:
        # Residents first, since their children become this process's when they end.
        if self._residents:
            self._reap_residents()
        while True:
            try:
                pid, status, usage = os.wait4(-1, self._wait_flags)
            except ChildProcessError:
                self.childless = not self._loans
                return
            if not pid:
                return
            self._ended(pid, status, usage)

    def _reap_residents(self) -> None:
        for pid in list(self._residents):
            if pid in self._loans and (report := self._loans[pid]()):
                status, cpu, self._residents[pid], peak = report
                self._account(pid, status, cpu, peak)
                del self._loans[pid]
            elif (ending := os.wait4(pid, os.WNOHANG))[0]:
                self._ended(*ending)

    def _ended(self, pid: int, status: int, usage: "resource.struct_rusage") -> None:
        cpu = max(0.0, usage.ru_utime + usage.ru_stime - self._residents.pop(pid, 0.0))
        self._loans.pop(pid, None)
        self._account(pid, os.waitstatus_to_exitcode(status), cpu, peak_bytes(usage.ru_maxrss))

    def _account(self, pid: int, returncode: int, cpu: float, peak: int) -> None:
        self.cpu_seconds += cpu
        self.peak_bytes = max(self.peak_bytes, peak)
        if process := self._running.pop(pid, None):
            process.returncode = returncode
            self._spare_tethers.append(self._tethers.pop(pid))
            if not self._adopts_orphans:
                with suppress(OSError):
                    # Only a group with members is noted: an empty one's number may be used again.
                    os.killpg(pid, 0)
                    self._groups_left.setdefault(process, []).append(pid)
        elif returncode:
            self.orphan_failed[0] = 1

    def drain(self) -> None:
        """Collect what is waiting in the pipes."""
        for _ in range(_LARGEST_PIPE // _CHUNK + 1):
            ready = [fd for fd, _ in self._poll.poll(0) if fd in self._streams]
            if not ready:
                return
            for fd in ready:
                self._streams[fd](os.read(fd, _CHUNK))

    def release(self, process: Process) -> None:
        """Collect a process's last output, and close its pipes."""
        self.drain()
        for fd in process.pipes[::2]:
            self.ignore(fd)
        for fd in process.pipes:
            os.close(fd)
        process.pipes = ()
        if self._groups_left:
            self._kill_groups_of(process)

    def _kill_groups_of(self, process: Process) -> None:
        for group in self._groups_left.pop(process, ()):
            with suppress(OSError):
                os.killpg(group, signal.SIGKILL)

    def close(self) -> None:
        """End everything, even if the run is stopped meanwhile."""
        with suppress(Stopped):
            self.end_all()
        self.end_all()
        for pid in self.idle_residents:
            self.dismiss(pid)
        for process in list(self._groups_left):
            self._kill_groups_of(process)

    def end_all(self, script: Process | None = None) -> None:
        """TERM, a short grace, then KILL until none is left, however fast they fork.

        `script` may be another shell than the embedded one, which can't say that it has a trap.
        """
        if self.childless:
            return
        # A resident shares a process group with what its tests leave, so they go too.
        self._loans = dict.fromkeys(self._residents, lambda: None)
        from tonga.run.processes import KILL_PATIENCE, descendants, signal_all

        self.stop_request.make()
        signal_all(descendants(), signal.SIGTERM, signal.SIGCONT)
        self.wait_for_all(GRACE)
        if self.stop_request.is_taken_up:
            self.wait_for_all(TRAP_GRACE - GRACE)
        elif script and script.pid:
            self.wait(script, TRAP_GRACE - GRACE)
        deadline = now() + KILL_PATIENCE
        while not self.childless and now() < deadline:
            signal_all(descendants(), signal.SIGKILL)
            self.wait_for_all(0.05)
        self.stop_request.withdraw()
