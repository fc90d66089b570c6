"""How a program that embeds the shell stops a script, and still lets its EXIT trap run."""

import mmap


class Stop(BaseException):
    """Unwinds the script of one process, through any inline subshell."""


class StopRequest:
    """Memory that the embedding program shares with its shells. It sends TERM and CONT itself."""

    def __init__(self) -> None:
        self._flags = mmap.mmap(-1, 2)

    def make(self) -> None:
        self._flags[0] = 1

    def withdraw(self) -> None:
        self._flags[:] = bytes(2)

    def take_up(self) -> bool:
        """Whether a shell with an EXIT trap is being stopped. If it is, this asks for time."""
        self._flags[1] = self._flags[0]
        return bool(self._flags[0])

    @property
    def is_made(self) -> bool:
        return bool(self._flags[0])

    @property
    def is_taken_up(self) -> bool:
        return bool(self._flags[1])
