"""The compile server's loop: takes requests from tests, and gives each to its JDK's JVM."""

import contextlib
import functools
import os
import selectors
import socket

from tonga.jvm import wire
from tonga.jvm.cache import prune
from tonga.jvm.shared_jvm import SharedJvm


class Relay:
    def __init__(self, listener: socket.socket, folder: str, cache: str) -> None:
        self._listener = listener
        self._folder = folder
        self._cache = cache
        self._selector = selectors.DefaultSelector()
        self._jvms: dict[bytes, SharedJvm] = {}

    def run(self, lifeline: int) -> None:
        self._selector.register(lifeline, selectors.EVENT_READ)
        self._selector.register(self._listener, selectors.EVENT_READ, self._accept)
        try:
            # One event at a time, since handling it may close the descriptor of the next.
            while handle := self._selector.select()[0][0].data:
                handle()
        finally:
            for jvm in self._jvms.values():
                jvm.stop()
            self._selector.close()
        prune(self._cache)

    def _accept(self) -> None:
        client, _ = self._listener.accept()
        handle = functools.partial(self._read, client, bytearray())
        self._selector.register(client, selectors.EVENT_READ, handle)

    def _read(self, client: socket.socket, buffer: bytearray) -> None:
        try:
            data = client.recv(65536)
        except ConnectionError:
            data = b""
        if not data:
            self._drop(client)
            return
        buffer += data
        if body := wire.take_frame(buffer):
            javac, _, request = body.partition(b"\0")
            self._jvm_for(javac).submit(client.fileno(), request, functools.partial(_send, client))

    def _drop(self, client: socket.socket) -> None:
        for jvm in self._jvms.values():
            jvm.cancel(client.fileno())
        self._selector.unregister(client)
        client.close()

    def _jvm_for(self, javac: bytes) -> SharedJvm:
        if javac not in self._jvms:
            folder = f"{self._folder}/{len(self._jvms)}"
            self._jvms[javac] = SharedJvm(os.fsdecode(javac), folder, self._cache, self._selector)
        return self._jvms[javac]


def _send(client: socket.socket, reply: bytes) -> None:
    # A test that was stopped can't read, and must not hold up the others.
    client.settimeout(5)
    with contextlib.suppress(OSError):
        wire.send(client, wire.frame(reply))
