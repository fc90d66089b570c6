"""Brings a result's logs and kept folder from an agent to the harness."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

from tonga.model import KEPT_BESIDE, LOG_FOLDER, WORK_FOLDER, Result

MOST_BYTES = 64 * 2**20
"""Of one result's folder."""
_MOST_FILES = 10_000
_PIECE = 2**20

Piece = tuple[str, int, int, bytes]
"""A path below the results folder, its mode, an offset, and the data there."""


def pieces_of(result: Result, folder: str) -> Iterator[Piece]:
    attached = [attachment.file for attachment in result.attachments]
    for log in filter(None, (result.stdout.log, result.stderr.log, *attached)):
        yield from _file(folder, log)
    if result.workdir:
        for suffix in ("", *KEPT_BESIDE):
            yield from _tree(folder, result.workdir + suffix)


def _tree(folder: str, top: str) -> Iterator[Piece]:
    """Regular files and folders only: a link could lead a later file out of the results."""
    room, count, left_out = MOST_BYTES, 0, []
    for parent, _, names in os.walk(f"{folder}/{top}"):
        below = os.path.relpath(parent, folder)
        yield below, stat.S_IFDIR, 0, b""
        for name in sorted(names):
            with suppress(OSError):
                status = os.lstat(f"{parent}/{name}")
                if stat.S_ISREG(status.st_mode) and status.st_size <= room and count < _MOST_FILES:
                    room, count = room - status.st_size, count + 1
                    yield from _file(folder, f"{below}/{name}")
                    continue
            left_out.append(f"{below}/{name}\n")
    if left_out:
        yield f"{top}/LEFT-ON-THE-AGENT", 0o644, 0, os.fsencode("".join(left_out[:_MOST_FILES]))


def _file(folder: str, name: str) -> Iterator[Piece]:
    with suppress(OSError), open(f"{folder}/{name}", "rb") as file:
        status = os.fstat(file.fileno())
        for offset in range(0, max(status.st_size, 1), _PIECE):
            yield name, status.st_mode, offset, file.read(_PIECE)


def store(folder: str, name: str, mode: int, offset: int, data: bytes) -> None:
    path = os.path.normpath(f"{folder}/{name}")
    if not path.startswith((f"{folder}/{WORK_FOLDER}/", f"{folder}/{LOG_FOLDER}/")):
        return
    os.makedirs(path if stat.S_ISDIR(mode) else os.path.dirname(path), exist_ok=True)
    if not stat.S_ISDIR(mode):
        with open(path, "ab" if offset else "wb") as file:
            file.write(data)
        os.chmod(path, mode & 0o777 | 0o600)
