"""Gives each attempt empty folders of its own, and keeps a failed attempt's."""

import os
import re
import time
import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

from tonga.model import KEPT_BESIDE, WORK_FOLDER
from tonga.run.system import extended_attributes
from tonga.suite.plan import Plan
from tonga.trees import empty_folder, move_tree, remove_tree

_AWKWARD = re.compile(r"[^A-Za-z0-9_.-]|^[.-]")
_LONGEST_NAME = 60
_PROBES = 8
_SECOND = 10**9
_FINE_TICK = _SECOND // 20
_COARSE_TICK = 2 * _SECOND
"""Within one tick of a file system's clock, a second change may leave a folder's time the same."""


class Folders(NamedTuple):
    """One attempt's. It has none where a path is empty."""

    work: str
    kept: str
    """Where `work` goes, in the results, if the attempt fails. Its logs are named after this."""
    temporary: str = ""
    home: str = ""
    attachments: str = ""


class _Folder:
    """Serves test after test while it can be made as new, which is much cheaper than a new one."""

    def __init__(self, names: Iterator[str], mode: int | None = None) -> None:
        self.path = ""
        self._names = names
        self._mode = mode

    def take(self) -> str:
        if not self.path:
            path = next(self._names)
            os.makedirs(path)
            if self._mode:
                os.chmod(path, self._mode)
            self.path, self._fd = path, os.open(path, os.O_RDONLY)
            self._as_made, self._when_checked = self._attributes(os.lstat(path)), (0, 0)
        return self.path

    def take_renamed(self) -> str:
        """Scripts name databases and containers after $WORKDIR, so no two may see the same."""
        if self.path:
            try:
                os.rename(self.path, path := next(self._names))
                self.path = path
                if self._has_exact_times:
                    status = os.fstat(self._fd)
                    self._when_checked = status.st_ctime_ns, status.st_ino
            except OSError:
                self.remove()
        return self.take()

    @cached_property
    def _has_exact_times(self) -> bool:
        """Whether every change moves a folder's time, however soon it comes, as in Linux 6.13."""
        times = []
        for _ in range(_PROBES):
            os.utime(self._fd)
            times.append(os.fstat(self._fd).st_ctime_ns)
        # A coarse clock either stands still between two changes, or moves a millisecond or more.
        return 0 < min(later - earlier for earlier, later in pairwise(times)) < _SECOND // 2000

    def _attributes(self, status: os.stat_result) -> tuple[object, ...]:
        # The fields are mode, inode and device, then owner and group.
        return status[:3], status[4:6], status.st_blocks, extended_attributes(self._fd)

    def is_untouched(self) -> bool:
        try:
            status = os.lstat(self.path)
            changed = status.st_ctime_ns
            if (changed, status.st_ino) == self._when_checked:
                return True
            if self._attributes(status) != self._as_made or os.listdir(self._fd):
                return False
        except OSError:
            return False
        if time.time_ns() - changed > (_FINE_TICK if changed % _SECOND else _COARSE_TICK):
            self._when_checked = changed, status.st_ino
        return True

    def clear(self) -> list[str]:
        """Returns a sentence for everything that had to stay."""
        try:
            is_the_same = os.path.samestat(os.lstat(self.path), os.fstat(self._fd))
            if is_the_same and not empty_folder(self.path) and self.is_untouched():
                return []
        except OSError:
            pass
        return self.remove()

    def move_to(self, destination: str) -> list[str]:
        return move_tree(self._give_up(), destination)

    def remove(self) -> list[str]:
        return remove_tree(self._give_up()) if self.path else []

    def _give_up(self) -> str:
        os.close(self._fd)
        path, self.path = self.path, ""
        return path


class Scratch:
    """The folders of one worker, or of one fixture's keeper."""

    def __init__(self, plan: Plan) -> None:
        self._kept = f"{plan.folder}/{WORK_FOLDER}/{plan.machine.prefix}"
        stem = f"{plan.work_area}/{os.urandom(4).hex()}"
        self._renamed = self._work = _Folder(f"{stem}-{n}" for n in count(1))
        self._in_place = _Folder(f"{stem}-vm{n}" for n in count(1))
        # As /tmp is, for a test that changes to another user.
        self._temporary = _Folder((f"{stem}-tmp{n}" for n in count(1)), 0o1777)
        self._home = _Folder((f"{stem}-home{n}" for n in count(1)), 0o700)
        self.attachments = _Folder(f"{stem}-attachments{n}" for n in count(1))

    def take(self, test_name: str, attempt: int, in_place: bool) -> Folders:
        """A JVM can't change its folder, so the tests that share one work `in_place`."""
        self._work = self._in_place if in_place else self._renamed
        work = self._work.take() if in_place else self._work.take_renamed()
        others = self._temporary.take(), self._home.take(), self.attachments.take()
        return Folders(work, self._kept_name(test_name, attempt), *others)

    def take_for_fixture(self, name: str) -> Folders:
        kept = self._kept_name(f"fixture-{name}", os.getpid())
        # A server's folder may hold its password, or a display's cookie.
        os.chmod(self._work.take(), 0o700)
        return Folders(self._work.path, kept, self._temporary.take())

    def _kept_name(self, test_name: str, attempt: int) -> str:
        # Flat, since one test's name can be a prefix of another's. The checksum keeps apart
        # the names that look alike here.
        readable = _AWKWARD.sub("_", test_name[-_LONGEST_NAME:])
        checksum = zlib.crc32(test_name.encode(errors="surrogateescape"))
        base = f"{self._kept}{readable}-{checksum:08x}"
        return base if attempt == 1 else f"{base}.{attempt}"

    def clear(self) -> list[str]:
        """Make ready for the next test. Returns a sentence for everything that had to stay."""
        left = []
        for folder in (self._work, self._temporary, self._home):
            if not folder.is_untouched():
                left += folder.clear()
        return left

    def keep(self, kept: str) -> list[str]:
        """As `clear`, but what the attempt made goes into the results, for people to look at."""
        left = self._work.move_to(kept)
        for folder, suffix in zip((self._temporary, self._home), KEPT_BESIDE, strict=True):
            if folder.path and not folder.is_untouched():
                left += folder.move_to(kept + suffix)
        return left

    def close(self) -> None:
        """What can't be removed is reported with the rest of the work area."""
        for folder in (
            self._renamed,
            self._in_place,
            self._temporary,
            self._home,
            self.attachments,
        ):
            folder.remove()
