"""The compile server: one process for a run, which relays tests' requests to long-lived JVMs."""

import contextlib
import os
import select
import socket
import tempfile

from tonga.jvm import wire
from tonga.trees import remove_tree


def listen(parent: str) -> tuple[socket.socket, str]:
    """A listening socket and its path, in a new folder that only this user can enter."""
    folder = tempfile.mkdtemp(prefix="javac-", dir=parent)
    listener = socket.socket(socket.AF_UNIX)
    # A socket's address holds about 100 bytes, which a long $TMPDIR would exceed.
    with contextlib.chdir(folder):
        listener.bind(wire.SOCKET_NAME)
    listener.listen(socket.SOMAXCONN)
    return listener, os.path.join(folder, wire.SOCKET_NAME)


def serve(listener: socket.socket, path: str, lifeline: int, cache: str) -> None:
    """Serve until `lifeline` is readable, then end the JVMs and remove the socket's folder."""
    folder = os.path.dirname(path)
    try:
        if lifeline not in select.select([listener.fileno(), lifeline], [], [])[0]:
            # A run in which everything is cached never pays for this import.
            from tonga.jvm.relay import Relay

            Relay(listener, folder, cache).run(lifeline)
    finally:
        listener.close()
        remove_tree(folder)
