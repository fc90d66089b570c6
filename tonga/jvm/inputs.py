"""Tells whether the files and folders that a compilation depended on have changed.

Content decides. A stamp (size, times and inode) only saves reading what nobody has touched.
"""

import contextlib
import hashlib
import os
import time

from tonga.jvm import files

Stamp = tuple[int, int, int, int] | None
Input = tuple[str, Stamp, bytes]
"""A path, its stamp and the digest of its content. A folder's content is its listing."""

NOTHING = b""
"""The content of a path at which the compiler finds nothing."""

_LARGE = 256 * 1024
_SECOND = 1_000_000_000
_CLOCK_TICK = 20_000_000


def digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def observe(path: str, memos: str) -> Input:
    """A path as it is now. The folder `memos` remembers the digests of large files."""
    current = stamp(path)
    if current and current[0] >= _LARGE and not os.path.isdir(path):
        return path, current, _digest_large(path, current, memos)
    return path, current, content(path)


def content(path: str) -> bytes:
    try:
        visible = sorted(name for name in os.listdir(path) if name.endswith((".java", ".class")))
    except FileNotFoundError:
        return NOTHING
    except NotADirectoryError:
        return digest(files.read(path)) if os.path.exists(path) else NOTHING
    return digest(os.fsencode("/".join(["folder", *visible]))) if visible else NOTHING


def untouched_since(path: str, moment: int) -> bool:
    """Whether a path's last change was so long before `moment` that another would show."""
    while (current := stamp(path)) is None:
        # A file that was removed has left its mark on the folder above.
        path = os.path.dirname(path)
    changed = current[2]
    keeps_whole_seconds = changed % _SECOND == 0
    return changed + (2 * _SECOND if keeps_whole_seconds else _CLOCK_TICK) < moment


def _digest_large(path: str, current: Stamp, memos: str) -> bytes:
    """Read a big jar once, rather than once for each test that has it on its class path."""
    memo = f"{memos}/{digest(os.fsencode(path)).hex()}"
    label = repr(current).encode()
    with contextlib.suppress(OSError):
        saved = files.read(memo)
        if saved[:-16] == label:
            return saved[-16:]
    started = time.time_ns()
    with open(path, "rb") as file:
        result = hashlib.file_digest(file, "sha256").digest()[:16]
    if untouched_since(path, started):
        files.replace(memo, label + result)
    return result
