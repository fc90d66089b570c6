"""Redirections: expanding their targets, and applying them to the shell's own descriptors."""

import errno
import os
import stat
from collections.abc import Callable

from tonga.sh.errors import ShellError
from tonga.sh.expand.strings import StringExpander
from tonga.sh.state import State
from tonga.sh.streams import Feed
from tonga.sh.syntax import bashisms
from tonga.sh.syntax.nodes import Redirect

Redirection = tuple[int, str, str]
"""A descriptor, an operator and the expanded target."""

DUPLICATIONS = ("<&", ">&")

_CREATE = os.O_WRONLY | os.O_CREAT
_OPEN_FLAGS = {
    "<": os.O_RDONLY,
    ">": _CREATE | os.O_TRUNC,
    ">|": _CREATE | os.O_TRUNC,
    ">>": _CREATE | os.O_APPEND,
    "<>": os.O_RDWR | os.O_CREAT,
}
_BAD_DOCUMENT = "bad document"
"""The operator of a here-document that failed to expand. That fails only its command."""

_DESCRIPTORS = frozenset("0123456789")


def compile_redirects(
    expander: StringExpander, redirects: list[Redirect]
) -> Callable[[], list[Redirection]]:
    if not redirects:
        return list
    targets = [(each.fd, each.operator, expander.string(each.target)) for each in redirects]

    def expand() -> list[Redirection]:
        redirections = []
        for fd, operator, target in targets:
            try:
                redirections.append((fd, operator, target()))
            except ShellError:
                if not operator.startswith("<<"):
                    raise
                redirections.append((fd, _BAD_DOCUMENT, ""))
        return redirections

    return expand


def names_a_descriptor(path: str) -> bool:
    """Whether `path` may be another name for one of the opener's descriptors, as /dev/stdin is."""
    return path.startswith(("/dev/", "/proc/")) and path != os.devnull


def refers_to(redirections: list[Redirection], fd: int) -> bool:
    """Whether these use what `fd` was before them, so that memory cannot stand in for it."""
    for changed, operator, target in redirections:
        if operator in DUPLICATIONS:
            if target == str(fd):
                return True
        elif operator in _OPEN_FLAGS and names_a_descriptor(target):
            return True
        if changed == fd:
            break
    return False


def may_block(redirections: list[Redirection]) -> bool:
    """Whether one opens a FIFO, which waits for the other end."""
    return any(
        operator in _OPEN_FLAGS and stat.S_ISFIFO(_mode(target))
        for _, operator, target in redirections
    )


def apply(sh: State, redirections: list[Redirection]) -> bool:
    """Redirect until the streams are restored. Returns False after reporting a failure.

    A here-document on standard input is left in memory, as the feed.
    """
    streams = sh.streams
    for fd, operator, target in redirections:
        if operator == _BAD_DOCUMENT:
            sh.message = sh.blamed[4] if sh.blamed else ""
            return False
        if streams.feed is not None and refers_to([(fd, operator, target)], 0):
            streams.make_input_real()
        try:
            if operator in _OPEN_FLAGS:
                _open(sh, fd, operator, target)
            elif operator in DUPLICATIONS:
                _duplicate(sh, fd, target)
            elif fd == 0:
                streams.feed = Feed(os.fsencode(target))
            else:
                streams.attach(streams.reader_of(os.fsencode(target)), fd)
        except OSError as error:
            verb = "open" if operator == "<" else "create" if operator in _OPEN_FLAGS else "use"
            what = "a here-document" if operator.startswith("<<") else target
            sh.complain(f"cannot {verb} {what}: {error.strerror}")
            return False
    return True


def _mode(path: str) -> int:
    try:
        return os.stat(path).st_mode
    except OSError:
        return 0


def _open(sh: State, fd: int, operator: str, path: str) -> None:
    flags = _OPEN_FLAGS[operator]
    if operator == ">" and sh.options.noclobber:
        mode = _mode(path)
        if stat.S_ISREG(mode):
            raise OSError(errno.EEXIST, os.strerror(errno.EEXIST))
        flags = os.O_WRONLY if mode else _CREATE | os.O_EXCL
    if operator != "<" and path.startswith(("/proc/", "/sys/")):
        # Such as /proc/self/coredump_filter, or a cgroup's list of processes.
        sh.note_change_to_process()
    sh.streams.save(fd)
    sh.streams.move(os.open(path, flags, 0o666), fd)


def _duplicate(sh: State, fd: int, target: str) -> None:
    if target == "-":
        sh.streams.save(fd)
        os.closerange(fd, fd + 1)
    elif target not in _DESCRIPTORS:
        hint = "" if target.isdigit() else f" ({bashisms.advice('>&FILE')})"
        raise sh.error(f"{target}: bad file descriptor number{hint}")
    elif int(target) != fd:
        sh.streams.save(fd)
        os.dup2(int(target), fd)
