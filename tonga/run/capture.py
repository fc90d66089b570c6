"""Keeps a bounded part of an output stream."""

import os
from collections.abc import Callable
from typing import BinaryIO

from tonga.masking import Mask
from tonga.model import NO_OUTPUT, Output

LOG_FACTOR = 256
"""A log holds this many times what the results file does."""


class Capture:
    """Holds a stream in memory up to a limit, and hands more to an Overflow."""

    def __init__(self, limit: int, make_overflow: Callable[[], "Overflow"] | None = None) -> None:
        self._chunks: list[bytes] = []
        self._limit = limit
        self._make_overflow = make_overflow
        self.overflow: Overflow | None = None
        self.size = 0
        self.step_start = 0
        """Its size when the latest step began."""

    def add(self, chunk: bytes) -> None:
        fitted = self.size <= self._limit
        self.size += len(chunk)
        if self.overflow:
            self.overflow.add(chunk)
        elif fitted:
            self._chunks.append(chunk)
            if self.size > self._limit and self._make_overflow:
                self.overflow = self._make_overflow()
                self.overflow.add(b"".join(self._chunks))
                self._chunks.clear()

    def kept(self) -> bytes:
        """All of it, or else its head and tail."""
        return self.overflow.kept() if self.overflow else b"".join(self._chunks)

    def since(self, size: int) -> bytes:
        """What is kept of all that came after it had that size."""
        return self.kept()[size - self.size :] if self.size > size else b""

    def whole(self) -> bytes | None:
        """All of it, unmasked, or None if that wasn't kept."""
        if self.overflow:
            return self.overflow.whole()
        return self.kept() if self.size <= self._limit else None

    def close(self, mask: Mask) -> Output:
        if not self.size:
            return NO_OUTPUT
        log = self.overflow.close() if self.overflow else ""
        earlier_lines = mask.data(self._before_step()).count(b"\n") if self.step_start else 0
        return Output(os.fsdecode(mask.data(self.kept())), self.size, log, earlier_lines)

    def _before_step(self) -> bytes:
        if self.step_start <= self._limit // 2:
            return self.kept()[: self.step_start]
        return self.kept().removesuffix(self.since(self.step_start))


class Overflow:
    """A long stream: its head and tail in memory, and a capped log on disk, all masked."""

    def __init__(self, limit: int, mask: Mask, folder: str, log: str, whole_limit: int) -> None:
        self._half = limit // 2
        self._log_limit = max(limit, 2**16) * LOG_FACTOR
        self.mask = mask
        self._log_name = log
        os.makedirs(os.path.dirname(f"{folder}/{log}"), exist_ok=True)
        self._log = open(f"{folder}/{log}", "wb")  # noqa: SIM115 - open until close()
        self._whole_limit = whole_limit
        self._whole = _unnamed_file(folder) if whole_limit else None
        self._head = self._tail = self._unmasked = b""
        self._size = 0

    def add(self, chunk: bytes) -> None:
        if self._whole and self._whole.tell() <= self._whole_limit:
            self._whole.write(chunk)
        data = self._unmasked + chunk
        cut = self.mask.safe_cut(data)
        self._unmasked = data[cut:]
        self._keep(self.mask.data(data[:cut]))

    def _keep(self, data: bytes) -> None:
        if self._size < self._log_limit:
            self._log.write(data[: self._log_limit - self._size])
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-self._half :]
        self._size += len(data)

    def kept(self) -> bytes:
        left_out = self._size - len(self._head) - len(self._tail)
        note = f"\n[... {left_out:,} bytes left out; see {self._log_name} ...]\n"
        gap = os.fsencode(note) if left_out else b""
        return self._head + gap + self._tail + self.mask.data(self._unmasked)

    def whole(self) -> bytes | None:
        if not self._whole or self._whole.tell() > self._whole_limit:
            return None
        self._whole.seek(0)
        return self._whole.read()

    def close(self) -> str:
        """Finish the log, and return its name."""
        self._keep(self.mask.data(self._unmasked))
        self._unmasked = b""
        with self._log:
            if self._size > self._log_limit:
                tail = self._tail[-(self._size - self._log_limit) :]
                left_out = self._size - self._log_limit - len(tail)
                gap = f"\n[... {left_out:,} bytes left out ...]\n".encode() if left_out else b""
                self._log.write(gap + tail)
        if self._whole:
            self._whole.close()
        return self._log_name


def _unnamed_file(folder: str) -> BinaryIO:
    import tempfile

    return tempfile.TemporaryFile(dir=folder)
