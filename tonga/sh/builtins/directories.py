"""`cd` and `pwd`."""

import os

from tonga.sh.builtins.arguments import split_options
from tonga.sh.execute.subshells import prepare_to_change_directory
from tonga.sh.state import Builtin, State


def _is_physical(options: dict[str, str]) -> bool:
    return [letter for letter in options if letter != "e"][-1:] == ["P"]


def _search_cdpath(sh: State, target: str) -> tuple[str, bool]:
    """The folder meant, and whether it is so far from what was written that `cd` prints it."""
    if target.partition("/")[0] not in ("", ".", ".."):
        for folder in sh.variables.values.get("CDPATH", "").split(":"):
            path = os.path.join(folder, target)
            if os.path.isdir(path):
                return path, bool(folder)
    return target, False


def _cd(sh: State, args: list[str]) -> int:
    options, operands = split_options(sh, "cd", args, "LPe")
    variables = sh.variables
    written = operands[0] if operands else variables.values.get("HOME", "")
    goes_back = written == "-"
    if goes_back:
        written = variables.values.get("OLDPWD", "")
    target, prints = _search_cdpath(sh, written or ".")
    old = sh.directory
    is_logical = not _is_physical(options) and (old or target.startswith("/"))
    if is_logical:
        target = os.path.normpath(os.path.join(old, target))
    try:
        prepare_to_change_directory(sh)
        os.chdir(target)
        sh.directory = target if is_logical else os.getcwd()
    except OSError as error:
        raise sh.error(f"cd: can't cd to {written}: {error.strerror}") from None
    if not all(folder.startswith("/") for folder in variables.values.get("PATH", "").split(":")):
        variables.program_paths.clear()
    for name, value in (("OLDPWD", old), ("PWD", sh.directory)):
        variables.set(name, value)
        variables.export(name)
    if prints or goes_back:
        sh.print(f"{sh.directory}\n")
    return 0


def _pwd(sh: State, args: list[str]) -> int:
    options = split_options(sh, "pwd", args, "LP")[0]
    sh.print(f"{(not _is_physical(options) and sh.directory) or os.getcwd()}\n")
    return 0


BUILTINS: dict[str, Builtin] = {"cd": _cd, "pwd": _pwd}
