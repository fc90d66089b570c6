"""mkdir and touch."""

import os
import stat

from .arguments import parse
from .files import folder_of, is_folder, look_up, may
from .interface import SUCCESS, Done, Surroundings, require


def mkdir(args: list[str], around: Surroundings) -> Done:
    options, operands = parse(args, "p")
    require(operands)
    made: list[str] = []
    try:
        for path in operands:
            _make_folder(path, "p" in options, made)
    except Exception:
        # Left in place, they would be errors to the real mkdir.
        for path in reversed(made):
            os.rmdir(path)
        raise
    return SUCCESS


def _make_folder(path: str, with_parents: bool, made: list[str]) -> None:
    path = path.rstrip("/")
    if is_folder(look_up(path)) and with_parents:
        return
    parent = path.rpartition("/")[0].rstrip("/")
    if with_parents and parent and look_up(parent) is None:
        # mkdir -p overrides a umask that would shut it out of the parents it makes.
        require(not _umask() & stat.S_IRWXU)
        _make_folder(parent, True, made)
    os.mkdir(path)
    made.append(path)


def _umask() -> int:
    mask = os.umask(0o777)
    os.umask(mask)
    return mask


def touch(args: list[str], around: Surroundings) -> Done:
    operands = parse(args)[1]
    require(operands and all(map(_can_touch, operands)))
    # Should one fail all the same, the real touch repeats the earlier ones to the same effect.
    for path in operands:
        fd = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NONBLOCK, 0o666)
        try:
            os.utime(fd)
        finally:
            os.close(fd)
    return SUCCESS


def _can_touch(path: str) -> bool:
    if path == "-":  # To touch, this is stdout.
        return False
    st = look_up(path, follow=False)
    if st is None:
        # A file made read-only by the umask can't be opened again, were it named twice.
        return may(folder_of(path), os.W_OK | os.X_OK) and not _umask() & stat.S_IWUSR
    return stat.S_ISREG(st.st_mode) and may(path, os.W_OK)
