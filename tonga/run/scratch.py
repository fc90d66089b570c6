"""Gives each attempt an empty folder of its own."""

import os
import re
import zlib

from tonga.model import WORK_FOLDER
from tonga.trees import empty_folder, remove_tree

_AWKWARD = re.compile(r"[^A-Za-z0-9_.-]|^[.-]")
_LONGEST_NAME = 60
_LONG_AGO = 987_654_321


class Scratch:
    """One worker's folders. Renaming an emptied one is much cheaper than making a new one."""

    def __init__(self, results_folder: str, prefix: str) -> None:
        self._prefix = prefix
        self._parent = f"{results_folder}/{WORK_FOLDER}"
        self.same_vm_name = f"{self._parent}/{prefix}same-vm-{os.urandom(4).hex()}"
        self.attachments = f"{self._parent}/{prefix}attachments-{os.urandom(4).hex()}"
        """Serves test after test, for as long as they leave it empty."""
        self._attachments_as_made: tuple[int, ...] = ()
        self._spare = ""
        self._as_made: tuple[int, ...] = ()

    def name_for(self, test_name: str, attempt: int) -> str:
        # Flat, since one test's name can be a prefix of another's. The checksum keeps apart
        # the names that look alike here.
        readable = _AWKWARD.sub("_", test_name[-_LONGEST_NAME:])
        base = f"{self._parent}/{self._prefix}{readable}-{zlib.crc32(os.fsencode(test_name)):08x}"
        path = base if attempt == 1 else f"{base}.{attempt}"
        while path != self._spare and os.access(path, os.F_OK):
            attempt += 1
            path = f"{base}.{attempt}"
        return path

    def take(self, path: str) -> str:
        spare, self._spare = self._spare, ""
        if not (spare and _renamed(spare, path)):
            os.makedirs(path)
            self._as_made = _identity(path)
        if not self._attachments_as_made:
            os.makedirs(self.attachments, exist_ok=True)
            # Any change to its entries then shows in its time, however soon it comes.
            os.utime(self.attachments, (_LONG_AGO, _LONG_AGO))
            self._attachments_as_made = _identity_and_time(self.attachments)
        return path

    def attachments_are_untouched(self) -> bool:
        try:
            return _identity_and_time(self.attachments) == self._attachments_as_made
        except OSError:
            return False

    def clear_attachments(self) -> None:
        remove_tree(self.attachments)
        self._attachments_as_made = ()

    def keep(self, path: str, name: str) -> str:
        """Leave a folder for people to look at, under that name. Returns where it is."""
        return name if path == name or _renamed(path, name) else path

    def take_exclusively(self, name: str) -> str:
        """For a name that several processes may want at once."""
        import tempfile

        os.makedirs(self._parent, exist_ok=True)
        return tempfile.mkdtemp(
            prefix=self._prefix + _AWKWARD.sub("_", name) + "-", dir=self._parent
        )

    def give_back(self, path: str) -> None:
        try:
            if _identity(path) == self._as_made:
                empty_folder(path)
                self._spare = path
                return
        except (OSError, RecursionError):
            pass
        remove_tree(path)

    def close(self) -> None:
        self.clear_attachments()
        if self._spare:
            remove_tree(self._spare)


def _renamed(old: str, new: str) -> bool:
    try:
        os.rename(old, new)
    except OSError:
        return False
    return True


def _identity(path: str) -> tuple[int, ...]:
    status = os.lstat(path)
    return status.st_ino, status.st_mode, status.st_uid, status.st_gid, status.st_blocks


def _identity_and_time(path: str) -> tuple[int, ...]:
    status = os.lstat(path)
    return status.st_ino, status.st_mode, status.st_uid, status.st_mtime_ns
