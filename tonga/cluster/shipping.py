"""Describes suites by content, and gives out the pieces that an agent lacks."""

import hashlib
import os
import stat
from collections.abc import Callable, Collection, Iterator, Mapping

from tonga.cluster.talk import Item
from tonga.masking import is_secret
from tonga.model import UserError
from tonga.run.messages import Inbox, framed
from tonga.suite.configuration import Configuration
from tonga.suite.left_out import DATABASE_FILES, is_left_out
from tonga.suite.saved_answers import SAVED_ANSWERS

PIECE_BYTES = 4 * 2**20
_MOST_BYTES = 4 * 2**30
_MOST_ITEMS = 1_000_000
_ANSWERS = "answers to "

Fetch = Callable[[list[tuple[str, int]]], list[bytes]]
"""Gets the piece at each digest and offset."""


class Cargo:
    def __init__(self, suites: Mapping[str, Configuration], private: Collection[str]) -> None:
        """The files in `private` stay on this machine. Raises UserError."""
        self._files: dict[str, tuple[str, int]] = {}
        """By digest, a path and its size when it was listed. A log in the suite may grow."""
        self._private = {*private, *(os.path.realpath(f"{r}/{SAVED_ANSWERS}") for r in suites)}
        self._answers = {
            _ANSWERS + root: framed([(a.name, a.value, is_secret(a.name)) for a in suite.answers])
            for root, suite in suites.items()
        }
        try:
            self.suites = {root: self._describe(root) for root in suites}
        except OSError as problem:
            raise UserError(
                f"can't send {problem.filename} to agents: {problem.strerror}"
            ) from None

    def _describe(self, root: str) -> list[Item]:
        found, size = [], 0
        for path, status in self._walk(root, root):
            found.append((path, status))
            size += status.st_size
            if size > _MOST_BYTES or len(found) > _MOST_ITEMS:
                limit = f"the limit of {_MOST_BYTES >> 30} GiB and {_MOST_ITEMS:,} files"
                raise UserError(f"{root} is over {limit} for sending to agents")
        return [self._item(root, path, status) for path, status in found]

    def _walk(self, root: str, folder: str) -> Iterator[tuple[str, os.stat_result]]:
        for name in sorted(set(os.listdir(folder)) - DATABASE_FILES):
            path = f"{folder}/{name}"
            target = os.path.realpath(path) if os.path.islink(path) else path
            # A link to a file outside the suite would dangle on the agent, so the file goes.
            follows = os.path.isfile(target) and not target.startswith(root + "/")
            status = os.stat(path, follow_symlinks=follows)
            if stat.S_ISDIR(status.st_mode) and not is_left_out(path):
                yield path, status
                yield from self._walk(root, path)
            elif stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFLNK):
                yield from [] if self._is_private(path, target) else [(path, status)]

    def _is_private(self, path: str, target: str) -> bool:
        """Saved answers are, with those of a suite within this one and an editor's copies."""
        return target in self._private or SAVED_ANSWERS in os.path.basename(path)

    def _item(self, root: str, path: str, status: os.stat_result) -> Item:
        content = ""
        if stat.S_ISLNK(status.st_mode):
            content = os.readlink(path)
            if content.startswith(root + "/"):
                content = os.path.relpath(content, os.path.dirname(path))
        elif stat.S_ISREG(status.st_mode):
            content = _digest(path, status.st_size)
            self._files[content] = path, status.st_size
        return Item(
            path[len(root) + 1 :], status.st_mode, content, status.st_size, status.st_mtime_ns
        )

    def piece(self, digest: str, offset: int) -> bytes:
        """If the file has changed since, the agent finds that by its digest."""
        if digest in self._answers:
            return self._answers[digest]
        path, size = self._files[digest]
        try:
            with open(path, "rb") as file:
                return os.pread(file.fileno(), min(PIECE_BYTES, size - offset), offset)
        except OSError:
            return b""


def _digest(path: str, size: int) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        for offset in range(0, size, PIECE_BYTES):
            digest.update(file.read(min(PIECE_BYTES, size - offset)))
    return digest.hexdigest()


def fetch_answers(root: str, fetch: Fetch) -> list[tuple[str, str, bool]]:
    """On an agent: the harness's answers, which pass by the cache and so never reach a disk."""
    (answers,) = Inbox().receive(fetch([(_ANSWERS + root, 0)])[0])
    return list(answers)
