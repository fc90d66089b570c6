"""Reading a builtin's options and numbers."""

from tonga.sh.expand.arithmetic import LARGEST, SMALLEST
from tonga.sh.state import State
from tonga.sh.syntax.nodes import is_name

_LARGEST_COUNT = 2**31 - 1


def split_options(
    sh: State, command: str, args: list[str], letters: str
) -> tuple[dict[str, str], list[str]]:
    """The options, last given last, and the operands. `letters` is as for `getopts`."""
    options: dict[str, str] = {}
    while args and args[0].startswith("-") and args[0] != "-":
        word, args = args[0], args[1:]
        if word == "--":
            break
        for index, letter in enumerate(word[1:], 2):
            if letter == ":" or letter not in letters:
                raise sh.error(f"{command}: illegal option -{letter}")
            options.pop(letter, None)
            options[letter] = ""
            if letter + ":" in letters:
                if not word[index:] and not args:
                    raise sh.error(f"{command}: no argument for option -{letter}")
                options[letter], *args = [word[index:], *args] if word[index:] else args
                break
    return options, args


def integer(sh: State, command: str, text: str) -> int:
    """A decimal integer, which may have a sign and blanks around it."""
    if text.isascii() and "_" not in text:
        try:
            value = int(text)
        except ValueError:
            pass
        else:
            if SMALLEST <= value <= LARGEST:
                return value
    raise sh.error(f"{command}: illegal number: {text}")


def count(sh: State, command: str, text: str, least: int = 0) -> int:
    value = integer(sh, command, text)
    if not least <= value <= _LARGEST_COUNT:
        raise sh.error(f"{command}: illegal number: {text}")
    return value


def variable_name(sh: State, command: str, text: str) -> str:
    if text not in sh.variables.plain and not is_name(text):
        raise sh.error(f"{command}: {text}: bad variable name")
    return text
