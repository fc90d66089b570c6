"""Carries plain values between the processes of one run."""

import marshal
from typing import Any

from tonga.sh.environment import write_all

_HEADER = 4
_MARSHAL_VERSION = 4
"""Fixed, since an agent may have another Python."""


def framed(message: Any) -> bytes:
    body = marshal.dumps(message, _MARSHAL_VERSION)
    return len(body).to_bytes(_HEADER) + body


def send(fd: int, message: Any) -> None:
    write_all(fd, framed(message))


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
