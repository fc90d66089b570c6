"""Reads one testlist, with those it includes, into entries."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress

from tonga.model import Entry, UserError
from tonga.suite import limits
from tonga.suite.layout import root_of_list
from tonga.suite.lines import (
    JTREG,
    PLAIN_LINE,
    Include,
    Removal,
    TestLine,
    joined,
    parse_line,
    split_keywords,
)
from tonga.suite.names import matcher, matching_names
from tonga.suite.spelling import suggestion
from tonga.suite.textfile import read_lines
from tonga.suite.words import LineError


class Listing:
    """Entries by name, and the problems met in collecting them."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.from_globs: set[str] = set()
        self.errors: list[tuple[str, int, str]] = []
        self.warnings: list[str] = []
        self.keywords: set[str] = set()
        """Those that jtreg suites declare."""

    def add(self, entry: Entry, from_glob: bool = False) -> None:
        """A line for one test replaces a glob's entry, whichever comes first."""
        earlier = self.entries.get(entry.name)
        if earlier is None or (not from_glob and entry.name in self.from_globs):
            self.entries[entry.name] = entry
            (self.from_globs.add if from_glob else self.from_globs.discard)(entry.name)
        elif earlier.root != entry.root:
            self.fail(entry, f"'{entry.name}' is also a test of another suite ({earlier.place})")
        elif earlier != entry and from_glob == (entry.name in self.from_globs):
            self.fail(entry, f"duplicate name '{entry.name}', first given at {earlier.place}")

    def fail(self, entry: Entry, message: str) -> None:
        self.fail_at(entry.list_path, entry.line, message)

    def fail_at(self, path: str, line: int, message: str) -> None:
        self.errors.append((path, line, message))
        if len(self.errors) > 10 * limits.ERRORS_SHOWN:
            raise located_errors(self.errors)


