"""Writes to standard output and error. A reader that has left never stops a run."""

import errno
import os

from tonga.results.text import visible
from tonga.sh.environment import write_all

_READER_LEFT = (errno.EPIPE, errno.EIO, errno.EBADF)
_failures: list[OSError] = []


def say(text: str) -> None:
    """Write text that is already safe to show."""
    write(1, text.encode(errors="backslashreplace"))


def write(fd: int, data: bytes) -> None:
    try:
        write_all(fd, memoryview(data))
    except OSError as problem:
        if fd == 1 and problem.errno not in _READER_LEFT:
            _failures[:] = [OSError(problem.errno, problem.strerror, "standard output")]


def complain(*problems: str, prefix: str = "tonga: ") -> None:
    text = "".join(f"{prefix}{visible(problem)}\n" for problem in problems)
    write(2, text.encode(errors="backslashreplace"))


def warn(warnings: list[str]) -> None:
    complain(*warnings, prefix="tonga: warning: ")


def check_output() -> None:
    """Raise the error, such as a full disk, that lost some of standard output."""
    if _failures:
        raise _failures[0]


def uses_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (os.isatty(1) and not _is_dumb())


def is_live() -> bool:
    """Whether a person is watching a terminal that can redraw."""
    return os.isatty(1) and not _is_dumb() and os.environ.get("CI", "") in ("", "0", "false")


def _is_dumb() -> bool:
    return os.environ.get("TERM") == "dumb"
