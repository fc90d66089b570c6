"""Exclude and quarantine lists, in jtreg's ProblemList form or JT Harness's .jtx."""

import os
import re
import sys
from collections.abc import Iterator, Mapping

from tonga.jvm.jtreg.properties import find_root
from tonga.model import Entry, Problem, UserError
from tonga.suite.lines import JTREG
from tonga.suite.spelling import suggestion
from tonga.suite.textfile import read_lines

_LINE = re.compile(r"""(?:"([^"]+)"|'([^']+)'|([^\s[]+))(\[[^]]*])?\s*(.*)""")
_COMMA_LIST = re.compile(r"((?>(?:[^\s,]+\s*,\s*)*)\S*)\s*(.*)")
_SYSTEMS = ("generic", "linux", "macosx", "windows", "solaris", "aix", "freebsd", "bsd")
_MACHINES = ("all", "x64", "x86", "x86_64", "amd64", "aarch64", "arm64", "i586")
_THIS_SYSTEM = {"darwin": "macosx"}.get(sys.platform, sys.platform.rstrip("0123456789"))
_MACHINE_NAMES = {"x86_64": ("x64", "amd64"), "i686": ("x86", "i586"), "arm64": ("aarch64",)}
_SUGGESTIONS = 5


def read_problems(
    paths: list[str], entries: Mapping[str, Entry], warnings: list[str]
) -> dict[str, Problem]:
    """The problem of each test that the lists name for this platform."""
    tests = _by_every_name(entries) if paths else {}
    found: dict[str, list[Problem]] = {}
    for place, name, cases, rest in _lines(paths):
        problem, platforms = _describe(rest)
        targets = tests.get(name) or tests.get(_without_extension(name), [])
        if not targets:
            hint = suggestion(name, entries) if len(warnings) < _SUGGESTIONS else ""
            warnings.append(f"{place}: '{name}' names no test{hint}")
        elif cases:
            warnings.append(f"{place}: single cases can't be left out, so all of '{name}' is")
        for platform in platforms:
            if platform.lower().partition("-")[0] not in _SYSTEMS:
                warnings.append(
                    f"{place}: unknown platform '{platform}'; one is {_THIS_SYSTEM}-all"
                )
        if _applies_here(platforms):
            for target in targets:
                found.setdefault(target, []).append(problem)
    return {name: _sum(problems) for name, problems in found.items()}


def _by_every_name(entries: Mapping[str, Entry]) -> dict[str, list[str]]:
    """A name without a variant stands for all its variants too."""
    tests: dict[str, list[str]] = {}
    for name, entry in entries.items():
        names = (name, _name_in_jtreg(entry)) if entry.kind == JTREG else (name,)
        for form in {*names, *(each.partition("#")[0] for each in names)}:
            tests.setdefault(form, []).append(name)
    return tests


def _name_in_jtreg(entry: Entry) -> str:
    """Its name below TEST.ROOT, as a ProblemList has it."""
    root = find_root(os.path.dirname(f"{entry.root}/{entry.source}"))
    return f"{entry.root}/{entry.name}".removeprefix(f"{root}/")


def _without_extension(name: str) -> str:
    return re.sub(r"\.(java|sh|py)(?=#|$)", "", name.removeprefix("./"))


def _lines(paths: list[str]) -> Iterator[tuple[str, str, str, str]]:
    for path in paths:
        try:
            lines = read_lines(path)
        except OSError as problem:
            raise UserError(f"{path}: {problem.strerror}") from None
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line or line.startswith("#"):
                continue
            match = _LINE.fullmatch(line)
            if not match:
                raise UserError(f"{path}:{number}: a line is NAME [BUGS [PLATFORMS]] [REASON]")
            yield f"{path}:{number}", match[1] or match[2] or match[3], match[4], match[5]


def _describe(rest: str) -> tuple[Problem, list[str]]:
    """Read what follows the name. Columns may be left out, from the right."""
    bugs, rest = _column(rest)
    if _are_platforms(bugs):
        return Problem("", rest.lstrip("# ")), bugs
    platforms, reason = _column(rest)
    if not _are_platforms(platforms):
        platforms, reason = [], rest
    return Problem(",".join(bugs), reason.lstrip("# ")), platforms


def _column(text: str) -> tuple[list[str], str]:
    match = _COMMA_LIST.fullmatch(text)
    if not match or re.match(r"#(?!\d)", text):
        return [], text
    return match[1].replace(",", " ").split(), match[2]


def _are_platforms(words: list[str]) -> bool:
    pairs = [word.lower().partition("-")[::2] for word in words]
    return any(system in _SYSTEMS or machine in _MACHINES for system, machine in pairs)


def _applies_here(platforms: list[str]) -> bool:
    machine = os.uname().machine
    machines = ("", "all", machine, *_MACHINE_NAMES.get(machine, ()))
    pairs = [platform.lower().partition("-")[::2] for platform in platforms]
    return not pairs or any(s in ("generic", _THIS_SYSTEM) and m in machines for s, m in pairs)


def _sum(problems: list[Problem]) -> Problem:
    bugs = dict.fromkeys(bug for problem in problems for bug in problem.bugs.split(",") if bug)
    reasons = dict.fromkeys(problem.reason for problem in problems if problem.reason)
    return Problem(",".join(bugs), "; ".join(reasons))
