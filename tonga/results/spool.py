"""Holds a document's long middle on disk, until what belongs above it is known."""

import os
import tempfile
from collections.abc import Iterator


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - open for as long as this lives
        self.size = 0

    def add(self, data: bytes) -> None:
        self.size += self._file.write(data)

    def read(self, offset: int, size: int) -> bytes:
        self._file.flush()
        return os.pread(self._file.fileno(), size, offset)

    def between(self, head: str, tail: str) -> Iterator[bytes]:
        yield head.encode()
        with self._file:
            self._file.seek(0)
            while block := self._file.read(2**20):
                yield block
        yield tail.encode()
