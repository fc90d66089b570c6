"""Splits a testlist line into words, quoted as in the shell.

The shell's own parser isn't used, since loading it takes longer than reading most lists.
"""

import re
from collections.abc import Iterator

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
LITERAL = r"""(?>(?:[^\s'"\\$`|&;<>()~]++|'[^']*+'|"[^"\\$`]*+")*)"""
"""Matches a value with nothing to expand.

Groups here are atomic, not possessive: before Python 3.11.5 a possessive group can match wrongly.
"""

_BLANKS = re.compile(r"\s*")
_TOKEN = re.compile(r"""\\.|\$[({']|[^\s'"\\$`|&;<>(){}]+|.""", re.S)
_QUOTED = {"'": re.compile(r"[^']*'"), "$'": re.compile(r"(?>(?:[^'\\]|\\.)*)'")}
_CLOSERS = {'"': '"', "`": "`", "$(": ")", "${": "}", "(": ")"}
_PIECE = re.compile(r"""'([^']*)'|"((?>(?:[^"\\]|\\.)*))"|\\(.)|([^'"\\]+)""", re.S)
_ESCAPE_IN_QUOTES = re.compile(r"""\\([$`"\\])""")
_LITERAL_ASSIGNMENT = re.compile(rf"""\s*({NAME})=(?:'([^']*)'|({LITERAL}))(?!\S)""")


class LineError(Exception):
    """What is wrong with one line."""


def split_words(line: str) -> tuple[list[str], bool]:
    """The words, with their quotes, and whether a comment follows them."""
    words: list[str] = []
    at = 0
    while True:
        at = _match_end(_BLANKS, line, at)
        if at == len(line) or line[at] == "#":
            return words, at < len(line)
        end = _word_end(line, at)
        words.append(line[at:end])
        at = end


def _match_end(pattern: re.Pattern[str], line: str, at: int) -> int:
    match = pattern.match(line, at)
    return match.end() if match else -1


def _word_end(line: str, at: int) -> int:
    opened: list[str] = []
    while at < len(line) and (opened or not line[at].isspace()):
        end = _match_end(_TOKEN, line, at)
        token, inside = line[at:end], opened[-1] if opened else ""
        if inside and token == _CLOSERS[inside]:
            opened.pop()
        elif token in _QUOTED and inside != '"':
            end = _match_end(_QUOTED[token], line, end)
            if end < 0:
                raise LineError(f"unclosed quote: the {token} in column {at + 1} has no end")
        elif token in _CLOSERS and (token != "(" or inside in ("$(", "(")):
            opened.append(token)
        elif not inside and token in "|&;<>()":
            raise LineError(f"'{token}' in column {at + 1} must be quoted, as in the shell")
        at = end
    if opened:
        what = "quote" if opened[-1] in '"`' else "expansion"
        raise LineError(f"unclosed {what}: {opened[-1]} has no end")
    return at


def pieces(word: str) -> Iterator[tuple[str, bool]]:
    """A word's stretches of text, each with whether it was quoted."""
    for single, double, escaped, bare in _PIECE.findall(word):
        yield bare or single or escaped or _ESCAPE_IN_QUOTES.sub(r"\1", double), not bare


def unquote(word: str) -> str:
    return "".join(text for text, _ in pieces(word))


def literal_assignments(text: str) -> dict[str, str] | None:
    """A line's variables, or None if it takes the shell to find their values."""
    values = {}
    at = 0
    while at < len(text):
        match = _LITERAL_ASSIGNMENT.match(text, at)
        if match is None:
            return None
        name, quoted, other = match.groups()
        values[name] = quoted if other is None else unquote(other)
        at = match.end()
    return values
