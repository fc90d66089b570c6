"""The questions of the configuration interview, as `ask` in tonga.sh puts them."""

import re
from typing import NamedTuple

from tonga.masking import is_secret
from tonga.suite.spelling import suggestion
from tonga.suite.words import NAME, LineError

_USAGE = "write ask NAME 'Question?' [--default V] [--choices A,B] [--secret]"
_OPTIONS = ("--default", "--choices", "--secret")


class Question(NamedTuple):
    place: str
    name: str
    text: str
    default: str | None
    choices: tuple[str, ...]
    secret: bool

    def objection_to(self, value: str) -> str:
        """Why this can't be its answer, or nothing if it can."""
        if not self.choices or value in self.choices:
            return ""
        listed = f"not one of the choices for {self.name} ({', '.join(self.choices)})"
        if self.secret:
            return f"the value is {listed}"
        return f"'{value}' is {listed}{suggestion(value, self.choices)}"


def parse_question(place: str, args: list[str]) -> Question:
    """From the arguments of `ask`. Raises LineError."""
    words, options = _sort_arguments(args)
    if len(words) != 2 or not words[1].strip():
        raise LineError(f"it takes a name and one question, in quotes: {_USAGE}")
    name, text = words
    if not re.fullmatch(NAME, name):
        raise LineError(f"'{name}' is no variable's name: {_USAGE}")
    choices = tuple(filter(None, map(str.strip, options.get("--choices", "").split(","))))
    if "--choices" in options and not choices:
        raise LineError(f"--choices names none for {name}")
    secret = "--secret" in options or is_secret(name)
    question = Question(place, name, text, options.get("--default"), choices, secret)
    if question.default is not None and (objection := question.objection_to(question.default)):
        raise LineError(f"--default: {objection}")
    return question


def _sort_arguments(args: list[str]) -> tuple[list[str], dict[str, str]]:
    words, options = [], {}
    rest = iter(args)
    for word in rest:
        option, joined, value = word.partition("=")
        if not re.fullmatch(r"--[\w-]+", option):
            words.append(word)
        elif option not in _OPTIONS:
            raise LineError(f"unknown option {option}{suggestion(option, _OPTIONS)}")
        elif joined or option == "--secret":
            options[option] = value
        elif (value := next(rest, "--secret")) in _OPTIONS:
            raise LineError(f"{option} needs a value")
        else:
            options[option] = value
    return words, options


class Outline(NamedTuple):
    """What a script's text shows of its questions, on every branch, before it runs."""

    names: set[str]
    secrets: set[str]
    is_complete: bool
    """False if it reads other scripts, or computes a name."""


def outline_of(script: str) -> Outline:
    code = re.sub(r"(?m)^[ \t]*#.*", "", script).replace("\\\n", " ")
    start = r"(?m)(?:^|[;&|(){]|\b(?:then|do|else)\b)[ \t]*ask"
    rest_of_command = r"""(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?![ \t]#)[^\n;&|])*"""
    calls = re.findall(rf"{start}( +--secret)?[ \t]+({NAME})(?=({rest_of_command}))", code)
    return Outline(
        {name for _, name, _ in calls},
        {name for first, name, rest in calls if "--secret" in first + rest},
        not re.search(r"""(?<![^\s;&|])(?:\.|source)[ \t]|\bask[ \t]+["'$-]""", code),
    )
