"""`umask`, `ulimit` and `times`."""

import os
import re
import resource

from tonga.sh import builtins
from tonga.sh.builtins.arguments import integer, split_options
from tonga.sh.state import Builtin, State

_WHO = {"u": 0o700, "g": 0o070, "o": 0o007, "a": 0o777}
_PERMISSIONS = {"r": 0o444, "w": 0o222, "x": 0o111, "s": 0}
_SHIFTS = {"u": 6, "g": 3, "o": 0}
_CLAUSE = r"([ugoa]*)((?:[-+=][rwxXsugo]*)+)"

_LIMITS = {
    letter: (title, getattr(resource, name), unit)
    for letter, title, name, unit in (
        ("t", "time(seconds)", "RLIMIT_CPU", 1),
        ("f", "file(blocks)", "RLIMIT_FSIZE", 512),
        ("d", "data(kbytes)", "RLIMIT_DATA", 1024),
        ("s", "stack(kbytes)", "RLIMIT_STACK", 1024),
        ("c", "coredump(blocks)", "RLIMIT_CORE", 512),
        ("m", "memory(kbytes)", "RLIMIT_RSS", 1024),
        ("l", "locked memory(kbytes)", "RLIMIT_MEMLOCK", 1024),
        ("p", "process", "RLIMIT_NPROC", 1),
        ("n", "nofiles", "RLIMIT_NOFILE", 1),
        ("v", "vmemory(kbytes)", "RLIMIT_AS", 1024),
    )
    if hasattr(resource, name)
}


def _umask(sh: State, args: list[str]) -> int:
    options, operands = split_options(sh, "umask", args, "S")
    mask = os.umask(0)
    os.umask(mask)
    if operands:
        is_octal = re.fullmatch("[0-7]+", operands[0])
        os.umask((int(operands[0], 8) if is_octal else ~_permitted(sh, operands[0], ~mask)) & 0o777)
    elif options:
        sh.print(",".join(f"{who}={_letters(~mask & _WHO[who])}" for who in "ugo") + "\n")
    else:
        sh.print(f"{mask:04o}\n")
    return 0


def _letters(bits: int) -> str:
    return "".join(letter for letter, bit in _PERMISSIONS.items() if bits & bit)


def _permitted(sh: State, mode: str, before: int) -> int:
    """The permissions `before`, changed by a symbolic mode."""
    permitted = before
    for clause in mode.removesuffix(",").split(",") if mode else ():
        found = re.fullmatch(_CLAUSE, clause)
        if not found:
            raise sh.error(f"umask: illegal mode: {mode}")
        who = _union([_WHO[letter] for letter in found[1] or "a"])
        for operator, letters in re.findall("([-+=])([^-+=]*)", found[2]):
            bits = who & _union([_bits(letter, before) for letter in letters])
            if operator == "=":
                permitted &= ~who
            permitted = permitted & ~bits if operator == "-" else permitted | bits
    return permitted


def _bits(letter: str, permitted: int) -> int:
    if letter in _SHIFTS:
        return (permitted >> _SHIFTS[letter] & 0o7) * 0o111
    if letter == "X":
        return 0o111 if permitted & 0o111 else 0
    return _PERMISSIONS[letter]


def _union(masks: list[int]) -> int:
    return sum(1 << bit for bit in range(9) if any(mask >> bit & 1 for mask in masks))


def _ulimit(sh: State, args: list[str]) -> int:
    options, operands = split_options(sh, "ulimit", args, "HSa" + "".join(_LIMITS))
    if len(operands) > ("a" not in options):
        raise sh.error("ulimit: too many arguments")
    letter = ["f", *(letter for letter in options if letter in _LIMITS)][-1]
    which = ["", *(letter for letter in options if letter in "HS")][-1]
    if operands:
        _set_limit(sh, letter, which, operands[0])
    elif "a" in options:
        sh.print("".join(f"{_LIMITS[each][0]:20} {_limit(each, which)}\n" for each in _LIMITS))
    else:
        sh.print(f"{_limit(letter, which)}\n")
    return 0


def _limit(letter: str, which: str) -> str:
    _, kind, unit = _LIMITS[letter]
    value = resource.getrlimit(kind)[which == "H"]
    return "unlimited" if value == resource.RLIM_INFINITY else str(value % 2**64 // unit)


def _set_limit(sh: State, letter: str, which: str, text: str) -> None:
    _, kind, unit = _LIMITS[letter]
    if text != "unlimited" and not text.isdigit():
        raise sh.error(f"ulimit: bad number: {text}")
    value = resource.RLIM_INFINITY if text == "unlimited" else integer(sh, "ulimit", text) * unit
    soft, hard = resource.getrlimit(kind)
    # Under a low limit on descriptors or memory, a later import could fail.
    builtins.load_all()
    try:
        resource.setrlimit(kind, (soft if which == "H" else value, hard if which == "S" else value))
    except (OSError, ValueError, OverflowError) as error:
        raise sh.error(f"ulimit: error setting limit ({error})") from None
    # A shortcut would meet the limit in the shell's process rather than in its own.
    sh.real_tools = True


def _times(sh: State, args: list[str]) -> int:
    shown = [f"{int(seconds // 60)}m{seconds % 60:f}s" for seconds in os.times()[:4]]
    sh.print("{} {}\n{} {}\n".format(*shown))
    return 0


BUILTINS: dict[str, Builtin] = {"umask": _umask, "ulimit": _ulimit, "times": _times}
