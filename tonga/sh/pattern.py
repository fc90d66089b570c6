"""Shell patterns. In a pattern's text, a backslash makes the next character literal.

As in dash, `?` and a bracket expression each match one byte.
"""

import os
import re
from collections.abc import Callable
from functools import lru_cache

Matcher = Callable[[str], object]
Trimmer = Callable[[str], str]

_ESCAPES = {ord(char): "\\" + char for char in "\\*?[]!^-:"}
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class _OneOf(str):
    """A regular expression for one character, among the literal characters of a pattern."""


_Run = list[str]
"""What stands between two stars: it matches text of its own length."""


def escape(text: str) -> str:
    """A pattern that matches only `text`."""
    return text.translate(_ESCAPES)


@lru_cache(maxsize=512)
def literal_text(pattern: str) -> str | None:
    """The only text that `pattern` matches, or None if it has wildcards."""
    texts = _texts(_parse(pattern))
    return texts[0] if texts and len(texts) == 1 else None


@lru_cache(maxsize=512)
def matcher(pattern: str) -> Matcher:
    """A function whose result is true if all of its argument matches."""
    # Compiling a regular expression costs as much as a thousand matches, so the usual shapes
    # of pattern use string methods.
    match _ascii_texts(pattern):
        case [whole]:
            return whole.__eq__
        case [prefix, ""]:
            return lambda text: text.startswith(prefix)
        case ["", suffix]:
            return lambda text: text.endswith(suffix)
        case ["", middle, ""]:
            return lambda text: middle in text
    fullmatch = re.compile(_expression(_parse(_as_bytes(pattern)), ".*"), re.DOTALL).fullmatch
    return lambda text: fullmatch(text if text.isascii() else _as_bytes(text))


@lru_cache(maxsize=512)
def trimmer(pattern: str, operator: str) -> Trimmer:
    """The function that `${text OPERATOR pattern}` applies, for `#`, `##`, `%` and `%%`."""
    match operator, _ascii_texts(pattern):
        case "#" | "##", [prefix]:
            return lambda text: text.removeprefix(prefix)
        case "%" | "%%", [suffix]:
            return lambda text: text.removesuffix(suffix)
        case "#", ["", mark] if mark:
            return lambda text: text.split(mark, 1)[-1]
        case "##", ["", mark] if mark:
            return lambda text: text.rpartition(mark)[2]
        case "%", [mark, ""] if mark:
            return lambda text: text.rsplit(mark, 1)[0]
        case "%%", [mark, ""] if mark:
            return lambda text: text.partition(mark)[0]
    return _general_trimmer(_parse(_as_bytes(pattern)), operator)


def _general_trimmer(runs: list[_Run], operator: str) -> Trimmer:
    # A suffix is the prefix of the reversed text.
    step = -1 if operator.startswith("%") else 1
    runs = [run[::step] for run in runs[::step]]
    match = re.compile(_expression(runs, ".*" if len(operator) == 2 else ".*?"), re.DOTALL).match

    def trim(text: str) -> str:
        if text.isascii():
            found = match(text[::step])
            return text[::step][found.end() :][::step] if found else text
        data = _as_bytes(text)[::step]
        found = match(data)
        return os.fsdecode(data[found.end() :][::step].encode("latin-1")) if found else text

    return trim


def _as_bytes(text: str) -> str:
    return os.fsencode(text).decode("latin-1")


def _ascii_texts(pattern: str) -> list[str] | None:
    """Other text must be compared as bytes: a character may have been put together from them."""
    return _texts(_parse(pattern)) if pattern.isascii() else None


def _texts(runs: list[_Run]) -> list[str] | None:
    if any(type(item) is _OneOf for run in runs for item in run):
        return None
    return ["".join(run) for run in runs]


def _expression(runs: list[_Run], last_star: str) -> str:
    first, *rest = ("".join(c if type(c) is _OneOf else re.escape(c) for c in run) for run in runs)
    if not rest:
        return first
    # The earliest match of an inner run is always good enough. Committing to it keeps
    # `*a*a*a*b` from backtracking.
    return first + "".join(f"(?>.*?{run})" for run in rest[:-1]) + last_star + rest[-1]


def _parse(pattern: str) -> list[_Run]:
    runs: list[_Run] = [[]]
    index = 0
    while index < len(pattern):
        char = pattern[index]
        if char == "*":
            runs.append([])
            index += 1
        elif char == "?":
            runs[-1].append(_OneOf("."))
            index += 1
        else:
            bracket = _bracket(pattern, index + 1) if char == "[" else None
            item, index = bracket or _character(pattern, index)
            runs[-1].append(item)
    return runs


def _character(pattern: str, index: int) -> tuple[str, int]:
    if pattern[index] == "\\" and index + 1 < len(pattern):
        index += 1
    return pattern[index], index + 1


def _bracket(pattern: str, index: int) -> tuple[str, int] | None:
    """The bracket expression whose members start at `index`, and its end, if it is closed."""
    negated = pattern.startswith("!", index)
    first = index = index + negated
    members = ""
    while index < len(pattern):
        if pattern[index] == "]" and index > first:
            if not members:
                return _OneOf("." if negated else "(?!)"), index + 1
            return _OneOf(f"[{'^' * negated}{members}]"), index + 1
        member, index = _member(pattern, index)
        members += member
    return None


def _member(pattern: str, index: int) -> tuple[str, int]:
    if pattern.startswith("[:", index):
        name, closer, _ = pattern[index + 2 :].partition(":]")
        if closer and name in _CLASSES:
            return _CLASSES[name], index + len(name) + 4
    low, index = _element(pattern, index)
    if not pattern.startswith("-", index) or pattern[index + 1 : index + 2] in ("]", ""):
        return re.escape(low), index
    high, index = _element(pattern, index + 1)
    return (f"{re.escape(low)}-{re.escape(high)}" if low <= high else ""), index


def _element(pattern: str, index: int) -> tuple[str, int]:
    """A character in brackets. `[.c.]` and `[=c=]` are just `c`, as in the POSIX locale."""
    if (pattern[index : index + 2], pattern[index + 3 : index + 5]) in (("[.", ".]"), ("[=", "=]")):
        return pattern[index + 2], index + 5
    return _character(pattern, index)
