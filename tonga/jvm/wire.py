"""The messages between tests, the compile server and its JVMs.

A message is a four-byte length, then fields with a NUL between them.

    test to server   javac, then a request
    server to JVM    an id, then a request
    JVM to server    that id, then a reply
    server to test   a reply

    request          TRACK or PLAIN, the class path, javac's arguments...
    reply            status, the number of paths, the paths that the result depends on..., messages

The messages come last because they quote source lines, which may hold a NUL.
"""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import socket

TRACK = "track"
PLAIN = "plain"
USE_JAVAC = -1
"""The status with which the server hands a job back."""
SOCKET_NAME = "socket"


def send(connection: "socket.socket", message: bytes) -> None:
    """If the other end has gone, raise OSError, and where the system allows, no SIGPIPE."""
    import socket

    connection.sendall(message, getattr(socket, "MSG_NOSIGNAL", 0))


class Reply(NamedTuple):
    status: int
    inputs: list[str]
    """Empty if they are not known."""
    messages: str


def frame(body: bytes) -> bytes:
    return len(body).to_bytes(4) + body


def join(fields: Iterable[str]) -> bytes:
    return b"\0".join(map(os.fsencode, fields))


def take_frame(buffer: bytearray) -> bytes | None:
    """Remove the first message from the buffer, if all of it has arrived."""
    end = 4 + int.from_bytes(buffer[:4])
    if len(buffer) < end:
        return None
    body = bytes(buffer[4:end])
    del buffer[:end]
    return body


def refusal(note: str) -> bytes:
    return join([str(USE_JAVAC), "0", note])


def parse_reply(body: bytes) -> Reply:
    status, count, rest = body.split(b"\0", 2)
    *paths, messages = rest.split(b"\0", int(count))
    return Reply(int(status), list(map(os.fsdecode, paths)), messages.decode(errors="replace"))
