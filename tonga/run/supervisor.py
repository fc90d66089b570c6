"""Starts processes, collects their output, and sees that none outlives its turn."""

import mmap
import os
import resource
import select
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic
from typing import NoReturn

from tonga.run.capture import Capture
from tonga.run.forking import close_all_but, live_and_exit
from tonga.run.system import ADOPTS_ORPHANS, OWN_THREADS_CHILDREN, fork_from_thread, peak_bytes

GRACE = 1.0
"""Seconds between TERM and KILL."""
_ALL = tuple(map(int, signal.valid_signals()))
"""Naming every signal spares the C library from asking about each one."""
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
    """Lives in a subreaper that runs one test at a time, so every child is that test's."""

    def __init__(self, stop: int) -> None:
        self.cpu_seconds = 0.0
        self.peak_bytes = 0
        self.childless = True
        """Whether nothing is left, apart from a resident that is between tests."""
        self.orphan_failed = mmap.mmap(-1, 1)
        """Shared with forks: whether an adopted process has ended badly."""
        self.resident = 0
        self._residents_cpu = 0.0
        self._report: Report | None = None
        self._stop = stop
        self._running: dict[int, Process] = {}
        self._streams: dict[int, Callable[[bytes], None]] = {}
        self._wakeup, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
        self._poll = select.poll()
        self._poll.register(self._wakeup, select.POLLIN)
        self._poll.register(stop, select.POLLIN)

    def spawn(
        self, process: Process, path: str, argv: list[str], environment: Mapping[bytes, bytes]
    ) -> None:
        """Start a program in a new session. Raises OSError if it can't start."""
        _, out, _, err = self.pipes_of(process)
        actions = [(os.POSIX_SPAWN_DUP2, out, 1), (os.POSIX_SPAWN_DUP2, err, 2)]
        pid = os.posix_spawn(
            path,
            argv,
            environment,
            file_actions=actions,
            setsid=True,
            setsigmask=(),
            setsigdef=_ALL,
        )
        self.watch(process, pid)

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

    def fork_resident(self, main: Callable[[], int]) -> None:
        """Start the one child that may outlive a test. Only `lend_resident` makes it a test's."""

        def child() -> NoReturn:
            close_all_but(())
            live_and_exit(lambda: as_fresh_process(main))

        self.resident, self._residents_cpu = fork_from_thread(child), 0.0

    def has_resident(self) -> bool:
        self._reap_resident()
        return bool(self.resident)

    def lend_resident(self, process: Process, report: Report) -> None:
        """Make the resident a test's process, until it ends or `report` has an answer."""
        self.watch(process, self.resident)
        self._report, self.orphan_failed[0] = report, 0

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

    def watch(self, process: Process, pid: int) -> None:
        process.pid, process.returncode = pid, None
        self._running[pid] = process
        self.childless = False

    def wait(self, process: Process, seconds: float) -> bool:
        """Whether the process ended in time."""
        deadline = monotonic() + seconds
        while process.returncode is None and seconds > 0:
            self.turn(seconds)
            seconds = deadline - monotonic()
        return process.returncode is not None

    def wait_for_all(self, seconds: float) -> bool:
        """Whether every descendant ended in time."""
        deadline = monotonic() + seconds
        while not self.childless and seconds > 0:
            self.turn(seconds)
            seconds = deadline - monotonic()
        return self.childless

    def turn(self, seconds: float) -> None:
        """Wait for one round of news. Raises Stopped, once, when the run ends."""
        for fd, _ in self._poll.poll(min(seconds, 3600) * 1000):
            if fd == self._wakeup:
                os.read(fd, 256)
                self._reap()
            elif fd == self._stop:
                self._poll.unregister(fd)
                raise Stopped
            else:
                self._streams[fd](os.read(fd, _CHUNK))

    def _reap(self) -> None:
        # The resident first, since its children become this process's when it ends.
        self._reap_resident()
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG | OWN_THREADS_CHILDREN)
            except ChildProcessError:
                self.childless = self._report is None
                return
            if not pid:
                return
            self._ended(pid, status, usage)

    def _reap_resident(self) -> None:
        if self._report and (report := self._report()):
            status, cpu, self._residents_cpu, peak = report
            self._account(self.resident, status, cpu, peak)
            self._report = None
        elif self.resident and (ending := os.wait4(self.resident, os.WNOHANG))[0]:
            self._ended(*ending)

    def _ended(self, pid: int, status: int, usage: "resource.struct_rusage") -> None:
        cpu = usage.ru_utime + usage.ru_stime
        if pid == self.resident:
            cpu, self.resident, self._report = max(0.0, cpu - self._residents_cpu), 0, None
        self._account(pid, os.waitstatus_to_exitcode(status), cpu, peak_bytes(usage.ru_maxrss))

    def _account(self, pid: int, returncode: int, cpu: float, peak: int) -> None:
        self.cpu_seconds += cpu
        self.peak_bytes = max(self.peak_bytes, peak)
        if process := self._running.pop(pid, None):
            process.returncode = returncode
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
            self._poll.unregister(fd)
            del self._streams[fd]
        for fd in process.pipes:
            os.close(fd)
        process.pipes = ()
        if not ADOPTS_ORPHANS and process.pid:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        """End everything, even if the run is stopped meanwhile."""
        with suppress(Stopped):
            self.end_all()
        self.end_all()
        if self.has_resident():
            os.kill(self.resident, signal.SIGKILL)
            os.waitpid(self.resident, 0)

    def end_all(self, grace: float = GRACE) -> None:
        """TERM, a short grace, then KILL until none is left, however fast they fork."""
        if self.childless:
            return
        # The resident shares a process group with what its tests leave, so it goes too.
        self._report = (lambda: None) if self.resident else None
        from tonga.run.processes import KILL_PATIENCE, descendants, signal_all

        signal_all(descendants(), signal.SIGTERM, signal.SIGCONT)
        deadline = monotonic() + grace + KILL_PATIENCE
        while not self.wait_for_all(grace) and monotonic() < deadline:
            signal_all(descendants(), signal.SIGKILL)
            grace = 0.05


def as_fresh_process(main: Callable[[], int]) -> int:
    """In a fork of a supervisor: leave its session and its signal handling behind."""
    os.setsid()
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    return main()
