"""Calls a handler for each descriptor that has something to read."""

import select
from collections.abc import Callable

_TICK_MILLISECONDS = 100


class Poller:
    def __init__(self) -> None:
        self._poll = select.poll()
        self._handlers: dict[int, Callable[[], None]] = {}

    def add(self, fd: int, handler: Callable[[], None]) -> None:
        self._handlers[fd] = handler
        self._poll.register(fd, select.POLLIN)

    def remove(self, fd: int) -> None:
        del self._handlers[fd]
        self._poll.unregister(fd)

    def turn(self) -> None:
        """Handle one round of news, or return after a tenth of a second without any."""
        for handler in [self._handlers[fd] for fd, _ in self._poll.poll(_TICK_MILLISECONDS)]:
            handler()
