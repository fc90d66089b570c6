"""In tonga.sh's keeper: passes on what the script prints, masked, and what its shell says."""

import os
import re
import select
from contextlib import suppress
from typing import Any

from tonga.masking import Mask
from tonga.run.forking import high_pipe
from tonga.run.keeper import TEARDOWN_SECONDS, Tap
from tonga.run.messages import Inbox, send
from tonga.run.supervisor import Supervisor
from tonga.run.terminal import show
from tonga.sh.environment import write_all

SECRETS, WARNING, QUESTION, FAILED, FINISHED = range(5)
"""The kinds of message from the shell. The last three go on to the dispatcher."""

_PIPE_BYTES = 2**20
_TRACE_LINE = re.compile(rb"^\+ .*", re.M)
_ASSIGNMENT = re.compile(r" (\w+)=(?=(.{0,4096}))")


class SuiteOutput(Tap):
    """The shell reports a secret as it is assigned, so before anything can print the variable."""

    def __init__(self, path: str, secrets: dict[str, str], reply: int) -> None:
        self._path = path
        self._mask = Mask(secrets)
        self._reply = reply
        self._inbox = Inbox()
        self._messages: list[tuple[int, Any]] = []
        self._pending = bytearray()

    def attach(self, supervisor: Supervisor) -> list[int]:
        self._output, self._script_end = high_pipe()
        self._news, self._shell_end = high_pipe()
        supervisor.listen(self._output, self._pending.extend)
        supervisor.listen(self._news, self._hear)
        return [self._shell_end]

    def enter(self) -> None:
        os.dup2(self._script_end, 1)
        os.dup2(self._script_end, 2)

    def tell(self, kind: int, body: object) -> None:
        """For the shell's process."""
        send(self._shell_end, (kind, body))

    def pass_on(self) -> None:
        # Until both are settled: a question follows the output before it, and output its secrets.
        self._pending += _waiting(self._output)
        while news := _waiting(self._news):
            self._hear(news)
            self._pending += _waiting(self._output)
        self._learn_from_trace()
        self._print(len(self._pending) if self._messages else self._mask.line_cut(self._pending))
        while self._messages:
            self._deliver(*self._messages.pop(0))

    def finish(self, in_time: bool) -> None:
        self.pass_on()
        self._print(len(self._pending))
        if not in_time:
            late = f"its EXIT trap was stopped after {TEARDOWN_SECONDS} s"
            self._deliver(WARNING, f"{self._path}: {late}")

    def _hear(self, data: bytes) -> None:
        for kind, body in self._inbox.receive(data):
            if kind == SECRETS:
                self._mask = self._mask.plus(body)
            else:
                self._messages.append((kind, body))

    def _learn_from_trace(self) -> None:
        """Under `set -x`, an assignment is printed before it is made."""
        for line in _TRACE_LINE.findall(self._pending):
            assigned = dict(_ASSIGNMENT.findall(os.fsdecode(line)))
            self._mask = self._mask.learning(assigned)

    def _print(self, size: int) -> None:
        with suppress(OSError):
            write_all(2, self._mask.data(bytes(self._pending[:size])))
        del self._pending[:size]

    def _deliver(self, kind: int, body: Any) -> None:
        if kind == WARNING:
            show(f"tonga: warning: {self._mask.text(body)}\n")
            return
        with suppress(BrokenPipeError):
            send(self._reply, (kind, self._mask.command(body) if kind == FAILED else body))


def _waiting(fd: int) -> bytes:
    return os.read(fd, _PIPE_BYTES) if select.select([fd], [], [], 0)[0] else b""
