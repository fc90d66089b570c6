"""The variables that tell the runner how to treat a test."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from tonga.durations import parse_duration
from tonga.suite.words import LineError, literal_assignments, split_words

NAMES = ("TIMEOUT", "RETRIES", "EXPECT", "CWD", "GOLD", "GOLD_FILTER", "HOME_MODE")
WORKDIR_BASE = "WORKDIR_BASE"
SOURCE = "source"
_LINE_ONLY = ("LOCKS", "FIXTURES", "ON")
_CHECKED = (*NAMES, *_LINE_ONLY, WORKDIR_BASE)
OF_TYPES = (
    *("COMMAND", "TEST_ARGS", "PYTHON", "EXECUTE_CLASS", "CLASSPATH", "SOURCEPATH"),
    *("JAVA_HOME", "VM_OPTS", "JAVA_OPTS", "JAVAC_OPTS", "TICK_TIMEOUT"),
)
_USUAL_MISTAKES = {"RETRY": "RETRIES", "RETRYS": "RETRIES", "JVM_OPTS": "VM_OPTS"}
_BEFORE_EQUALS = re.compile(r" ([A-Za-z_]++)=")
"""Much quicker than parsing. It finds every name without digits, and perhaps text in quotes."""


class Settings(NamedTuple):
    timeout: float
    retries: int
    expect_failure: bool
    start_folder: str
    """Empty for $WORKDIR, SOURCE for $TESTDIR, or else a path from the suite root."""
    gold_required: bool
    gold_filter: str
    real_home: bool


DEFAULT_SETTINGS = Settings(120.0, 0, False, "", False, "", False)


def settings_from(variables: Mapping[str, str]) -> Settings:
    """Raises LineError for a value that makes no sense."""
    return _parse(*map(variables.get, NAMES))


@lru_cache(maxsize=256)
def _parse(*values: str | None) -> Settings:
    timeout, retries, expect, cwd, gold, gold_filter, home = values
    if retries and not re.fullmatch(r"[0-9]{1,6}", retries):
        raise LineError(f"RETRIES={retries}: give a whole number")
    return Settings(
        DEFAULT_SETTINGS.timeout if timeout is None else _duration(timeout),
        int(retries or 0),
        _is("EXPECT", expect, "fail", "pass"),
        _start_folder(cwd or "work"),
        _is("GOLD", gold, "required", "optional"),
        gold_filter or "",
        _is("HOME_MODE", home, "real", "private"),
    )


def _duration(text: str) -> float:
    try:
        return parse_duration("TIMEOUT", text)
    except ValueError as problem:
        raise LineError(str(problem)) from None


def _start_folder(text: str) -> str:
    if "/" in text or text in (".", ".."):
        return text
    if text.lower() not in (SOURCE, "work"):
        raise LineError(f"CWD={text}: the choices are source, work and a path, such as ./{text}")
    return SOURCE if text.lower() == SOURCE else ""


def _is(name: str, value: str | None, chosen: str, default: str) -> bool:
    if value and value.lower() not in (chosen, default):
        raise LineError(f"{name}={value}: the choices are {chosen} and {default}")
    return (value or "").lower() == chosen


def check_line(assignments: str) -> str:
    """Raise LineError for a bad setting that needs no shell to be seen. Return any warning."""
    words = _BEFORE_EQUALS.findall(" " + assignments.replace("\t", " "))
    return _check_line(assignments) if any(map(_needs_check, words)) else ""


@lru_cache(maxsize=4096)
def _needs_check(name: str) -> bool:
    return name in _CHECKED or bool(_intended(name))


@lru_cache(maxsize=4096)
def _check_line(assignments: str) -> str:
    whole = literal_assignments(assignments)
    settings_from(whole or literal_values(assignments))
    refuse_suite_only(names := whole or written_values(assignments))
    for name in names:
        if setting := _intended(name):
            return f"{name} is an ordinary variable; the setting is {setting}"
    return ""


@lru_cache(maxsize=4096)
def _intended(name: str) -> str:
    """The setting that this is a misspelling of, if any. It errs towards users' own names."""
    word = name.upper()
    if name in _CHECKED + OF_TYPES or name[-1].isdigit():
        return ""
    settings = _CHECKED + OF_TYPES if name.isupper() else _CHECKED
    near = (s for s in settings if s == word or (len(s) > 4 and _is_slip_for(word, s)))
    return _USUAL_MISTAKES.get(word) or next(near, "")


def _is_slip_for(word: str, setting: str) -> bool:
    """One letter more, fewer or other, or two swapped; but BLOCKS is no slip for LOCKS."""
    if word[:1] != setting[0]:
        return False
    same = next(n for n in count() if word[n : n + 1] != setting[n : n + 1])
    ours, theirs = word[same:], setting[same:]
    swapped = ours[1::-1] + ours[2:]
    return theirs in (ours[1:], swapped) or theirs[1:] in (ours, ours[1:])


def literal_values(assignments: str) -> dict[str, str]:
    whole = literal_assignments(assignments)
    if whole is not None:
        return whole
    values: dict[str, str] = {}
    for word in split_words(assignments)[0]:
        value = literal_assignments(word)
        if value is None and word.partition("=")[0] in _LINE_ONLY:
            raise LineError(f"{word}: must be literal, since it is read before any test starts")
        values |= value or {}
    return values


@lru_cache(maxsize=4096)
def names_in(assignments: str, setting: str) -> list[str]:
    """The locks or fixtures that a line names."""
    return literal_values(assignments).get(setting, "").replace(",", " ").split()


def refuse_line_only(variables: Mapping[str, str | None], assignments: str = "") -> None:
    """A lock that isn't on the line would be silently ignored."""
    for name in ("LOCKS", "FIXTURES"):
        if variables.get(name) and variables[name] != literal_values(assignments).get(name):
            raise LineError(f"{name} belongs on the test's line in the testlist")


def refuse_suite_only(variables: Mapping[str, str | None]) -> None:
    if WORKDIR_BASE in variables:
        raise LineError(f"{WORKDIR_BASE} holds for the whole run: set it in tonga.sh, or with -D")


def written_values(assignments: str) -> dict[str, str]:
    """A line's variables: each one's value if that is literal, else its text as written."""
    whole = literal_assignments(assignments)
    if whole is not None:
        return whole
    pairs = (word.split("=", 1) for word in split_words(assignments)[0])
    return dict(pairs) | literal_values(assignments)
