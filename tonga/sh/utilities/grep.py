"""grep, for patterns that are literal text with at most an anchor at each end."""

import os

from .arguments import Options, parse
from .files import read_inputs
from .interface import Done, Surroundings, require

_BASIC_SPECIALS = frozenset("\\.[*^$")
_EXTENDED_SPECIALS = _BASIC_SPECIALS | frozenset("+?(){}|")
# grep -q stops reading after the buffer that holds a match, and no version's is smaller.
_FIRST_BUFFER = 32 * 1024
# Beyond this many, going through lines one by one is slower than starting grep.
MAX_LINES = 500

Line = tuple[int, bytes]


def grep(args: list[str], around: Surroundings) -> Done:
    options, operands = parse(args, "EFchinqsvx", valued="e")
    require(("e" in options or operands) and not ("E" in options and "F" in options))
    require(around.getenv("GREP_OPTIONS") is None)
    needles = [_needle(pattern, options) for pattern in options.get("e") or [operands.pop(0)]]
    # Among several inputs stdin gets a translated name, and -q may never reach it.
    require(len(operands) <= 1 or "-" not in operands)
    operands = operands or ["-"]
    contents, used = read_inputs(operands, around)
    require(used < _FIRST_BUFFER)
    _require_plain_text(contents, needles, options, around)
    if "q" in options and "v" not in options:
        found = any(needle in _framed(data, options) for data in contents for needle in needles)
        return Done(0 if found else 1, b"", used)
    require(sum(data.count(b"\n") for data in contents) <= MAX_LINES)
    selections = [_select(data, needles, options) for data in contents]
    output = b"" if "q" in options else _report(operands, selections, options)
    return Done(0 if any(selections) else 1, output, used)


def _needle(pattern: str, options: Options) -> bytes:
    """The bytes to seek in a line that has a newline on both sides, which stand for anchors."""
    require(pattern and "\n" not in pattern)
    at_start = at_end = "x" in options
    if "F" not in options:
        if pattern.startswith("^"):
            at_start, pattern = True, pattern[1:]
        if pattern.endswith("$") and not pattern.endswith("\\$"):
            at_end, pattern = True, pattern[:-1]
        pattern = _unescape(pattern, _EXTENDED_SPECIALS if "E" in options else _BASIC_SPECIALS)
    # With a pattern that every line matches, grep may not read its input at all.
    require(pattern or (at_start and at_end))
    needle = b"\n" * at_start + os.fsencode(pattern) + b"\n" * at_end
    return needle.lower() if "i" in options else needle


def _unescape(pattern: str, specials: frozenset[str]) -> str:
    if specials.isdisjoint(pattern):
        return pattern
    literal = []
    characters = iter(pattern)
    for character in characters:
        if character == "\\":
            character = next(characters, "")
            require(character in specials)
        else:
            require(character not in specials)
        literal.append(character)
    return "".join(literal)


def _require_plain_text(
    contents: list[bytes], needles: list[bytes], options: Options, around: Surroundings
) -> None:
    """Decline unless comparing bytes gives the answer that the locale's characters would."""
    locale = around.getenv("LC_ALL") or around.getenv("LC_CTYPE") or around.getenv("LANG") or "C"
    language, _, encoding = locale.partition(".")
    # Even ASCII letters pair up differently in Turkish.
    require("i" not in options or language in ("C", "POSIX") or language.startswith("en_"))
    for data in contents + needles:
        require(b"\0" not in data)
        if not data.isascii():
            require("i" not in options)
            require(locale in ("C", "POSIX") or encoding.lower() in ("utf-8", "utf8"))
            data.decode()  # Text that isn't valid makes a file binary.


def _framed(data: bytes, options: Options) -> bytes:
    """The text to search, with a newline on both sides of every line."""
    text = b"\n%b\n" % data.removesuffix(b"\n") if data else b""
    return text.lower() if "i" in options else text


def _select(data: bytes, needles: list[bytes], options: Options) -> list[Line]:
    text = _framed(data, options)
    numbers: set[int] = set()
    for needle in needles:
        numbers.update(_matching_numbers(text, needle))
    lines = data.removesuffix(b"\n").split(b"\n") if data else []
    if "v" in options:
        return [line for line in enumerate(lines, 1) if line[0] not in numbers]
    return [(number, lines[number - 1]) for number in sorted(numbers)]


def _matching_numbers(text: bytes, needle: bytes) -> list[int]:
    numbers = []
    number = searched = 0
    while (found := text.find(needle, searched)) >= 0:
        number += text.count(b"\n", searched, found + 1)
        numbers.append(number)
        searched = text.index(b"\n", found + 1)
    return numbers


def _report(operands: list[str], selections: list[list[Line]], options: Options) -> bytes:
    named = len(operands) > 1 and "h" not in options
    output = []
    for operand, lines in zip(operands, selections, strict=True):
        prefix = os.fsencode(operand) + b":" if named else b""
        if "c" in options:
            output.append(b"%b%d\n" % (prefix, len(lines)))
        elif "n" in options:
            output += [b"%b%d:%b\n" % (prefix, number, line) for number, line in lines]
        else:
            output += [prefix + line + b"\n" for _, line in lines]
    return b"".join(output)
