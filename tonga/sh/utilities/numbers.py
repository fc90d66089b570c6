"""expr and seq, on integers."""

from collections.abc import Callable

from .arguments import MAX_OPERANDS, integer
from .interface import Done, Surroundings, require

MAX_SEQUENCE = 2000


def _divide(left: int, right: int) -> int:
    """Division as in C, which rounds towards zero."""
    require(right)
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


# From the tightest binding to the loosest.
_OPERATORS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"*": int.__mul__, "/": _divide, "%": lambda left, right: left - _divide(left, right) * right},
    {"+": int.__add__, "-": int.__sub__},
    {
        "<": int.__lt__,
        "<=": int.__le__,
        "=": int.__eq__,
        "==": int.__eq__,
        "!=": int.__ne__,
        ">=": int.__ge__,
        ">": int.__gt__,
    },
)


def expr(args: list[str], around: Surroundings) -> Done:
    require(len(args) % 2 and len(args) <= MAX_OPERANDS)
    values = [integer(arg) for arg in args[::2]]
    symbols = args[1::2]
    for operators in _OPERATORS:
        _apply(operators, symbols, values)
    require(not symbols)
    return Done(0 if values[0] else 1, b"%d\n" % values[0], 0)


def _apply(
    operators: dict[str, Callable[[int, int], int]], symbols: list[str], values: list[int]
) -> None:
    """Replace each use of these operators by its result, from left to right."""
    at = 0
    while at < len(symbols):
        if symbols[at] in operators:
            values[at] = operators[symbols.pop(at)](values[at], values.pop(at + 1))
            require(abs(values[at]) < 1 << 63)  # Some builds overflow here.
        else:
            at += 1


def seq(args: list[str], around: Surroundings) -> Done:
    require(1 <= len(args) <= 3)
    *leading, last = map(integer, args)
    first, step = (*leading, 1, 1)[:2]
    # Where seq counts in floating point, a double must hold each value exactly.
    require(step and max(abs(first), abs(step), abs(last)) < 1 << 52)
    values = range(first, last + (1 if step > 0 else -1), step)
    require(len(values) <= MAX_SEQUENCE)
    return Done(0, b"%d\n" * len(values) % tuple(values), 0)
