"""Looking at and reading the small, ordinary files that shortcuts accept."""

import os
import stat

from .interface import Declined, Surroundings, require

# Keeps the work on one input well under the price of starting a program.
MAX_BYTES = 64 * 1024
_MAX_LINKS = 8


def look_up(path: str, *, follow: bool = True, links: int = 0) -> os.stat_result | None:
    """Like stat or lstat, with None for a missing file, but declines the kernel's file systems.

    It goes step by step because stat would pass silently through /proc/self/fd, where /dev/stdin
    and /dev/fd lead, and the shell's descriptors are not the ones that a program would be given.
    """
    require(path and links <= _MAX_LINKS)
    end = path.find("/", 1)
    while end > 0:
        if _look_at_step(path[:end], True, links) is None:
            return None
        end = path.find("/", end + 1)
    return _look_at_step(path, follow, links)


def _look_at_step(path: str, follow: bool, links: int) -> os.stat_result | None:
    try:
        st = os.lstat(path)
    except FileNotFoundError:
        return None
    is_link = stat.S_ISLNK(st.st_mode)
    # A file system with no device and no blocks makes up its contents for each reader.
    if os.major(st.st_dev) == 0:
        require(os.statvfs(folder_of(path) if is_link else path).f_blocks)
    if is_link and follow:
        return look_up(os.path.join(os.path.dirname(path), os.readlink(path)), links=links + 1)
    return st


def existing(path: str, *, follow: bool = True) -> os.stat_result:
    st = look_up(path, follow=follow)
    if st is None:
        raise Declined
    return st


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1] or "."


def is_folder(st: os.stat_result | None) -> bool:
    return st is not None and stat.S_ISDIR(st.st_mode)


def may(path: str, access: int) -> bool:
    return os.access(path, access, effective_ids=True)


def read_file(path: str, st: os.stat_result) -> bytes:
    require(stat.S_ISREG(st.st_mode) and st.st_size <= MAX_BYTES)
    fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        # The extra byte shows up a file that is not the size it claims, or is growing.
        data = os.read(fd, st.st_size + 1)
    finally:
        os.close(fd)
    require(len(data) == st.st_size)
    return data


def read_input(operand: str, around: Surroundings) -> bytes:
    """The contents of a file operand, or of stdin for `-`."""
    if operand != "-":
        st = existing(operand)
        require(not around.is_output(st))
        return read_file(operand, st)
    data = around.peek_stdin()
    if data is None or len(data) > MAX_BYTES:
        raise Declined
    return data


def read_inputs(operands: list[str], around: Surroundings) -> tuple[list[bytes], int]:
    """The contents of each operand, and how much of them came from stdin."""
    require(operands.count("-") <= 1)
    contents = []
    total = 0
    for operand in operands:
        require(total <= MAX_BYTES)
        contents.append(read_input(operand, around))
        total += len(contents[-1])
    return contents, len(contents[operands.index("-")]) if "-" in operands else 0
