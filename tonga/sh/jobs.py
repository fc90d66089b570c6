"""Waiting for child processes, and the table of background jobs."""

import os

_REMEMBERED_JOBS = 4096
UNKNOWN_STATUS = 127


def exit_status(wait_status: int) -> int:
    code = os.waitstatus_to_exitcode(wait_status)
    return code if code >= 0 else 128 - code


class Job:
    def __init__(self, number: int, pids: list[int], source: str, pipefail: bool) -> None:
        self.number = number
        self.pids = pids
        self.source = source
        self.pipefail = pipefail


class Jobs:
    def __init__(self) -> None:
        self.table: list[Job] = []
        self.last_pid: int | None = None
        self.running: set[int] = set()
        self._ended: dict[int, int] = {}

    def add(self, pids: list[int], source: str, pipefail: bool) -> None:
        number = self.table[-1].number + 1 if self.table else 1
        self.table.append(Job(number, pids, source, pipefail))
        self.running.update(pids)
        self.last_pid = pids[-1]
        self.poll()
        if len(self.table) > _REMEMBERED_JOBS and self.has_ended(self.table[0]):
            self.forget(self.table[0])

    def forget(self, job: Job) -> None:
        self.table.remove(job)
        for pid in job.pids:
            self._ended.pop(pid, None)

    def enter_subshell(self) -> None:
        self.table, self.running, self._ended = [], set(), {}

    def has_ended(self, job: Job) -> bool:
        return self.running.isdisjoint(job.pids)

    def wait(self, pid: int) -> int:
        """Wait for a foreground child, and return its wait status."""
        # Jobs are reaped meanwhile, since the child may be watching for one to disappear.
        while self.running and pid not in self._ended:
            self._reap(0)
        return self._ended.pop(pid) if pid in self._ended else os.waitpid(pid, 0)[1]

    def wait_for_job(self, job: Job) -> int:
        while not self.has_ended(job):
            self._reap(0)
        statuses = [
            exit_status(self._ended[pid]) if pid in self._ended else UNKNOWN_STATUS
            for pid in job.pids
        ]
        return statuses[deciding_stage(statuses, job.pipefail)]

    def poll(self) -> None:
        while self.running and self._reap(os.WNOHANG):
            pass

    def _reap(self, flags: int) -> bool:
        try:
            pid, wait_status = os.waitpid(-1, flags)
        except ChildProcessError:
            self.running.clear()
            return False
        if pid:
            self._ended[pid] = wait_status
            self.running.discard(pid)
        return pid != 0


def deciding_stage(statuses: list[int], pipefail: bool) -> int:
    """The index of the stage whose status is the pipeline's."""
    if pipefail:
        return max((index for index, status in enumerate(statuses) if status), default=-1)
    return -1
