"""cmp and diff, where they print nothing: their reports depend on the locale."""

from .arguments import parse
from .files import read_inputs
from .interface import Done, Surroundings, require


def cmp(args: list[str], around: Surroundings) -> Done:
    options, operands = parse(args, "s")
    equal, used = _compare(operands, around)
    # How much of stdin is read before a difference stops it depends on the kind of input.
    require(equal or ("s" in options and "-" not in operands))
    return Done(0 if equal else 1, b"", used)


def diff(args: list[str], around: Surroundings) -> Done:
    equal, used = _compare(parse(args, "abBiNqruw")[1], around)
    require(equal)
    return Done(0, b"", used)


def _compare(operands: list[str], around: Surroundings) -> tuple[bool, int]:
    require(len(operands) == 2)
    (first, second), used = read_inputs(operands, around)
    return first == second, used
