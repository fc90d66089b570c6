"""What the dispatcher's thread sees of the agents' connections."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple


class Link(NamedTuple):
    """One node's connection. Messages arrive in order, or the link ends."""

    name: str
    send: Callable[[bytes], None]
    renew: Callable[[], None]
    """Once it has ended: start another node on its agent, if that is still there."""


class Ended(NamedTuple):
    cause: str


class Mailbox:
    """News from Dask's thread: empty data for a new link, then its data, then how it ended."""

    def __init__(self) -> None:
        self.wakeup, self._wake = os.pipe()
        os.set_blocking(self._wake, False)
        self._news: SimpleQueue[tuple[Link, bytes | Ended]] = SimpleQueue()

    @property
    def backlog(self) -> int:
        return self._news.qsize()

    def post(self, link: Link, news: bytes | Ended) -> None:
        self._news.put((link, news))
        with suppress(BlockingIOError):
            os.write(self._wake, b"!")

    def collect(self) -> Iterator[tuple[Link, bytes | Ended]]:
        """Call it when `wakeup` is readable."""
        os.read(self.wakeup, 2**16)
        with suppress(Empty):
            for _ in range(self.backlog):
                yield self._news.get_nowait()
