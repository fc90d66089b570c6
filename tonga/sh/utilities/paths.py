"""basename and dirname."""

import os

from .arguments import parse
from .interface import Done, Surroundings, require


def basename(args: list[str], around: Surroundings) -> Done:
    # Its options end at the first operand, so a suffix may start with a dash.
    operands = args[1:] if args[:1] == ["--"] else args
    require(len(operands) in (1, 2) and (operands is not args or not args[0].startswith("-")))
    path = os.fsencode(operands[0])
    name = path.rstrip(b"/").rpartition(b"/")[2]
    if len(operands) == 2:
        name = name.removesuffix(os.fsencode(operands[1])) or name
    return Done(0, (name or path[:1]) + b"\n", 0)


def dirname(args: list[str], around: Surroundings) -> Done:
    operands = parse(args)[1]
    require(len(operands) == 1)
    path = operands[0]
    folder = path.rstrip("/").rpartition("/")[0].rstrip("/")
    return Done(0, os.fsencode(folder or ("/" if path.startswith("/") else ".")) + b"\n", 0)
