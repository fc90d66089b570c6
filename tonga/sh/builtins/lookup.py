"""`command`, `type` and `hash`."""

import os

from tonga.sh.builtins.arguments import split_options
from tonga.sh.environment import files_on_path
from tonga.sh.execute import dispatch, programs
from tonga.sh.names import RESERVED_WORDS, SPECIAL_BUILTINS
from tonga.sh.state import Builtin, Function, State
from tonga.sh.syntax.escapes import single_quote


def _find(sh: State, name: str, on_default_path: bool) -> str | None:
    if "/" in name:
        return name if os.access(name, os.X_OK) and not os.path.isdir(name) else None
    if on_default_path:
        return next(files_on_path(programs.DEFAULT_PATH, name, os.X_OK), None)
    return programs.find_program(sh, name)


def _describe(sh: State, name: str, on_default_path: bool) -> tuple[str, str] | None:
    """What `command -v` prints, and what `type` says the name is."""
    if name in RESERVED_WORDS:
        return name, "a shell keyword"
    if name in sh.aliases:
        value = sh.aliases[name]
        return f"alias {name}={single_quote(value)}", f"an alias for {value}"
    target = dispatch.resolve(sh, name)
    if isinstance(target, Function):
        return name, "a shell function"
    if target is not None:
        return name, "a special shell builtin" if name in SPECIAL_BUILTINS else "a shell builtin"
    path = _find(sh, name, on_default_path)
    return None if path is None else (path, path)


def _show(sh: State, name: str, verbose: bool, on_default_path: bool = False) -> int:
    found = _describe(sh, name, on_default_path)
    if found is not None:
        sh.print(f"{name} is {found[1]}\n" if verbose else f"{found[0]}\n")
        return 0
    if verbose:
        sh.print(f"{name}: not found\n")
    return programs.NOT_FOUND


def _type(sh: State, args: list[str]) -> int:
    names = args[1:] if args[:1] == ["--"] else args
    return max([_show(sh, name, verbose=True) for name in names], default=0)


def _command(sh: State, args: list[str]) -> int:
    options, argv = split_options(sh, "command", args, "pvV")
    if not argv:
        return 0
    name = argv[0]
    if "v" in options or "V" in options:
        return _show(sh, name, "V" in options, "p" in options)
    if name in sh.builtins:
        return dispatch.call_builtin(sh, sh.builtins[name], argv)
    if "p" not in options or "/" in name:
        return dispatch.call_program(sh, argv)
    path = _find(sh, name, on_default_path=True)
    if path is None:
        raise sh.error(f"{name}: not found", programs.NOT_FOUND)
    return dispatch.call_program(sh, argv, path)


def _hash(sh: State, args: list[str]) -> int:
    options, names = split_options(sh, "hash", args, "r")
    known = sh.variables.program_paths
    if options:
        known.clear()
    elif not names:
        sh.print("".join(f"{path}\n" for path in known.values()))
    status = 0
    for name in names:
        known.pop(name, None)
        if dispatch.resolve(sh, name) is None and programs.find_program(sh, name) is None:
            sh.complain(f"hash: {name}: not found")
            status = 1
    return status


BUILTINS: dict[str, Builtin] = {"command": _command, "type": _type, "hash": _hash}
