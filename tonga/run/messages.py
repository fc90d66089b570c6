"""Carries plain values between the forks of one tonga."""

import marshal
import os
from typing import Any

_HEADER = 4


def send(fd: int, message: Any) -> None:
    body = marshal.dumps(message)
    write_all(fd, len(body).to_bytes(_HEADER) + body)


def write_all(fd: int, data: bytes) -> None:
    while data:
        data = data[os.write(fd, data) :]


class Inbox:
    """Gathers bytes into whole messages. One that a dying sender cut short is never seen."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def receive(self, data: bytes) -> list[Any]:
        pending = self._pending
        pending += data
        messages = []
        at = 0
        while len(pending) - at >= _HEADER:
            end = at + _HEADER + int.from_bytes(pending[at : at + _HEADER])
            if end > len(pending):
                break
            messages.append(marshal.loads(pending[at + _HEADER : end]))
            at = end
        del pending[:at]
        return messages
