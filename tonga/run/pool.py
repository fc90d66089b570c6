"""The worker processes, and the pipes between them and the dispatcher."""

import gc
import marshal
import mmap
import os
import signal
from collections.abc import Sequence

from tonga.run.forking import fork_helper
from tonga.run.messages import Inbox
from tonga.run.system import enlarge_pipe, private_file
from tonga.run.worker import TICKET, Render, Wiring, Worker
from tonga.sh.environment import write_all
from tonga.suite.plan import Plan

_EVENT_BYTES = 2**18
"""Room for a result with long output, so that its worker needn't wait out the dispatcher's nap."""


class Member:
    """The dispatcher's view of one worker."""

    def __init__(self, pid: int, events: int, slot: memoryview) -> None:
        self.pid = pid
        self.events = events
        self.slot = slot
        self.inbox = Inbox()

    @property
    def position(self) -> int:
        """The test that it took last, or -1."""
        return int(TICKET.unpack(self.slot)[0]) - 1


class Pool:
    def __init__(
        self, plan: Plan, compile_server: str, render: Render | None, keep: list[int]
    ) -> None:
        """Workers hold the descriptors in `keep` until they have cleaned up."""
        self.members: dict[int, Member] = {}
        """By the descriptor that their events arrive on."""
        self._plan = plan
        self._compile_server = compile_server
        self._render = render
        self._keep = keep
        self._queue, self._queue_writer = os.pipe()
        self._stop, self._stop_writer = os.pipe()
        self._exports, _ = private_file(plan.work_area)
        self._input = os.dup(0)
        self._halted = memoryview(mmap.mmap(-1, 1))
        # Otherwise a collection in a fork would touch, and so copy, every page of the plan.
        gc.freeze()
        gc.enable()

    def add_worker(self) -> Member:
        reader, writer = os.pipe()
        enlarge_pipe(writer, _EVENT_BYTES)
        slot = memoryview(mmap.mmap(-1, TICKET.size))
        wiring = Wiring(
            self._queue, self._exports, slot, self._halted, self._stop, writer, self._input
        )

        def serve() -> None:
            Worker(self._plan, self._compile_server, self._render, wiring).serve()

        pid = fork_helper(
            serve, [self._queue, self._exports, self._stop, self._input, writer, *self._keep]
        )
        os.close(writer)
        member = self.members[reader] = Member(pid, reader, slot)
        return member

    def remove(self, member: Member) -> int:
        """Wait for a worker that has ended or been told to, and return its exit code."""
        del self.members[member.events]
        os.close(member.events)
        os.kill(member.pid, signal.SIGCONT)
        return os.waitstatus_to_exitcode(os.waitpid(member.pid, 0)[1])

    def enqueue(self, positions: Sequence[int], exports: dict[str, str] | None = None) -> None:
        if not positions or self._queue_writer < 0:
            return
        data, offset = b"", 0
        if exports:
            data, offset = marshal.dumps(exports), os.lseek(self._exports, 0, os.SEEK_END)
            write_all(self._exports, data)
        tickets = [TICKET.pack(position + 1, len(data), offset) for position in positions]
        os.write(self._queue_writer, b"".join(tickets))

    @property
    def halted(self) -> bool:
        return bool(self._halted[0])

    def halt(self) -> None:
        """Let no further test start. Each worker leaves when its test ends."""
        self._halted[0] = 1
        if self._queue_writer >= 0:
            os.close(self._queue_writer)
            self._queue_writer = -1

    def stop(self) -> None:
        """Stop the running tests too."""
        self.halt()
        if self._stop_writer >= 0:
            os.close(self._stop_writer)
            self._stop_writer = -1
