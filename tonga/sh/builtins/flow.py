"""Builtins that decide what runs next."""

import os

from tonga.sh.builtins.arguments import count
from tonga.sh.environment import files_on_path
from tonga.sh.errors import LoopJump, Return, ShellExit
from tonga.sh.execute import programs
from tonga.sh.state import Builtin, State


def _jump(name: str) -> Builtin:
    def jump(sh: State, args: list[str]) -> int:
        levels = count(sh, name, args[0], least=1) if args else 1
        if sh.loops:
            raise LoopJump(min(levels, sh.loops), name == "continue")
        return 0

    return jump


def _given_status(sh: State, name: str, args: list[str]) -> int:
    status = count(sh, name, args[0])
    if status:
        sh.blame(status, [name, *args])
    return status


def _return(sh: State, args: list[str]) -> int:
    raise Return(_given_status(sh, "return", args) if args else sh.status)


def _exit(sh: State, args: list[str]) -> int:
    if args:
        raise ShellExit(_given_status(sh, "exit", args) & 0xFF)
    before_trap = None if sh.inline else sh.traps.status_before
    raise ShellExit((sh.status if before_trap is None else before_trap) & 0xFF)


def _eval(sh: State, args: list[str]) -> int:
    return sh.evaluate(" ".join(args))


def _dot(sh: State, args: list[str]) -> int:
    if args[:1] == ["--"]:
        args = args[1:]
    if not args:
        return 0
    name = args[0]
    on_path = files_on_path(sh.variables.values.get("PATH", ""), name, os.R_OK)
    path = name if "/" in name else next(on_path, None)
    if path is None:
        raise sh.error(f".: {name}: not found")
    return sh.run_file_here(path)


def _exec(sh: State, args: list[str]) -> int:
    if args[:1] == ["--"]:
        args = args[1:]
    if not args:
        return 0
    if not sh.allow_exec and not sh.forked:
        raise sh.error(f"exec: {args[0]}: a program cannot replace this shell; run it without exec")
    try:
        raise programs.replace_process(sh, programs.require_program(sh, args[0]), args)
    except programs.CannotRun as error:
        sh.blame(error.status, ["exec", *args])
        raise ShellExit(error.status) from None


BUILTINS: dict[str, Builtin] = {
    ":": lambda sh, args: 0,
    "true": lambda sh, args: 0,
    "false": lambda sh, args: 1,
    "break": _jump("break"),
    "continue": _jump("continue"),
    "return": _return,
    "exit": _exit,
    "eval": _eval,
    ".": _dot,
    "exec": _exec,
}
