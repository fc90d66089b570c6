"""The grammar of one testlist line."""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tonga.model import UserError
from tonga.suite import limits
from tonga.suite.words import LITERAL, NAME, LineError, pieces, split_words, unquote

JTREG = "jtreg"
"""The type whose line may stand for many tests."""
_KEYWORD = r"[\w.+:@/-]++"
_PART = r"[\w+@-][\w.+@-]*+"
PLAIN_LINE = re.compile(
    rf"\s*+(?!(?i:include)\s)({_PART}(?>(?:/{_PART})*))(#[\w.-]++)?\s++(\w++)"
    rf"((?>(?:[\s,]++{_KEYWORD}(?!=))*))"
    rf"(?:\s++({NAME}={LITERAL}(?>(?:\s++{NAME}={LITERAL})*)))?\s*+"
)
"""The usual line, read in one match: path, #variant, type, keywords and variables."""
_OF_SEVERAL_WORDS = re.compile(r"""(COMMAND|TEST_ARGS|GOLD_FILTER|\w+_OPTS)=[^'"]*""")


class TestLine(NamedTuple):
    source: str
    """A path, or a glob with its quoted characters escaped."""
    is_glob: bool
    variant: str
    """Empty, or starting with #."""
    kind: str
    keywords: tuple[str, ...]
    assignments: str
    warning: str


class Include(NamedTuple):
    path: str


class Removal(NamedTuple):
    pattern: str


def joined(lines: list[str], path: str) -> Iterator[tuple[int, str]]:
    """Each line with its continuations, and its number."""
    parts: list[str] = []
    length = 0
    for number, line in enumerate([*lines, ""], 1):
        if "\\" in line and _is_continued(line):
            parts.append(line.rstrip()[:-1])
            length += len(line)
            if length > limits.LINE_CHARACTERS:
                raise _too_long(path, number - len(parts) + 1)
        elif length + len(line) > limits.LINE_CHARACTERS:
            raise _too_long(path, number - len(parts))
        elif parts:
            yield number - len(parts), "".join(parts) + line
            parts, length = [], 0
        elif line:
            yield number, line


def _too_long(path: str, number: int) -> UserError:
    limit = f"the limit of {limits.LINE_CHARACTERS:,} characters"
    return UserError(f"{path}:{number}: line longer than {limit}")


def _is_continued(line: str) -> bool:
    line = line.rstrip()
    if (len(line) - len(line.rstrip("\\"))) % 2 == 0 or len(line) > limits.LINE_CHARACTERS:
        return False
    try:
        # A backslash that ends a comment must not swallow the test on the next line.
        return not split_words(line[:-1])[1]
    except LineError:
        return True


def parse_line(text: str) -> TestLine | Include | Removal | None:
    """What a line says, or None if it is blank or a comment. Raises LineError."""
    # Joining files with `cat` leaves byte-order marks at the starts of lines.
    words, _ = split_words(text.lstrip("\ufeff"))
    if not words:
        return None
    if words[0].lower() == "include":
        if len(words) != 2:
            raise LineError("include takes one path")
        return Include(unquote(words[1]))
    if words[0].startswith("!"):
        patterns = [word for word in [words[0][1:], *words[1:]] if word]
        if len(patterns) != 1:
            raise LineError("! takes one pattern, and no type or keywords")
        return Removal(_inside_suite(_glob_of(patterns[0])))
    return _test_line(words)


def _test_line(words: list[str]) -> TestLine:
    if len(words) < 2 or "=" in words[1]:
        raise LineError(f"'{unquote(words[0])}' has no type: a line is NAME TYPE [KEYWORDS] [A=B]")
    is_glob = any(re.search(r"[*?]|\[.+]", t) for t, quoted in pieces(words[0]) if not quoted)
    source, mark, variant = (_glob_of if is_glob else unquote)(words[0]).partition("#")
    if mark and not variant:
        raise LineError("no variant after #")
    # Variables first: after a curly quote, the rest of the value looks like bad keywords.
    assignments = " ".join(_assignment(word) for word in words[2:] if "=" in word)
    keywords = " ".join(_keyword(unquote(word)) for word in words[2:] if "=" not in word)
    return TestLine(
        "." if source in (".", "./") and words[1].lower() == JTREG else _inside_suite(source),
        is_glob,
        mark + variant,
        unquote(words[1]),
        split_keywords(keywords),
        assignments,
        _check_stray_words(words[2:]),
    )


def _check_stray_words(words: list[str]) -> str:
    """In a .cfg, `TEST_ARGS=-n 10` is one assignment. On a line, the 10 would be a keyword."""
    for word, following in pairwise(words):
        if _OF_SEVERAL_WORDS.fullmatch(word) and "=" not in following:
            name, _, value = word.partition("=")
            advice = f"'{following}' is read as a keyword: write {name}=\"{value} {following}\""
            advice += ", or put keywords before variables"
            if not re.fullmatch(r"[^\W\d][\w,-]*", following):
                raise LineError(advice)
            return advice
    return ""


def _glob_of(word: str) -> str:
    return "".join(re.sub(r"([*?[])", r"[\1]", t) if quoted else t for t, quoted in pieces(word))


def _inside_suite(name: str) -> str:
    path = os.path.normpath(name)
    if os.path.isabs(path) or path == "." or path.split("/")[0] == "..":
        raise LineError(f"'{name}' leaves the suite: a name is a path below the suite root")
    return path


def _keyword(word: str) -> str:
    import unicodedata

    if re.search(r"[\udc80-\udcff]", word):
        raise LineError(f"'{word}' is not UTF-8: save the list as that")
    # Accents, and the vowels of many scripts, can be marks of their own, which \w leaves out.
    letters = "".join(c for c in word if not unicodedata.category(c).startswith("M"))
    if not re.fullmatch(rf"(?:{_KEYWORD}|,)*", letters):
        raise LineError(f"'{word}' is no keyword: use letters, digits and . + : @ / _ -")
    return word


def _assignment(word: str) -> str:
    if not re.match(rf"{NAME}=", word):
        raise LineError(f"'{word}' is no variable: write NAME=VALUE, with no spaces around =")
    if re.match(rf"{NAME}=[\u2018\u2019\u201c\u201d]", word):
        raise LineError(f"'{word}' starts with a curly quote: use ' or \"")
    return word


@cache
def split_keywords(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.replace(",", " ").split()))
