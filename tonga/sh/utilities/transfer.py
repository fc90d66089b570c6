"""cp and mv, of one source."""

import os
import stat

from .arguments import parse
from .files import existing, is_folder, look_up, may, read_file
from .interface import SUCCESS, Done, Surroundings, require


def cp(args: list[str], around: Surroundings) -> Done:
    source, target, old = _source_and_target(parse(args, "f")[1])
    st = existing(source)
    data = read_file(source, st)
    # cp keeps a sparse file's holes, and has its own rules for the set-ID and sticky bits.
    require(st.st_blocks * 512 >= st.st_size or b"\0" not in data)
    require(not st.st_mode & (stat.S_ISUID | stat.S_ISGID | stat.S_ISVTX))
    if old is None:
        _write_new(target, data, stat.S_IMODE(st.st_mode))
    else:
        require(_is_another_file(old, st))
        # Should the disk fill up, the real cp starts by emptying the file as well.
        _write_and_close(os.open(target, os.O_WRONLY | os.O_TRUNC), data)
    return SUCCESS


def _write_new(path: str, data: bytes, mode: int) -> None:
    fd = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        _write_and_close(fd, data)
    except Exception:
        os.unlink(path)
        raise


def _write_and_close(fd: int, data: bytes) -> None:
    try:
        require(os.write(fd, data) == len(data))
    finally:
        os.close(fd)


def mv(args: list[str], around: Surroundings) -> Done:
    options, operands = parse(args, "f")
    source, target, old = _source_and_target(operands)
    st = existing(source, follow=False)
    if old is not None:
        require(stat.S_ISREG(st.st_mode) and _is_another_file(old, st))
        # At a terminal, mv asks before it replaces a read-only file.
        require("f" in options or may(target, os.W_OK))
    os.rename(source, target)
    return SUCCESS


def _source_and_target(operands: list[str]) -> tuple[str, str, os.stat_result | None]:
    """The source, the path that it is to have, and what is there now."""
    require(len(operands) == 2)
    source, target = operands
    name = source.rpartition("/")[2]
    require(name not in ("", ".", ".."))
    if is_folder(look_up(target)):
        target = f"{target}/{name}"
    require(not target.endswith("/"))
    return source, target, look_up(target, follow=False)


def _is_another_file(old: os.stat_result, source: os.stat_result) -> bool:
    return stat.S_ISREG(old.st_mode) and not os.path.samestat(old, source)
