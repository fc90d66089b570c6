"""The lines that `tonga init` writes for the tests that a project already has."""

import os
import re
import shlex
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache

from tonga.model import Entry
from tonga.suite.globs import matching_tests
from tonga.suite.lines import JTREG
from tonga.suite.projects import variables_for

_NAMED_AS_TEST = re.compile(r"(?i:test|spec\b|check)|(^|/)t/")
_NAMED_AS_TOOL = re.compile(r"(?i)build|clean|config|deploy|install|publish|release|setup|scripts/")
_TOOLS = ("build", "clean", "deploy", "install", "publish", "release", "run", "run-tests")
_FRAMEWORKS = (JTREG, "junit", "testng", "pytest", "tap")
_PROJECT_FILES = {"src", "Makefile", "CMakeLists.txt", "pyproject.toml", "setup.py", "pom.xml"}
_NUMBERED = "t[0-9]*.sh"
_CONVENTIONS = (
    *("test_*.py", "*_test.py", "*Test.java", "*Tests.java", "Test*.java", "*.bats", "*.t"),
    *(_NUMBERED, "test[-_]*.sh", "*[-_]test.sh"),
)
_Row = tuple[str, str, str]
"""A line's name or glob, type and variables."""


def draft(entries: list[Entry], root: str) -> tuple[list[Entry], str]:
    """Those that are tests, and a list's text. Other scripts could do harm, so are comments."""
    is_project = not _PROJECT_FILES.isdisjoint(os.listdir(root))
    numbered = Counter(
        os.path.dirname(entry.source) for entry in entries if _convention(entry) == _NUMBERED
    )
    sorts: dict[bool, list[Entry]] = {True: [], False: []}
    for entry in entries:
        sorts[_is_test(entry, is_project, numbered[os.path.dirname(entry.source)] > 1)].append(
            entry
        )
    text = _section("Tests found in this folder", "", _with_globs(sorts[True], root))
    text += _section("Uncomment any of these that is a test", "# ", list(map(_row, sorts[False])))
    return sorts[True], text


def _is_test(entry: Entry, is_project: bool, is_among_numbered: bool) -> bool:
    if entry.kind in _FRAMEWORKS:
        return True
    if "/src/main/" in f"/{entry.source}" or os.path.basename(entry.name) in _TOOLS:
        return False
    if is_among_numbered:
        return bool(_convention(entry))
    if _NAMED_AS_TEST.search(entry.source):
        return True
    return not (is_project or _NAMED_AS_TOOL.search(entry.source))


def _convention(entry: Entry) -> str:
    name = os.path.basename(entry.source)
    return next((pattern for pattern in _CONVENTIONS if fnmatchcase(name, pattern)), "")


def _with_globs(tests: list[Entry], root: str) -> list[_Row]:
    """A glob takes in tomorrow's tests too. It is used only where it means exactly today's."""
    rows = {entry.source: _row(entry) for entry in tests if "#" not in entry.name}

    @cache
    def fits(glob: str, settings: tuple[str, str]) -> bool:
        matches = matching_tests(root, glob, os.path.splitext(glob)[1])
        return bool(matches) and all(rows.get(path, ())[1:] == settings for path in matches)

    def widest(entry: Entry) -> _Row:
        row, pattern = _row(entry), _convention(entry)
        folder = "".join(entry.source.rpartition("/")[:2])
        if not pattern or entry.kind == JTREG or not re.fullmatch(r"[\w./-]*", folder):
            return row
        top = re.match(r"(.*/)?src/test/java/|[^/]*/", folder)
        globs = [f"{top[0]}**/{pattern}"] if top and pattern.endswith((".java", ".py")) else []
        usable = (glob for glob in [*globs, folder + pattern] if fits(glob, row[1:]))
        return (next(usable, row[0]), *row[1:])

    return list(dict.fromkeys(map(widest, tests)))


def _row(entry: Entry) -> _Row:
    variant = "".join(entry.name.partition("#")[1:])
    name = entry.source + variant if variant else entry.name
    quoted = "'include'" if name.lower() == "include" else shlex.quote(name)
    return quoted, entry.kind, variables_for(entry)


def _section(title: str, prefix: str, rows: list[_Row]) -> str:
    if not rows:
        return ""
    names, kinds = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = [f"{prefix}{name:<{names}}  {kind:<{kinds}}  {rest}" for name, kind, rest in rows]
    return f"\n# {title}.\n" + "".join(line.rstrip() + "\n" for line in lines)
