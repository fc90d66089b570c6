"""Looking up a parameter: a variable, a positional parameter or a special one."""

from collections.abc import Callable

from tonga.sh.blame import outside_library
from tonga.sh.state import State

Lookup = Callable[[], str | None]
Text = Callable[[], str]


def line_number(sh: State) -> str:
    return str(outside_library(sh.place, [], sh.calls)[1].line)


def joined_arguments(sh: State, args: list[str]) -> str:
    return sh.variables.values.get("IFS", " ")[:1].join(args)


_SPECIAL: dict[str, Callable[[State], str | None]] = {
    "?": lambda sh: str(sh.status),
    "#": lambda sh: str(len(sh.args)),
    "$": lambda sh: str(sh.pid),
    "!": lambda sh: None if sh.jobs.last_pid is None else str(sh.jobs.last_pid),
    "-": lambda sh: sh.options.letters(),
    "*": lambda sh: joined_arguments(sh, sh.args),
    "@": lambda sh: joined_arguments(sh, sh.args),
    "LINENO": lambda sh: sh.variables.values.get("LINENO") or line_number(sh),
}


def compile_lookup(sh: State, name: str) -> Lookup:
    """The parameter's value, or None if it is not set."""
    if name in _SPECIAL:
        special = _SPECIAL[name]
        return lambda: special(sh)
    if name.isdigit():
        index = _index(name)
        if index < 0:
            return lambda: sh.zero
        return lambda: sh.args[index] if index < len(sh.args) else None
    values = sh.variables.values
    return lambda: values.get(name)


def compile_value(sh: State, name: str) -> Text:
    """The parameter's value. One that is not set is empty, or an error under `set -u`."""
    values = sh.variables.values

    def variable() -> str:
        return values[name] if name in values else _missing(sh, name)

    if name not in _SPECIAL and not name.isdigit():
        return variable
    if name.isdigit() and (index := _index(name)) >= 0:
        return lambda: sh.args[index] if index < len(sh.args) else _missing(sh, name)
    if name == "#":
        return lambda: str(len(sh.args))
    lookup = compile_lookup(sh, name)
    return lambda: _missing(sh, name) if (value := lookup()) is None else value


def _index(digits: str) -> int:
    return int(digits.lstrip("0")[:18] or "0") - 1


def _missing(sh: State, name: str) -> str:
    if sh.options.nounset:
        raise sh.error(f"{name}: parameter not set")
    return ""
