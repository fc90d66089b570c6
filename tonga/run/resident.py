"""A worker's shell process, which runs tests one after another until one leaves a mark on it.

Forking Python costs several times what a small shell test does. So a test that ends with its
process spotless hands it on to the next. Any other test ends the process, as its own fork would.
"""

import mmap
import os
import resource
import signal
import struct
from collections.abc import Callable
from typing import Any

from tonga.run.messages import Inbox, send
from tonga.run.supervisor import Process, Supervisor
from tonga.run.system import Inheritance, peak_bytes

Job = Callable[[Any], tuple[int, bool]]
"""Runs a test. Returns its exit status, and whether the process is spotless."""

_REPORT = struct.Struct("iddq")
"""Exit status, CPU seconds of the test and of the process so far, and peak bytes."""
_MOST_GROWTH = 4 * 2**20
"""The kernel keeps only a process's peak, so one test's would be given to all that follow."""


class Resident:
    def __init__(self, supervisor: Supervisor, job: Job, prepare: Callable[[], None]) -> None:
        """`prepare` is called once, when it turns out that the process is being replaced."""
        self._prepare = prepare
        self._forks = self._pid = 0
        self._supervisor = supervisor
        self._job = job
        self._worker = os.getpid()
        self._orders: tuple[int, ...] = ()
        self._report = mmap.mmap(-1, 1 + _REPORT.size)

    def start(self, process: Process, order: Any) -> None:
        """Begin the job for `order`, a small plain value."""
        supervisor = self._supervisor
        needs_fork = not supervisor.has_resident(self._pid)
        self._forks += needs_fork
        if needs_fork and self._forks == 2:
            self._prepare()
        if not supervisor.can_keep:
            supervisor.fork(process, lambda: self._job(order)[0])
            return
        if needs_fork:
            for fd in self._orders:
                os.close(fd)
            self._orders = os.pipe()
            self._report[0] = 0
            self._pid = supervisor.fork_resident(self._serve)
        _, out, _, err = supervisor.pipes_of(process)
        supervisor.lend(process, self._pid, self._collect)
        send(self._orders[1], (order, out, err))

    def _collect(self) -> tuple[int, float, float, int] | None:
        if not self._report[0]:
            return None
        self._report[0] = 0
        return _REPORT.unpack_from(self._report, 1)

    def _serve(self) -> int:
        cpu_before, first_peak = 0.0, _usage()[1]
        inheritance = Inheritance(may_hold_descriptors=False)
        while message := self._next_order():
            order, out, err = message
            for theirs, ours in ((out, 1), (err, 2)):
                fd = self._open_workers(theirs, os.O_WRONLY)
                os.dup2(fd, ours)
                os.close(fd)
            status, is_spotless = self._job(order)
            cpu, peak = _usage()
            if not is_spotless or peak > first_peak + _MOST_GROWTH:
                return status
            if inheritance.has_changed():
                return status
            _REPORT.pack_into(self._report, 1, status, cpu - cpu_before, cpu, peak)
            self._report[0], cpu_before = 1, cpu
            os.kill(self._worker, signal.SIGCHLD)
        return 0

    def _next_order(self) -> Any:
        """The pipe is open only between tests, since a test has no other descriptors."""
        try:
            fd = self._open_workers(self._orders[0], os.O_RDONLY)
        except OSError:
            os._exit(126)
        inbox = Inbox()
        messages: list[Any] = []
        while not messages and (data := os.read(fd, 2**16)):
            messages = inbox.receive(data)
        os.close(fd)
        return messages[0] if messages else None

    def _open_workers(self, fd: int, mode: int) -> int:
        return os.open(f"/proc/{self._worker}/fd/{fd}", mode)


def _usage() -> tuple[float, int]:
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu = own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime
    return cpu, peak_bytes(max(own.ru_maxrss, children.ru_maxrss))
