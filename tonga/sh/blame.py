"""Remembering which command failed, cheaply, and passing that out of a forked subshell."""

import marshal
import mmap
import os

from tonga.sh.syntax.nodes import Place

Calls = tuple[list[str], Place, "Calls"] | None
"""The innermost function call, as its words and place, and the calls around it."""

Blame = tuple[Place, list[str], int, Calls, str]
"""A command's place, words, status, active calls and error message."""

Explanation = tuple[str, int, str, list[str], int, list[tuple[str, str, int]], str]
"""The fields of a `Failure`."""

_SLOTS = 32
_SLOT_BYTES = 65536
_PID_BYTES = 8


def outside_library(place: Place, argv: list[str], calls: Calls) -> tuple[list[str], Place, Calls]:
    """The command itself, or if it is in the library, the user's call that led there."""
    while place.library and calls is not None:
        argv, place, calls = calls
    return argv, place, calls


def explanation(blame: Blame) -> Explanation:
    place, argv, status, calls, message = blame
    argv, place, calls = outside_library(place, argv, calls)
    chain = []
    while calls is not None:
        words, site, calls = calls
        _, site, calls = outside_library(site, words, calls)
        chain.append((words[0], site.path, site.line))
    return place.path, place.line, place.source, list(argv), status, chain, message


class Mailbox:
    """Shared memory in which a subshell leaves its failure for its parent.

    A pipe would be a descriptor that the script could see, and that jobs would keep open.
    """

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _SLOTS * _SLOT_BYTES)

    def post(self, blame: Blame) -> None:
        path, line, source, argv, _, chain, message = explanation(blame)
        letter = marshal.dumps((path, line, source, argv, chain, message))
        if len(letter) > _SLOT_BYTES - _PID_BYTES:
            words = [word[:100] for word in argv[:50]]
            letter = marshal.dumps((path, line, source[:1000], words, chain[:5], message[:1000]))
        pid = os.getpid()
        data = (pid.to_bytes(_PID_BYTES) + letter)[:_SLOT_BYTES]
        start = pid % _SLOTS * _SLOT_BYTES
        self._memory[start : start + len(data)] = data

    def collect(self, pid: int, status: int) -> Blame | None:
        """What the process `pid` posted, if it is still there."""
        start = pid % _SLOTS * _SLOT_BYTES
        if self._memory[start : start + _PID_BYTES] != pid.to_bytes(_PID_BYTES):
            return None
        try:
            letter = marshal.loads(memoryview(self._memory)[start + _PID_BYTES :])
        except (EOFError, ValueError, TypeError):
            return None  # Another process was writing to the same slot.
        path, line, source, argv, chain, message = letter
        calls: Calls = None
        for name, call_path, call_line in reversed(chain):
            calls = ([name], Place(call_path, call_line), calls)
        return Place(path, line, source), argv, status, calls, message
