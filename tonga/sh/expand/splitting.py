"""Field splitting."""

import re
from functools import lru_cache

from tonga.sh.variables import DEFAULT_IFS

QUOTED, UNQUOTED, SPLITTABLE, BOUNDARY = range(4)

Piece = tuple[int, str]
"""Expanded text, with its kind. A BOUNDARY stands between two positional parameters."""


@lru_cache(maxsize=32)
def whitespace_of(ifs: str) -> str:
    return "".join(char for char in DEFAULT_IFS if char in ifs)


@lru_cache(maxsize=32)
def delimiter(ifs: str) -> re.Pattern[str]:
    """Matches what ends a field. Its group is set unless that is only white space."""
    space = whitespace_of(ifs)
    others = re.escape("".join(char for char in ifs if char not in space))
    mark = f"([{others}])" if others else "((?!))"
    return re.compile(f"[{space}]*{mark}[{space}]*|[{space}]+" if space else mark)


def split_text(text: str, ifs: str) -> list[str]:
    """The fields of one unquoted value."""
    if ifs == DEFAULT_IFS:
        return [field for field in text.replace("\n", " ").replace("\t", " ").split(" ") if field]
    if len(ifs) == 1 and ifs not in DEFAULT_IFS:
        return text.removesuffix(ifs).split(ifs) if text else []
    return [joined(field) for field in split_pieces([(SPLITTABLE, text)], ifs)]


def joined(field: list[Piece]) -> str:
    return "".join([text for _, text in field])


def split_pieces(pieces: list[Piece], ifs: str) -> list[list[Piece]]:
    """The fields of a word, each still in pieces so that its quoting is known."""
    fields: list[list[Piece]] = []
    current: list[Piece] = []
    after_space = False
    for kind, text in pieces:
        if kind == BOUNDARY:
            if current:
                fields.append(current)
            current, after_space = [], after_space or bool(current)
        elif kind != SPLITTABLE:
            current.append((kind, text))
        elif not any(map(text.__contains__, ifs)):
            current += [(UNQUOTED, text)] if text else []
        else:
            for index, chunk in enumerate(delimiter(ifs).split(text)):
                if index % 2 == 0:
                    if chunk:
                        current.append((UNQUOTED, chunk))
                elif current:
                    fields.append(current)
                    current, after_space = [], not chunk
                elif chunk:
                    # White space that ended the last field is part of this same delimiter.
                    if not after_space:
                        fields.append([])
                    after_space = False
    return [*fields, current] if current else fields
