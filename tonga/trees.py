"""Removes and moves folders that tests have had their way with, and replaces files in one step.

Nothing here follows a link or enters a mount, since the user's own files may lie behind either.
Each function returns a sentence for everything that it had to leave.
"""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

MOST_COPIED = 2**30
"""Bytes of one folder that a move to another file system takes along."""
_OPEN_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def remove_tree(path: str) -> list[str]:
    """Remove whatever is at `path`."""
    try:
        if _removed(path, None):
            return []
        if left := empty_folder(path):
            return left
        os.rmdir(path)
    except OSError as problem:
        return [_left(path, problem)]
    return []


def empty_folder(path: str) -> list[str]:
    """Remove a folder's contents, at any depth. The folder itself must not be a mount point."""
    left: list[str] = []
    fd = _enter(path, None)
    # One descriptor serves every level, so neither the limit on open files nor that on a path's
    # length bounds the depth.
    levels = [(path, os.fstat(fd), os.listdir(fd))]
    try:
        while levels[1:] or levels[0][2]:
            if not levels[-1][2]:
                fd = _leave(fd, levels.pop()[0], levels[-1][1])
                continue
            name = levels[-1][2].pop()
            try:
                if not _removed(name, fd):
                    outer, fd = fd, _enter(name, fd)
                    os.close(outer)
                    levels.append((name, os.fstat(fd), os.listdir(fd)))
            except OSError as problem:
                left.append(_left("/".join([*(level[0] for level in levels), name]), problem))
    finally:
        os.close(fd)
    return left


def _removed(name: str, parent: int | None) -> bool:
    """Remove one entry. False means that it is a folder to empty first, and no mount point.

    A bind mount has the same device number as its surroundings, so only rmdir tells it apart:
    that refuses a mount point as busy before it looks whether the folder is empty.
    """
    try:
        is_folder = stat.S_ISDIR(os.lstat(name, dir_fd=parent).st_mode)
        (os.rmdir if is_folder else os.unlink)(name, dir_fd=parent)
    except OSError as problem:
        if problem.errno in (errno.ENOTEMPTY, errno.EEXIST):
            return False
        if problem.errno not in (errno.ENOENT, errno.ENOTDIR):
            raise
    return True


def _enter(name: str, parent: int | None) -> int:
    _allow_owner(name, parent)
    return os.open(name, _OPEN_FOLDER, dir_fd=parent)


def _leave(fd: int, name: str, expected_parent: os.stat_result) -> int:
    """Go up from an emptied folder and remove it, unless something had to stay in it."""
    parent = os.open("..", _OPEN_FOLDER, dir_fd=fd)
    if not os.path.samestat(os.fstat(parent), expected_parent):
        os.close(parent)
        raise OSError(errno.ESTALE, "a folder in it was moved during its removal")
    os.close(fd)
    with suppress(OSError):
        os.rmdir(name, dir_fd=parent)
    return parent


def _allow_owner(name: str, parent: int | None = None) -> None:
    """Only for folders: a file may be a hard link to one of the user's."""
    with suppress(OSError):
        mode = os.lstat(name, dir_fd=parent).st_mode
        if stat.S_ISDIR(mode) and ~mode & stat.S_IRWXU:
            os.chmod(name, mode | stat.S_IRWXU, dir_fd=parent)


def _left(path: str, problem: OSError) -> str:
    cause = "something is mounted there" if problem.errno == errno.EBUSY else problem.strerror
    return f"{path} was left in place: {cause}"


def move_tree(source: str, destination: str) -> list[str]:
    """Move a folder, also to another file system. A mount in it stays where it is."""
    mounts = _mounts_within(source)
    if source in mounts or os.path.islink(source) or not os.path.isdir(source):
        return remove_tree(source)
    remove_tree(destination)
    os.makedirs(os.path.dirname(destination), exist_ok=True)
    _allow_owner(source)
    if not mounts:
        with suppress(OSError):
            os.rename(source, destination)
            return []
    return _copy(source, destination, mounts) + remove_tree(source)


def _mounts_within(folder: str) -> set[str]:
    try:
        with open("/proc/self/mountinfo", "rb") as file:
            escaped = [line.split(b" ")[4] for line in file]
    except OSError:
        return {parent for parent, _, _ in os.walk(folder) if os.path.ismount(parent)}
    points = (re.sub(rb"\\([0-7]{3})", lambda m: bytes([int(m[1], 8)]), each) for each in escaped)
    return {path for path in map(os.fsdecode, points) if f"{path}/".startswith(f"{folder}/")}


def _copy(source: str, destination: str, mounts: set[str]) -> list[str]:
    import shutil

    room, lost = MOST_COPIED, []

    def is_wanted(path: str) -> bool:
        nonlocal room
        if path in mounts:
            return False
        _allow_owner(path)
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode):
            return stat.S_ISDIR(status.st_mode) or stat.S_ISLNK(status.st_mode)
        if status.st_size > room:
            lost.append(f"{path} was not kept: it is over the limit of {MOST_COPIED >> 30} GiB")
            return False
        room -= status.st_size
        return True

    def unwanted(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if not is_wanted(f"{folder}/{name}")]

    try:
        shutil.copytree(source, destination, symlinks=True, ignore=unwanted)
    except shutil.Error as problems:
        lost += [f"{path} was not kept: {cause}" for path, _, cause in problems.args[0]]
    except (OSError, RecursionError) as problem:
        lost.append(f"not all of {source} was kept: {problem}")
    return lost


@contextmanager
def replacing(path: str, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A new file that takes the path once it is whole. A reader sees all of it or none."""
    partial = f"{path}.{os.urandom(6).hex()}"
    try:
        with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
        os.replace(partial, path)
    except BaseException:
        remove_tree(partial)
        raise
