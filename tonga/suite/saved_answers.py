"""tonga.local.sh: the answers that `tonga configure` saved, or that someone wrote by hand.

It is read as data and never run. Every later release must read what this one writes.
"""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tonga.model import UserError
from tonga.suite.textfile import read_lines, shown_path
from tonga.suite.words import NAME, unquote

SAVED_ANSWERS = "tonga.local.sh"

_HEADING = """\
# Answers to the questions in tonga.sh. Keep this file out of version control.
# `tonga configure` changes them, and so may you: one NAME='value' a line, with nothing expanded.
"""
_MOST_CHARACTERS = 2**20
_SKIPPED = r"(?>(?:[\s\ufeff]+|#.*)*)"
_START = rf"(?:export[ \t]+)?({NAME})="
_VALUE = r"""(?!~)(?>(?:[^\s'"\\$`|&;<>()]+|'[^']*'|"(?>(?:[^"\\$`]|\\.)*)"|\\.)*)"""
_END = r"(?=[ \t]*;?(?:[ \t]+#.*|[ \t]*)(?:\n|\Z))"


class Saved(NamedTuple):
    name: str
    value: str
    place: str
    span: tuple[int, int]
    """Where the value stands in the file's text."""


def read_answers(root: str) -> dict[str, Saved]:
    """As in the shell, a name's last line counts. Raises UserError."""
    path = os.path.join(root, SAVED_ANSWERS)
    return {saved.name: saved for saved in _parse(_read(path), shown_path(path))}


def save_answers(root: str, answers: Mapping[str, str]) -> str:
    """Change these and keep the rest, comments too. Returns the path. Raises UserError."""
    path = os.path.join(root, SAVED_ANSWERS)
    text = _with_answers(_read(path) or _HEADING, shown_path(path), answers)
    if any("\r" in value for value in answers.values()):
        raise UserError("an answer with a carriage return in it can't be saved")
    _check_size(text, path)
    try:
        _replace(os.path.realpath(path), text)
    except OSError as problem:
        raise UserError(f"can't save {shown_path(path)}: {problem.strerror}") from None
    return shown_path(path)


def _read(path: str) -> str:
    if not os.path.lexists(path):
        return ""
    try:
        text = "\n".join(read_lines(shown_path(path)))
    except OSError as problem:
        raise UserError(f"{shown_path(path)}: {problem.strerror}") from None
    _check_size(text, path)
    return text


def _check_size(text: str, path: str) -> None:
    if len(text) > _MOST_CHARACTERS:
        limit = f"the limit of {_MOST_CHARACTERS:,} characters"
        raise UserError(f"{shown_path(path)}: the answers are longer than {limit}")


def _parse(text: str, path: str) -> Iterator[Saved]:
    if not text:
        return
    statement = re.compile(rf"{_SKIPPED}()(?:{_START}({_VALUE}){_END}(?:[ \t]*;)?)?")
    at, counted, line = 0, 0, 1
    while (match := statement.match(text, at)) and match.start(1) < len(text):
        line += text.count("\n", counted, match.start(1))
        at, counted = match.end(), match.start(1)
        if not match[2] or re.match("[\u2018\u2019\u201c\u201d]", match[3]):
            written = text[counted:].partition("\n")[0]
            raise UserError(f"{path}:{line}: {_fault_in(written)}")
        yield Saved(match[2], unquote(match[3]), f"{path}:{line}", match.span(3))


def _fault_in(line: str) -> str:
    """It never quotes the line, which may hold a secret."""
    start = re.match(_START, line)
    if not start:
        return "this file holds only lines of the form NAME='value', with no spaces around ="
    value = line[start.end() :]
    if re.match("[\u2018\u2019\u201c\u201d]", value):
        cause = "starts with a curly quote"
    elif re.search(r"^~|[$`]", re.sub("'[^']*'", "", value)):
        cause = "has a $, ` or ~, but nothing is expanded here"
    elif value.count("'") % 2 or value.count('"') % 2:
        cause = "has a quote with no end"
    else:
        cause = "has a space or a special character outside quotes"
    return f"the value of {start[1]} {cause}: write it in full, as {start[1]}='value'"


def _with_answers(text: str, path: str, answers: Mapping[str, str]) -> str:
    parts, at, new = [], 0, dict(answers)
    for saved in _parse(text, path):
        new.pop(saved.name, None)
        if answers.get(saved.name, saved.value) != saved.value:
            parts += [text[at : saved.span[0]], shlex.quote(answers[saved.name])]
            at = saved.span[1]
    kept = "".join([*parts, text[at:]]).removesuffix("\n") + "\n"
    return kept + "".join(f"{name}={shlex.quote(value)}\n" for name, value in new.items())


def _replace(path: str, text: str) -> None:
    """Whole or not at all, and never readable by others."""
    from tonga.trees import replacing

    with replacing(path, 0o600) as file:
        file.write(text.encode(errors="surrogateescape"))
        file.flush()
        os.fsync(file.fileno())
