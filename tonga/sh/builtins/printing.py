"""`echo` and `printf`."""

import os
import re
from functools import lru_cache

from tonga.sh.builtins.arguments import split_options
from tonga.sh.expand.arithmetic import LARGEST, SMALLEST, is_plain_number, parse_integer
from tonga.sh.state import Builtin, State
from tonga.sh.syntax import escapes

_DIRECTIVE = re.compile(
    r"%(?:([1-9][0-9]{0,8})\$)?([-+ #0]*)(\*|[0-9]*)(?:\.(\*|[0-9]*))?(.?)", re.DOTALL
)
_INTEGER = r"\s*[-+]?(?:0[xX][0-9a-fA-F]+|0[0-7]*|[0-9]+)"
_FLOAT = (
    r"(?i)\s*[-+]?(?:0x[0-9a-f]+\.?[0-9a-f]*(?:p[-+]?[0-9]+)?"
    r"|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf(?:inity)?|nan)"
)
_STOP = r"(?s)((?>(?:[^\\]|\\[^c])*))\\c"
_WIDEST = 2**31 - 1

_Directive = tuple[int, str, str, str | None, str]
"""The argument's number or 0, flags, width, precision and conversion."""


def _expand_escapes(text: str) -> tuple[str, bool]:
    """The text as `echo` and `%b` show it, and whether `\\c` ended all output."""
    stop = re.match(_STOP, text) if "\\c" in text else None
    return escapes.unescape(stop[1] if stop else text, escapes.ECHO), stop is not None


def _echo(sh: State, args: list[str]) -> int:
    text = " ".join(args[1:]) if args and args[0] == "-n" else " ".join(args) + "\n"
    sh.print(_expand_escapes(text)[0] if "\\" in text else text)
    return 0


@lru_cache(maxsize=128)
def _parse_format(text: str) -> list[bytes | _Directive]:
    items: list[bytes | _Directive] = []
    start = 0
    for found in _DIRECTIVE.finditer(text):
        items.append(os.fsencode(escapes.unescape(text[start : found.start()], escapes.FORMAT)))
        directive = (int(found[1] or 0), found[2], found[3], found[4], found[5])
        items.append(b"%" if found[0] == "%%" else directive)
        start = found.end()
    items.append(os.fsencode(escapes.unescape(text[start:], escapes.FORMAT)))
    return [item for item in items if item]


