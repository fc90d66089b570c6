"""`test` and `[`."""

import os
import stat
from collections.abc import Callable

from tonga.sh.builtins.arguments import integer
from tonga.sh.execute.comparisons import NUMERIC
from tonga.sh.state import Builtin, State
from tonga.sh.syntax import bashisms

Unary = Callable[[State, str], object]
Binary = Callable[[State, str, str], object]

_INPUT_NAMES = ("/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
_OUTPUT_NAMES = ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")


def _is_in_memory(sh: State, fd: int) -> bool:
    return (fd == 0 and sh.streams.feed is not None) or (fd == 1 and sh.streams.capture is not None)


def _status(sh: State, path: str) -> os.stat_result | None:
    if _is_in_memory(sh, 0 if path in _INPUT_NAMES else 1 if path in _OUTPUT_NAMES else -1):
        return os.stat_result((stat.S_IFIFO | 0o600, *[0] * 9))
    try:
        return os.stat(path)
    except OSError:
        return None


def _mode(check: Callable[[int], object]) -> Unary:
    return lambda sh, path: (found := _status(sh, path)) and check(found.st_mode)


def _access(mode: int) -> Unary:
    return lambda sh, path: os.access(path, mode, effective_ids=True)


def _is_terminal(sh: State, text: str) -> bool:
    fd = integer(sh, "test", text)
    return 0 <= fd < 10 and not _is_in_memory(sh, fd) and os.isatty(fd)


def _numeric(compare: Callable[[int, int], bool]) -> Binary:
    return lambda sh, left, right: compare(integer(sh, "test", left), integer(sh, "test", right))


def _is_equal(sh: State, left: str, right: str) -> bool:
    # A character that was put together from its bytes is a different string.
    return left == right or (not left.isascii() and os.fsencode(left) == os.fsencode(right))


def _is_newer(sh: State, left: str, right: str) -> bool:
    first, second = _status(sh, left), _status(sh, right)
    return first is not None and (second is None or first.st_mtime_ns > second.st_mtime_ns)


def _is_same_file(sh: State, left: str, right: str) -> bool:
    first, second = _status(sh, left), _status(sh, right)
    return first is not None and second is not None and os.path.samestat(first, second)


_UNARY: dict[str, Unary] = {
    "-n": lambda sh, text: text,
    "-z": lambda sh, text: not text,
    "-e": _status,
    "-f": _mode(stat.S_ISREG),
    "-d": _mode(stat.S_ISDIR),
    "-b": _mode(stat.S_ISBLK),
    "-c": _mode(stat.S_ISCHR),
    "-p": _mode(stat.S_ISFIFO),
    "-S": _mode(stat.S_ISSOCK),
    "-u": _mode(lambda mode: mode & stat.S_ISUID),
    "-g": _mode(lambda mode: mode & stat.S_ISGID),
    "-k": _mode(lambda mode: mode & stat.S_ISVTX),
    "-h": lambda sh, path: os.path.islink(path),
    "-L": lambda sh, path: os.path.islink(path),
    "-s": lambda sh, path: (found := _status(sh, path)) and found.st_size,
    "-O": lambda sh, path: (found := _status(sh, path)) and found.st_uid == os.geteuid(),
    "-G": lambda sh, path: (found := _status(sh, path)) and found.st_gid == os.getegid(),
    "-r": _access(os.R_OK),
    "-w": _access(os.W_OK),
    "-x": _access(os.X_OK),
    "-t": _is_terminal,
}

_BINARY: dict[str, Binary] = {
    "=": _is_equal,
    "!=": lambda sh, left, right: not _is_equal(sh, left, right),
    "<": lambda sh, left, right: os.fsencode(left) < os.fsencode(right),
    ">": lambda sh, left, right: os.fsencode(left) > os.fsencode(right),
    **{symbol: _numeric(compare) for symbol, compare in NUMERIC.items()},
    "-nt": _is_newer,
    "-ot": lambda sh, left, right: _is_newer(sh, right, left),
    "-ef": _is_same_file,
}


def _holds(sh: State, args: list[str]) -> object:
    """Up to four arguments, POSIX decides by their number, so that operands can be anything."""
    size = len(args)
    if size == 3 and args[1] in _BINARY:
        return _BINARY[args[1]](sh, args[0], args[2])
    if size == 2 and args[0] in _UNARY:
        return _UNARY[args[0]](sh, args[1])
    if size < 2:
        return size and args[0]
    if size == 3 and args[1] in ("-a", "-o"):
        return (args[0] and args[2]) if args[1] == "-a" else (args[0] or args[2])
    if size <= 4 and args[0] == "!":
        return not _holds(sh, args[1:])
    if size <= 4 and args[0] == "(" and args[-1] == ")":
        return _holds(sh, args[1:-1])
    return _Expression(sh, args).whole()


class _Expression:
    def __init__(self, sh: State, args: list[str]) -> None:
        self._sh = sh
        self._rest = args[::-1]

    def whole(self) -> bool:
        result = self._any()
        if self._rest:
            word = self._rest[-1]
            hint = f" ({bashisms.advice(word)})" if word in ("==", "=~") else ""
            raise self._sh.error(f"test: {word}: unexpected operator{hint}")
        return result

    def _accept(self, word: str) -> bool:
        return self._rest[-1:] == [word] and bool(self._rest.pop())

    def _any(self) -> bool:
        result = self._all()
        while self._accept("-o"):
            result |= self._all()
        return result

    def _all(self) -> bool:
        result = self._primary()
        while self._accept("-a"):
            result &= self._primary()
        return result

    def _primary(self) -> bool:
        sh, rest = self._sh, self._rest
        if not rest:
            return False
        word = rest.pop()
        if word == "!" and rest:
            return not self._primary()
        if word == "(" and rest:
            result = self._any()
            if not self._accept(")"):
                raise sh.error("test: closing parenthesis expected")
            return result
        if len(rest) >= 2 and rest[-1] in _BINARY:
            return bool(_BINARY[rest.pop()](sh, word, rest.pop()))
        if word in _UNARY and rest:
            return bool(_UNARY[word](sh, rest.pop()))
        return bool(word)


def _test(sh: State, args: list[str]) -> int:
    return 0 if _holds(sh, args) else 1


def _bracket(sh: State, args: list[str]) -> int:
    if not args or args[-1] != "]":
        raise sh.error("[: missing ]")
    return 0 if _holds(sh, args[:-1]) else 1


BUILTINS: dict[str, Builtin] = {"test": _test, "[": _bracket}
