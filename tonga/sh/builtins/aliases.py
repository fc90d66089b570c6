"""`alias` and `unalias`."""

from tonga.sh.builtins.arguments import split_options
from tonga.sh.state import Builtin, State
from tonga.sh.syntax.escapes import single_quote


def _alias(sh: State, args: list[str]) -> int:
    status = 0
    for arg in (args[1:] if args[:1] == ["--"] else args) or sorted(sh.aliases):
        name, equals, value = arg.partition("=")
        if equals and name:
            sh.aliases[name] = value
        elif arg in sh.aliases:
            sh.print(f"{arg}={single_quote(sh.aliases[arg])}\n")
        else:
            sh.complain(f"alias: {arg}: not found")
            status = 1
    return status


def _unalias(sh: State, args: list[str]) -> int:
    options, names = split_options(sh, "unalias", args, "a")
    if options:
        sh.aliases.clear()
        return 0
    status = 0
    for name in names:
        if sh.aliases.pop(name, None) is None:
            sh.complain(f"unalias: {name}: not found")
            status = 1
    return status


BUILTINS: dict[str, Builtin] = {"alias": _alias, "unalias": _unalias}
