"""Reading options and numbers as the GNU programs do, for the forms that leave no doubt."""

from .interface import Declined, require

MAX_OPERANDS = 64

# For each option given, its values in order; a flag has none.
Options = dict[str, list[str]]


def parse(args: list[str], flags: str = "", valued: str = "") -> tuple[Options, list[str]]:
    """Split short options, wherever they stand, from operands. Any other option is declined."""
    options: Options = {}
    operands: list[str] = []
    rest = args[::-1]
    while rest:
        arg = rest.pop()
        if arg == "--":
            operands += reversed(rest)
            break
        if arg.startswith("-") and arg != "-":
            _parse_cluster(arg[1:], rest, flags, valued, options)
        else:
            operands.append(arg)
    require(len(operands) <= MAX_OPERANDS)
    return options, operands


def _parse_cluster(cluster: str, rest: list[str], flags: str, valued: str, into: Options) -> None:
    for end, letter in enumerate(cluster, 1):
        if letter in valued:
            require(cluster[end:] or rest)
            into.setdefault(letter, []).append(cluster[end:] or rest.pop())
            return
        if letter not in flags:
            raise Declined
        into[letter] = []


def integer(text: str) -> int:
    """A 64-bit number in its one plain spelling: the programs disagree on `010`, `+1` and `-0`."""
    require(len(text) <= 18)
    value = int(text)
    require(str(value) == text)
    return value