class _Printf:
    def __init__(self, sh: State, args: list[str]) -> None:
        self._sh = sh
        self._args = args
        self._first = self._cursor = 0
        """Where this round of the format started in the arguments, and where it is."""
        self._stopped = False
        self.output: list[bytes] = []
        self.status = 0

    def format(self, items: list[bytes | _Directive]) -> None:
        """Use the format as often as the arguments need."""
        while True:
            furthest = self._first
            for item in items:
                self.output.append(item if isinstance(item, bytes) else self._convert(*item))
                furthest = max(furthest, self._cursor)
                if self._stopped:
                    return
            if furthest == self._first or furthest >= len(self._args):
                return
            self._first = self._cursor = furthest

    def _next(self) -> str:
        self._cursor += 1
        return self._args[self._cursor - 1] if self._cursor <= len(self._args) else ""

    def _size(self, text: str) -> int:
        size = self._integer(signed=True) if text == "*" else int(text[:20] or "0")
        if abs(size) > _WIDEST:
            raise self._sh.error(f"printf: {size}: field is too wide")
        return size

    def _convert(
        self, number: int, flags: str, width_text: str, precision_text: str | None, kind: str
    ) -> bytes:
        if number:
            self._cursor = self._first + number - 1
        width = self._size(width_text) if width_text else 0
        precision = -1 if precision_text is None else self._size(precision_text)
        if width < 0:
            flags, width = flags + "-", -width
        if kind in ("s", "b", "c"):
            data = self._string(kind, precision)
        elif kind in ("d", "i", "u", "o", "x", "X"):
            data = self._whole_number(flags, width, precision, kind).encode()
        elif kind and kind in "eEfFgGaA":
            data = self._real_number(flags, width, precision, kind).encode()
        else:
            problem = f"%{kind}: invalid directive" if kind else "missing format character"
            raise self._sh.error(f"printf: {problem}")
        return data.ljust(width) if "-" in flags else data.rjust(width)

    def _string(self, kind: str, precision: int) -> bytes:
        text = self._next()
        if kind == "b":
            text, self._stopped = _expand_escapes(text)
        data = os.fsencode(text)
        if kind == "c":
            return data[:1] or b"\0"
        return data if precision < 0 else data[:precision]

    def _whole_number(self, flags: str, width: int, precision: int, kind: str) -> str:
        signed = kind in "di"
        value = self._integer(signed)
        digits = format(abs(value), kind if kind in "oxX" else "d")
        digits = "" if value == precision == 0 else digits.zfill(precision)
        prefix = ""
        if signed:
            prefix = "-" if value < 0 else "+" if "+" in flags else " " if " " in flags else ""
        elif "#" in flags and kind == "o" and not digits.startswith("0"):
            prefix = "0"
        elif "#" in flags and kind in "xX" and value:
            prefix = "0" + kind
        if "0" in flags and "-" not in flags and precision < 0:
            digits = digits.zfill(width - len(prefix))
        return prefix + digits

    def _real_number(self, flags: str, width: int, precision: int, kind: str) -> str:
        text = self._numeral(self._next(), _FLOAT)
        try:
            value = float.fromhex(text) if "x" in text.lower() else float(text)
        except OverflowError:
            value = float("-inf" if text.startswith("-") else "inf")
        if value - value:  # Infinity and NaN are never padded with zeros.
            flags = flags.replace("0", "")
        if kind in "aA":
            shown = re.sub(r"\.?0*p", "p", value.hex())
            return shown.upper() if kind == "A" else shown
        return f"%{flags}{width or ''}.{6 if precision < 0 else precision}{kind}" % value

    def _integer(self, signed: bool) -> int:
        text = self._next()
        value = parse_integer(text) if text.isdigit() else None
        if value is None:
            value = parse_integer(self._numeral(text, _INTEGER)[:99]) or 0
        low, high = (SMALLEST, LARGEST) if signed else (1 - 2**64, 2**64 - 1)
        if not low <= value <= high:
            self._warn(text, "numerical result out of range")
            value = low if signed and value < 0 else high
        return value if signed else value % 2**64

    def _numeral(self, text: str, pattern: str) -> str:
        """As much of `text` as is a number. A quote stands for the code of the byte after it."""
        if text[:1] in ("'", '"', ""):
            return str((os.fsencode(text[1:2]) or b"\0")[0])
        found = re.match(pattern, text, re.ASCII)
        if not found:
            self._warn(text, "expected numeric value")
            return "0"
        if found.end() < len(text):
            self._warn(text, "not completely converted")
        return found[0].strip()

    def _warn(self, text: str, problem: str) -> None:
        self._sh.complain(f"printf: {text}: {problem}")
        self.status = 1


@lru_cache(maxsize=128)
def _plain_format(text: str) -> tuple[str, int, list[int]] | None:
    """A format with only `%s` and `%d` as Python's: its text, size, and where the numbers are."""
    template, kinds = "", ""
    for item in _parse_format(text):
        if isinstance(item, bytes):
            template += os.fsdecode(item).replace("%", "%%")
        elif item in ((0, "", "", None, "s"), (0, "", "", None, "d")):
            template, kinds = template + "%s", kinds + item[4]
        else:
            return None
    return template, len(kinds), [index for index, kind in enumerate(kinds, 1) if kind == "d"]


def _printf(sh: State, args: list[str]) -> int:
    if not args or args[0].startswith("-"):
        args = split_options(sh, "printf", args, "")[1]
    if not args:
        raise sh.error("printf: usage: printf format [arg ...]")
    plain = _plain_format(args[0])
    if plain and plain[1] == len(args) - 1:
        for index in plain[2]:
            if not is_plain_number(args[index]):
                break
        else:
            sh.print(plain[0] % tuple(args[1:]))
            return 0
    printf = _Printf(sh, args[1:])
    try:
        printf.format(_parse_format(args[0]))
    finally:
        sh.print(os.fsdecode(b"".join(printf.output)))
    return printf.status


BUILTINS: dict[str, Builtin] = {"echo": _echo, "printf": _printf}
