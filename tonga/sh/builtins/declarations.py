"""`export`, `readonly`, `local` and `unset`."""

from collections.abc import Callable

from tonga.sh.builtins.arguments import split_options, variable_name
from tonga.sh.options import NAMES
from tonga.sh.state import Builtin, State
from tonga.sh.syntax.escapes import single_quote
from tonga.sh.variables import LOCAL_OPTIONS


def _declare(
    sh: State, command: str, args: list[str], marked: set[str], mark: Callable[[str], None]
) -> int:
    options, operands = split_options(sh, command, args, "p")
    values = sh.variables.values
    if options or not operands:
        for name in sorted(marked):
            value = f"={single_quote(values[name])}" if name in values else ""
            sh.print(f"{command} {name}{value}\n")
        return 0
    for operand in operands:
        name, equals, value = operand.partition("=")
        variable_name(sh, command, name)
        if equals:
            sh.variables.set(name, value)
        mark(name)
    return 0


def _export(sh: State, args: list[str]) -> int:
    return _declare(sh, "export", args, sh.variables.exported, sh.variables.export)


def _readonly(sh: State, args: list[str]) -> int:
    return _declare(sh, "readonly", args, sh.variables.readonly, sh.variables.make_readonly)


def _local(sh: State, args: list[str]) -> int:
    variables = sh.variables
    if variables.locals is None:
        raise sh.error("local: not in a function")
    for arg in args:
        if arg == LOCAL_OPTIONS:
            enabled = " ".join(name for name in NAMES if getattr(sh.options, name))
            variables.locals.setdefault(arg, (enabled, False, False))
            continue
        name, equals, value = arg.partition("=")
        variables.remember(variable_name(sh, "local", name), variables.locals)
        if equals:
            variables.set(name, value)
    return 0


def _unset(sh: State, args: list[str]) -> int:
    options, names = split_options(sh, "unset", args, "fv")
    for name in names:
        if list(options)[-1:] == ["f"]:
            sh.functions.pop(name, None)
        else:
            sh.variables.unset(variable_name(sh, "unset", name))
    return 0


BUILTINS: dict[str, Builtin] = {
    "export": _export,
    "readonly": _readonly,
    "local": _local,
    "unset": _unset,
}
