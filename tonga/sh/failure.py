"""What the shell tells its embedder about a command that failed."""

from typing import NamedTuple


class Failure(NamedTuple):
    """A command, and how the script got there."""

    path: str
    line: int
    source: str
    """The command as it is written."""
    argv: list[str]
    """Its words after expansion; empty if it never got that far."""
    status: int
    calls: list[tuple[str, str, int]]
    """Each active function with the path and line of its call, innermost first."""
    message: str
    """The shell's own error message, if it printed one."""
