"""`set` and `shift`."""

from collections.abc import Callable

from tonga.sh.builtins.arguments import count
from tonga.sh.errors import ShellExit
from tonga.sh.options import LETTERS, NAMES
from tonga.sh.state import Builtin, State
from tonga.sh.syntax.escapes import single_quote
from tonga.sh.variables import FIRST_OPTION


def apply_options(
    sh: State, args: list[str], other_letter: Callable[[str], bool] = lambda letter: False
) -> list[str] | None:
    """Apply the leading options. Returns the operands, or None if there is not even a `--`."""
    args = list(args)
    while args and args[0].startswith(("-", "+")):
        word = args.pop(0)
        if word == "--":
            return args
        if word == "-":
            sh.options.xtrace = sh.options.verbose = False
            break
        on = word[0] == "-"
        for letter in word[1:]:
            if letter == "o":
                _named_option(sh, args.pop(0) if args else None, on)
            elif letter in LETTERS:
                sh.set_option(LETTERS[letter], on)
            elif not other_letter(letter):
                raise sh.error(f"illegal option {word if letter == '-' else word[0] + letter}")
    return args or None


def _named_option(sh: State, name: str | None, on: bool) -> None:
    if name in NAMES:
        sh.set_option(name, on)
    elif name is not None:
        raise sh.error(f"illegal option -o {name}")
    elif on:
        states = (f"{each:16}{'on' if getattr(sh.options, each) else 'off'}\n" for each in NAMES)
        sh.print("Current option settings\n" + "".join(states))
    else:
        sh.print("".join(f"set {'+-'[getattr(sh.options, each)]}o {each}\n" for each in NAMES))


def _set(sh: State, args: list[str]) -> int:
    if not args:
        values = sorted(sh.variables.values.items())
        sh.print("".join(f"{name}={single_quote(value)}\n" for name, value in values))
        return 0
    operands = args[1:] if args[0] == "--" else apply_options(sh, args)
    if operands is not None:
        sh.args, sh.variables.option_cursor = operands, FIRST_OPTION
    if sh.options.noexec:
        raise ShellExit(0)
    return 0


def _shift(sh: State, args: list[str]) -> int:
    number = count(sh, "shift", args[0]) if args else 1
    if number > len(sh.args):
        raise sh.error("shift: can't shift that many")
    sh.args, sh.variables.option_cursor = sh.args[number:], FIRST_OPTION
    return 0


BUILTINS: dict[str, Builtin] = {"set": _set, "shift": _shift}
