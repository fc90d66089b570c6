"""cmp and diff, where they print nothing: their reports depend on the locale."""

from .arguments import parse
from .files import read_input
from .interface import SUCCESS, Done, Surroundings, require


def cmp(args: list[str], around: Surroundings) -> Done:
    options, operands = parse(args, "s")
    if _are_equal(operands, around):
        return SUCCESS
    require("s" in options)
    return Done(1, b"", 0)


def diff(args: list[str], around: Surroundings) -> Done:
    require(_are_equal(parse(args, "abBiNqruw")[1], around))
    return SUCCESS


def _are_equal(operands: list[str], around: Surroundings) -> bool:
    # Neither program reads stdin if it is the other operand's file, which can't be seen from here.
    require(len(operands) == 2 and "-" not in operands)
    return read_input(operands[0], around) == read_input(operands[1], around)
