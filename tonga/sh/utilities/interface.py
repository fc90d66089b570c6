"""What passes between the shell and a shortcut."""

import os
from collections.abc import Callable
from typing import NamedTuple, Protocol


class Done(NamedTuple):
    """What the real program would have done. It would have written nothing to stderr."""

    status: int
    stdout: bytes
    # How far a seekable input would have advanced. On a pipe `head` would have read further, so
    # the shell must not pass the rest of a pipe's input to a later command.
    stdin_used: int


class Surroundings(Protocol):
    """What a command would inherit from the shell, besides the working folder and the umask."""

    def getenv(self, name: str) -> str | None:
        """A variable as the command's environment would hold it."""

    def peek_stdin(self) -> bytes | None:
        """All remaining input, not consumed, if it is in memory or in a small regular file.

        None otherwise, and also if that file is the command's stdout too.
        """

    def is_output(self, st: os.stat_result) -> bool:
        """Whether that file is the command's stdout."""


# Takes the arguments after the name. None means that the real program must run.
Shortcut = Callable[[list[str], Surroundings], Done | None]

# A shortcut as it is written: it declines by raising Declined or by letting an OSError out.
Utility = Callable[[list[str], Surroundings], Done]

SUCCESS = Done(0, b"", 0)


class Declined(Exception):
    """This case is for the real program."""


def require(condition: object) -> None:
    if not condition:
        raise Declined
