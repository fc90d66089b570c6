"""An agent's cache of files by content, from which it makes its copy of a suite."""

import hashlib
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import suppress

from tonga.cluster.shipping import PIECE_BYTES, Fetch
from tonga.cluster.talk import Item
from tonga.model import UserError
from tonga.trees import remove_tree

_UNUSED_SECONDS = 30 * 24 * 3600


def cache_folder() -> str:
    """The agents' own, which only this user can enter."""
    folder = f"{os.environ.get('XDG_CACHE_HOME') or os.path.expanduser('~/.cache')}/tonga"
    os.makedirs(folder, 0o700, exist_ok=True)
    return folder


class Stock:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        os.makedirs(folder, 0o700, exist_ok=True)

    def fill(self, items: list[Item], fetch: Fetch) -> None:
        """Get every file that isn't here yet."""
        files = {item.content: item for item in items if stat.S_ISREG(item.mode)}
        missing = [item for digest, item in files.items() if not self._touch(digest)]
        for batch in _batches(missing):
            pieces = fetch([(item.content, offset) for item, offset in batch])
            for (item, offset), piece in zip(batch, pieces, strict=True):
                self._add(item, offset, piece)
        self._forget_unused()

    def _touch(self, digest: str) -> bool:
        with suppress(FileNotFoundError):
            os.utime(f"{self._folder}/{digest}")
            return True
        return False

    def _add(self, item: Item, offset: int, piece: bytes) -> None:
        partial = f"{self._folder}/{item.content}.{os.getpid()}"
        with open(partial, "ab" if offset else "wb") as file:
            file.write(piece)
        if offset + PIECE_BYTES < item.size:
            return
        with open(partial, "rb") as whole:
            if hashlib.file_digest(whole, "sha256").hexdigest() != item.content:
                raise UserError(f"{item.path} has changed since the run began")
        os.replace(partial, f"{self._folder}/{item.content}")

    def _forget_unused(self) -> None:
        for kept in list(os.scandir(self._folder)):
            with suppress(FileNotFoundError):
                if kept.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    os.unlink(kept.path)

    def lay_out(self, items: list[Item], root: str) -> None:
        """Copies, not links, so that a test that writes to its sources spoils no later run."""
        remove_tree(root)
        os.makedirs(root)
        for item in items:
            path = f"{root}/{item.path}"
            if stat.S_ISDIR(item.mode):
                os.mkdir(path)
            elif stat.S_ISLNK(item.mode):
                os.symlink(item.content, path)
            else:
                shutil.copyfile(f"{self._folder}/{item.content}", path)
                os.chmod(path, item.mode & 0o777)
                os.utime(path, ns=(item.modified, item.modified))


def _batches(items: list[Item]) -> Iterator[list[tuple[Item, int]]]:
    batch: list[tuple[Item, int]] = []
    size = 0
    for item in items:
        for offset in range(0, max(item.size, 1), PIECE_BYTES):
            batch.append((item, offset))
            size += min(item.size - offset, PIECE_BYTES) + len(item.content)
            if size >= PIECE_BYTES:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
