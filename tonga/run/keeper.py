"""A process that lasts for the whole run, and is cleaned up however the run ends."""

import mmap
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from tonga.run.capture import Capture
from tonga.run.forking import close_all_but, fork_helper, high_pipe, live_and_exit
from tonga.run.supervisor import Process, Stopped, Supervisor, as_fresh_process

TEARDOWN_SECONDS = 60

Job = Callable[[int, Callable[[], None]], None]
"""Given a descriptor that becomes readable when the run ends, and a function to call once it
is ready. A job that is ready gets time to tear down; one that isn't is just ended."""


class Keeper:
    """Runs a job under a supervisor of its own, which ends whatever the job leaves."""

    def __init__(self, job: Job, keep: Sequence[int]) -> None:
        lifeline, self._holder = high_pipe()
        self.pid = fork_helper(lambda: _keep(job, lifeline, keep), [lifeline, *keep])
        os.close(lifeline)

    def close(self) -> None:
        """Tell the job to end, and wait until nothing of it is left."""
        os.close(self._holder)
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)


def _keep(job: Job, lifeline: int, keep: Sequence[int]) -> None:
    supervisor = Supervisor(lifeline)
    ready = mmap.mmap(-1, 1)

    def work() -> int:
        close_all_but([lifeline, *keep])
        job(lifeline, lambda: ready.write_byte(1))
        return 0

    pid = os.fork()
    if pid == 0:
        live_and_exit(lambda: as_fresh_process(work))
    process = Process(Capture(0), Capture(0))
    supervisor.watch(process, pid)
    try:
        supervisor.wait(process, float("inf"))
    except Stopped:
        supervisor.wait(process, TEARDOWN_SECONDS if ready[0] else 0)
    finally:
        supervisor.close()
