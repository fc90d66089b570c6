"""A process that lasts for the whole run, and is cleaned up however the run ends."""

import mmap
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from tonga.run.capture import Capture
from tonga.run.clock import now
from tonga.run.forking import as_fresh_process, close_all_but, fork_helper, high_pipe, live_and_exit
from tonga.run.supervisor import Process, Stopped, Supervisor

TEARDOWN_SECONDS = 60


class Ready(Protocol):
    def __call__(self, is_ready: bool = True, /) -> None: ...


Job = Callable[[int, Ready], None]
"""Given a descriptor that becomes readable when the run ends, and a function to call once it
is ready. A job that is ready gets time to tear down; one that isn't is just ended."""


class Tap:
    """Stands between a job and the console, in its keeper. This one lets everything by."""

    def attach(self, supervisor: Supervisor) -> list[int]:
        """Before the job starts. Returns the descriptors that the job must keep."""
        return []

    def enter(self) -> None:
        """In the job's process."""

    def pass_on(self) -> None:
        """After each round of news."""

    def finish(self, in_time: bool) -> None:
        """When nothing of the job is left."""


class Keeper:
    """Runs a job under a supervisor of its own, which ends whatever the job leaves."""

    def __init__(self, job: Job, keep: Sequence[int], held: int, tap: Tap | None = None) -> None:
        """The job has the descriptors in `keep`. Only the keeper has `held`."""
        lifeline, self._holder = high_pipe()
        self.pid = fork_helper(
            lambda: _keep(job, lifeline, keep, tap or Tap()), [lifeline, held, *keep]
        )
        os.close(lifeline)

    def close(self) -> None:
        """Tell the job to end, and wait until nothing of it is left."""
        os.close(self._holder)
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)


def _keep(job: Job, lifeline: int, keep: Sequence[int], tap: Tap) -> None:
    supervisor = Supervisor(lifeline)
    ready = mmap.mmap(-1, 1)
    kept = [lifeline, *keep, *tap.attach(supervisor)]

    def set_ready(is_ready: bool = True) -> None:
        ready[0] = is_ready

    def work() -> int:
        tap.enter()
        close_all_but(kept)
        job(lifeline, set_ready)
        return 0

    pid = os.fork()
    if pid == 0:
        live_and_exit(lambda: as_fresh_process(work))
    process, in_time = Process(Capture(0), Capture(0)), True
    supervisor.watch(process, pid)
    try:
        _follow(supervisor, process, tap, float("inf"))
    except Stopped:
        in_time = not ready[0] or _follow(supervisor, process, tap, TEARDOWN_SECONDS)
    finally:
        supervisor.close()
        tap.finish(in_time)


def _follow(supervisor: Supervisor, process: Process, tap: Tap, seconds: float) -> bool:
    """Whether the process ended in time."""
    deadline = now() + seconds
    while process.returncode is None and (left := deadline - now()) > 0:
        supervisor.turn(left)
        tap.pass_on()
    return process.returncode is not None
