"""cat, head, tail and wc: passing on or counting an input."""

import os

from .arguments import integer, parse
from .files import read_input, read_inputs
from .interface import Done, Surroundings, require

# What other bytes do to a word depends on the locale and the version.
_PLAIN_TEXT = bytes(range(0x20, 0x7F)) + b"\t\n\v\f\r"


def cat(args: list[str], around: Surroundings) -> Done:
    contents, used = read_inputs(parse(args)[1] or ["-"], around)
    return Done(0, b"".join(contents), used)


def head(args: list[str], around: Surroundings) -> Done:
    unit, amount, operand = _parse_portion(args)
    count = integer(amount)
    require(count >= 0)
    data = read_input(operand, around)
    end = min(count, len(data)) if unit == "c" else _after_lines(data, count)
    return Done(0, data[:end], end if operand == "-" else 0)


def tail(args: list[str], around: Surroundings) -> Done:
    unit, amount, operand = _parse_portion(args)
    count = integer(amount.removeprefix("+"))
    # Asked for nothing, tail doesn't read. An operand such as +2 is an obsolete option.
    require(count > 0 and not operand.startswith("+"))
    data = read_input(operand, around)
    if amount.startswith("+"):
        require(unit == "n")
        start = _after_lines(data, count - 1)
    else:
        start = -count if unit == "c" else _before_last_lines(data, count)
    return Done(0, data[start:], len(data) if operand == "-" else 0)


def _parse_portion(args: list[str]) -> tuple[str, str, str]:
    """The unit (`n` or `c`), the amount and the one operand of head or tail."""
    if args and args[0].startswith("-") and args[0][1:].isdigit():
        # tail accepts -N only in the simplest commands.
        require(len(args) == 1 or (len(args) == 2 and not args[1].startswith("-")))
        args = ["-n", args[0][1:], *args[1:]]
    options, operands = parse(args, valued="nc")
    require(len(options) <= 1 and len(operands) <= 1)
    unit, amounts = options.popitem() if options else ("n", ["10"])
    require(len(amounts) == 1)
    return unit, amounts[0], operands[0] if operands else "-"


def _after_lines(data: bytes, count: int) -> int:
    parts = data.split(b"\n", count)
    return len(data) - len(parts[-1]) if len(parts) > count else len(data)


def _before_last_lines(data: bytes, count: int) -> int:
    parts = data.removesuffix(b"\n").rsplit(b"\n", count)
    return len(parts[0]) + 1 if len(parts) > count else 0


def wc(args: list[str], around: Surroundings) -> Done:
    options, operands = parse(args, "lcw")
    # One count of one input is the only form that isn't padded to a width.
    require(len(options) == 1 and len(operands) <= 1)
    operand = operands[0] if operands else "-"
    # Versions differ on whether -c advances a seekable stdin, and on quoting odd names.
    require(operand.isprintable() and not ("c" in options and operand == "-"))
    data = read_input(operand, around)
    if "w" in options:
        require(not data.translate(None, _PLAIN_TEXT))
        count = len(data.split())
    else:
        count = data.count(b"\n") if "l" in options else len(data)
    line = f"{count} {operand}\n" if operands else f"{count}\n"
    return Done(0, os.fsencode(line), len(data) if operand == "-" else 0)
