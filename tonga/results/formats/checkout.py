"""Finds a failure's file and line in a checkout, which may not be where the tests ran."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from tonga.model import BAD
from tonga.results.reading import Element
from tonga.results.records import Record

_PLACE = re.compile(r"(.{1,1000}?):([0-9]{1,9})(?::|$)", re.MULTILINE)
_NOT_SOURCES = (".gold", ".cfg")


class Checkout:
    def __init__(self, folder: str, results: Element) -> None:
        self._folder = os.path.realpath(folder)
        roots = [suite.get("root", "") for suite in results.iterfind("environment/suite")]
        lists = [each.text or "" for each in results.iterfind("selection/list")]
        self._roots = list(dict.fromkeys(roots))
        self._lists = list(dict.fromkeys(lists))

    def place_of(self, test: Record) -> dict[str, str]:
        """Its file, relative to the checkout, and line. Nothing if no such file is there."""
        for path, line in self._places(test):
            inside = os.path.relpath(os.path.realpath(path), self._folder)
            if not inside.startswith("../"):
                return {"file": inside, "line": str(line)}
        return {}

    def _places(self, test: Record) -> Iterator[tuple[str, int]]:
        """The best first: what a message names, the test's own file, its line in a list."""
        failed_subtests = [subtest for subtest in test.subtests if subtest.status in BAD]
        for record in (test, *failed_subtests[:10]):
            if match := _PLACE.match(record.message):
                paths = filter(os.path.isfile, self._in_suites(match[1]))
                yield from ((path, int(match[2])) for path in paths)
        for path in self._in_suites(test.name.partition("#")[0]):
            yield from ((source, 1) for source in _sources(path))
        for listed in self._lists:
            for path in filter(os.path.isfile, self._here(listed)):
                yield from ((path, line) for line in _lines_naming(test.name, path))

    def _in_suites(self, path: str) -> Iterator[str]:
        for root in self._roots:
            if os.path.isabs(path) and not path.startswith(root + "/"):
                yield path
            else:
                below = path.removeprefix(root + "/")
                yield from (os.path.join(here, below) for here in self._here(root))

    def _here(self, path: str) -> list[str]:
        """Where a path of the run's may be in this checkout, the closest match first."""
        if os.path.realpath(path).startswith(self._folder + "/"):
            return [path]
        parts = PurePosixPath(path).parts
        return [os.path.join(self._folder, *parts[n:]) for n in range(1, len(parts) + 1)]


def _sources(path: str) -> list[str]:
    stems = [glob.escape(path), glob.escape(os.path.join(path, os.path.basename(path)))]
    found = [path, *sorted(match for stem in stems for match in glob.glob(f"{stem}.*"))]
    return sorted(filter(os.path.isfile, found), key=lambda file: file.endswith(_NOT_SOURCES))


def _lines_naming(name: str, path: str) -> Iterator[int]:
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as file:
        yield from (n for n, line in enumerate(file, 1) if line.split(None, 1)[:1] == [name])