class ListReader:
    """One list given to tonga. Its ! lines reach its own includes, and no other list."""

    def __init__(self, extensions: Mapping[str, str]) -> None:
        self.listing = Listing()
        self.reached: set[str] = set()
        self._extensions = extensions
        self._loaded: dict[str, list[str]] = {}
        self._lines = 0
        self._open_lists: dict[str, str] = {}
        self._removals: list[tuple[str, Callable[[Entry], bool]]] = []
        self._used_removals: set[str] = set()

    def read(self, path: str) -> None:
        try:
            self._read(path)
        except OSError as problem:
            raise UserError(f"{path}: {problem.strerror}") from None
        self._loaded.clear()
        for place, _ in self._removals:
            if place not in self._used_removals:
                self.listing.warnings.append(f"{place}: this pattern removes no test")

    def _load(self, path: str, depth: int) -> list[str]:
        """A list's lines. Its includes are fetched too, so that too many are refused at once."""
        real = os.path.realpath(path)
        if real not in self._loaded:
            lines = self._loaded[real] = read_lines(path)
            self._lines += len(lines) - 1
            if self._lines > limits.TESTS:
                limit = f"the limit of {limits.TESTS:,}"
                raise UserError(f"{path}: with its includers, more lines than {limit}")
            for text in [line for line in lines if line.startswith("include")]:
                # Any error is reported when its line is reached.
                with suppress(LineError, OSError):
                    if depth < limits.INCLUDE_DEPTH and isinstance(
                        line := parse_line(text), Include
                    ):
                        self._load(_beside(path, line.path), depth + 1)
        return self._loaded[real]

    def _read(self, path: str) -> None:
        lines, root, real = self._load(path, 0), root_of_list(path), os.path.realpath(path)
        self.reached.add(real)
        self._open_lists[real] = path
        for number, text in joined(lines, path):
            plain = PLAIN_LINE.fullmatch(text)
            if plain and plain[3].lower() != JTREG:
                source, variant, kind, words, assignments = plain.groups("")
                name = self._name(source, kind) + variant
                keywords = split_keywords(words)
                self.listing.add(
                    Entry(name, kind, source, keywords, assignments, root, path, number)
                )
            else:
                self._read_line(text, root, path, number)
        del self._open_lists[real]

    def _name(self, source: str, kind: str) -> str:
        return source.removesuffix(self._extensions.get(kind.lower(), ""))

    def _read_line(self, text: str, root: str, path: str, number: int) -> None:
        try:
            line = parse_line(text)
            if isinstance(line, Include):
                self._include(_beside(path, line.path))
            elif isinstance(line, Removal):
                self._remove(line.pattern, f"{path}:{number}")
            elif line:
                self._add(line, root, path, number)
        except LineError as problem:
            self.listing.fail_at(path, number, str(problem))
        except OSError as problem:
            self.listing.fail_at(path, number, _unreadable(problem))
        if len(self.listing.entries) > limits.TESTS:
            raise UserError(f"{path}:{number}: more tests than the limit of {limits.TESTS:,}")

    def _include(self, path: str) -> None:
        real = os.path.realpath(path)
        if real in self._open_lists:
            raise LineError(f"include cycle: {' -> '.join([*self._open_lists.values(), path])}")
        if len(self._open_lists) > limits.INCLUDE_DEPTH:
            raise LineError(f"includes nested deeper than the limit of {limits.INCLUDE_DEPTH}")
        if real not in self.reached:
            self._read(path)

    def _remove(self, pattern: str, place: str) -> None:
        for name in matching_names(pattern, self.listing.entries, deep=False):
            del self.listing.entries[name]
            self._used_removals.add(place)
        self._removals.append((place, matcher(pattern, deep=False)))

    def _add(self, line: TestLine, root: str, path: str, number: int) -> None:
        if line.warning:
            self.listing.warnings.append(f"{path}:{number}: {line.warning}")
        entries = self._entries(line, root, path, number)
        # A jtreg folder or group is a glob too.
        many = line.is_glob or (line.kind.lower() == JTREG and not _names_file(line, entries[0]))
        for entry in entries:
            removed_by = many and [at for at, removes in self._removals if removes(entry)]
            if removed_by:
                self._used_removals.update(removed_by)
            else:
                self.listing.add(entry, many)

    def _entries(self, line: TestLine, root: str, path: str, number: int) -> list[Entry]:
        def entry(source: str) -> Entry:
            name = self._name(source, line.kind) + line.variant
            return Entry(
                name, line.kind, source, line.keywords, line.assignments, root, path, number
            )

        if line.kind.lower() != JTREG:
            return list(map(entry, self._sources(line, root)))
        from tonga.suite.jtreg import expand

        return expand(entry(line.source), line.is_glob, self.listing.keywords)

    def _sources(self, line: TestLine, root: str) -> list[str]:
        if not line.is_glob:
            return [line.source]
        from tonga.suite.globs import matching_tests

        extension = self._extensions.get(line.kind.lower(), "")
        sources = matching_tests(root, line.source, extension)
        # Like any name, a glob may leave out the type's extension.
        sources = sources or matching_tests(root, line.source + extension, extension)
        if not sources:
            raise LineError(f"'{line.source}' matches no test below {root}")
        return sources


def _names_file(line: TestLine, entry: Entry) -> bool:
    return line.source in (entry.source, os.path.splitext(entry.source)[0])


def _beside(list_path: str, relative: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(list_path), relative))


def _unreadable(problem: OSError) -> str:
    folder, name = os.path.split(problem.filename or "")
    siblings = os.listdir(folder or ".") if os.access(folder or ".", os.R_OK | os.X_OK) else []
    hint = suggestion(name, siblings) if isinstance(problem, FileNotFoundError) else ""
    return f"can't read {problem.filename}: {problem.strerror}{hint}"


def located_errors(errors: list[tuple[str, int, str]]) -> UserError:
    lines = [
        f"{path}:{line}: {text}" if line else f"{path}: {text}"
        for path, line, text in sorted(set(errors))
    ]
    if len(lines) > limits.ERRORS_SHOWN:
        lines[limits.ERRORS_SHOWN :] = [f"only the first {limits.ERRORS_SHOWN} errors are shown"]
    return UserError(*lines)
