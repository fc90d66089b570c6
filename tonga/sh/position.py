"""The line that a shell is on, readable by the process that forked it."""

import mmap
import os

from tonga.sh.syntax.nodes import Place

_LINE, _PATH_KEY, _PATH_SIZE = range(3)
_HEADER_BYTES = 24
_PATH_BYTES = 4096


class Position:
    """Shared memory, so that it outlives the shell's `exec` or death. Make it before the fork."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _HEADER_BYTES + _PATH_BYTES)
        self._header = memoryview(self._memory)[:_HEADER_BYTES].cast("q")

    def mark(self, place: Place) -> None:
        """Publish `place`, unless it is in the library."""
        if place.library:
            return
        header = self._header
        # The key is in the shared memory too, because a subshell may have changed the path.
        key = hash(place.path)
        if header[_PATH_KEY] != key:
            path = os.fsencode(place.path)[:_PATH_BYTES]
            self._memory[_HEADER_BYTES : _HEADER_BYTES + len(path)] = path
            header[_PATH_SIZE] = len(path)
            header[_PATH_KEY] = key
        header[_LINE] = place.line

    def read(self) -> tuple[str, int] | None:
        """The file and line last published, or None if there is none."""
        line = self._header[_LINE]
        if not line:
            return None
        path = self._memory[_HEADER_BYTES : _HEADER_BYTES + self._header[_PATH_SIZE]]
        return os.fsdecode(path), line

    def clear(self) -> None:
        self._header[_LINE] = 0
