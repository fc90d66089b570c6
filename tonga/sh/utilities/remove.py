"""rm. A removal can't be undone, so all of them are listed and checked before the first."""

import os
import stat

from .arguments import Options, parse
from .files import existing, folder_of, look_up, may
from .interface import SUCCESS, Done, Surroundings, require

MAX_ENTRIES = 64

# Paths with their lstat results, each folder before its contents.
Plan = list[tuple[str, os.stat_result]]


def rm(args: list[str], around: Surroundings) -> Done:
    options, operands = parse(args, "frR")
    require(operands)
    plans: list[Plan] = []
    for operand in operands:
        plans.append(_plan(operand, options, MAX_ENTRIES - sum(map(len, plans))))
    if len(plans) > 1:
        _require_independent(operands, plans)
    for finished, plan in enumerate(plans):
        try:
            _carry_out(plan)
        except OSError:
            if "f" not in options:
                _leave_stand_ins(plans[:finished])
            raise
    return SUCCESS


def _plan(operand: str, options: Options, room: int) -> Plan:
    path = operand.rstrip("/")
    require(path.rpartition("/")[2] not in ("", ".", ".."))
    st = look_up(path, follow=False)
    if st is None:
        require("f" in options)
        return []
    require(("r" in options or "R" in options) if stat.S_ISDIR(st.st_mode) else path == operand)
    _require_removable(folder_of(path), existing(folder_of(path)), [(path, st)], options)
    plan = [(path, st)]
    for path, st in plan:  # The list grows as folders are read.
        if stat.S_ISDIR(st.st_mode):
            contents = _contents(path, room - len(plan))
            _require_removable(path, st, contents, options)
            plan += contents
    return plan


def _contents(folder: str, room: int) -> Plan:
    contents: Plan = []
    with os.scandir(folder) as entries:
        for entry in entries:
            require(len(contents) < room)
            contents.append((entry.path, entry.stat(follow_symlinks=False)))
    return contents


def _require_removable(
    folder: str, folder_st: os.stat_result, entries: Plan, options: Options
) -> None:
    require(may(folder, os.W_OK | os.X_OK))
    for path, st in entries:
        require(not stat.S_ISDIR(st.st_mode) or st.st_dev == folder_st.st_dev)  # A mount point.
        require(not folder_st.st_mode & stat.S_ISVTX or st.st_uid == os.geteuid())
        # At a terminal, rm asks before it removes a read-only file.
        require("f" in options or stat.S_ISLNK(st.st_mode) or may(path, os.W_OK))


def _require_independent(operands: list[str], plans: list[Plan]) -> None:
    """Decline if removing one operand might change what another names."""
    found = [st for plan in plans for _, st in plan]
    require(len({(st.st_dev, st.st_ino) for st in found}) == len(found))
    if any("/" in operand for operand in operands):
        require(not any(stat.S_ISLNK(st.st_mode) for st in found))
        require(not any(".." in operand.split("/") for operand in operands))


def _carry_out(plan: Plan) -> None:
    for path, st in reversed(plan):
        if stat.S_ISDIR(st.st_mode):
            os.rmdir(path)
        else:
            os.unlink(path)


def _leave_stand_ins(finished: list[Plan]) -> None:
    """Give the real rm something to remove in place of each operand that is already gone.

    This is for what the checks can't foresee, such as an append-only file. The real rm then
    reports that failure alone, and ends with the same files as if it had run from the start.
    """
    for (path, st), *_ in finished:
        if stat.S_ISDIR(st.st_mode):
            os.mkdir(path)
        else:
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
        os.chmod(path, stat.S_IRWXU)
