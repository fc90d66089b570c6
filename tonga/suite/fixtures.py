"""Finds the fixtures that tests ask for, and the order in which they start."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from tonga.data import data_path
from tonga.model import Entry, UserError
from tonga.suite import limits
from tonga.suite.settings import names_in
from tonga.suite.spelling import suggestion
from tonga.suite.testlist import located_errors
from tonga.suite.textfile import read_lines, shown_path
from tonga.suite.words import LineError, literal_assignments, split_words

_DECLARATION = re.compile(r"(?:export\s+)?((?:NEEDS|ON|SCOPE)=.*)")


class Fixture(NamedTuple):
    name: str
    root: str
    """The suite that asked for it, whose configuration it gets."""
    path: str
    needs: tuple[str, ...]
    per_test: bool
    on: str
    """The agent that hosts it in a distributed run, if that matters."""


class FixtureIndex:
    def __init__(self) -> None:
        self._closures: dict[tuple[str, str], tuple[Fixture, ...]] = {}

    def closure(
        self, root: str, names: Iterable[str], path: tuple[str, ...] = ()
    ) -> tuple[Fixture, ...]:
        """These fixtures and all that they need, in starting order. Raises LineError."""
        found = [fixture for name in names for fixture in self._closure(root, name, path)]
        return tuple(sorted(dict.fromkeys(found), key=lambda fixture: fixture.per_test))

    def _closure(self, root: str, name: str, path: tuple[str, ...]) -> tuple[Fixture, ...]:
        if name in path:
            raise LineError(f"NEEDS cycle: {' -> '.join([*path[path.index(name) :], name])}")
        if len(path) > limits.NEEDS_DEPTH:
            raise LineError(f"NEEDS nested deeper than the limit of {limits.NEEDS_DEPTH}")
        if (root, name) not in self._closures:
            fixture = _read(root, name, path[-1] if path else "")
            needs = self.closure(root, fixture.needs, (*path, name))
            if needs and needs[-1].per_test and not fixture.per_test:
                own = needs[-1].name
                raise LineError(
                    f"'{name}' is shared, so it can't need '{own}', which has SCOPE=test"
                )
            self._closures[root, name] = (*needs, fixture)
        return self._closures[root, name]


def fixtures_of(entries: Iterable[Entry]) -> dict[str, tuple[Fixture, ...]]:
    """What each test that has fixtures needs, by its name. Raises UserError."""
    index, wanted, errors = FixtureIndex(), {}, []
    for entry in entries:
        try:
            if closure := index.closure(entry.root, names_in(entry.assignments, "FIXTURES")):
                wanted[entry.name] = closure
        except LineError as problem:
            errors.append((entry.list_path, entry.line, str(problem)))
            if len(errors) > limits.ERRORS_SHOWN:
                break
    if errors:
        raise located_errors(errors)
    return wanted


def _read(root: str, name: str, needed_by: str) -> Fixture:
    available = _available(data_path("shell", "fixtures")) | _available(f"{root}/fixtures")
    if name not in available:
        hint = suggestion(name, available) or f"; there are {', '.join(sorted(available))}"
        asker = f", which '{needed_by}' needs" if needed_by else ""
        raise LineError(f"unknown fixture '{name}'{asker}{hint}")
    return Fixture(name, root, available[name], *declared(_declarations(available[name])))


def declared(values: dict[str, str]) -> tuple[tuple[str, ...], bool, str]:
    """What these variables say: its needs, whether it is one test's, and its agent."""
    needs = tuple(values.get("NEEDS", "").replace(",", " ").split())
    return needs, values.get("SCOPE", "").lower() == "test", values.get("ON", "")


def _available(folder: str) -> dict[str, str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return {name[:-3]: f"{folder}/{name}" for name in names if name.endswith(".sh")}


def _declarations(path: str) -> dict[str, str]:
    """NEEDS, ON and SCOPE are read without running the file, so that nothing starts too soon."""
    try:
        lines = read_lines(path)
    except OSError as problem:
        raise UserError(f"{shown_path(path)}: {problem.strerror}") from None
    values: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if match := _DECLARATION.fullmatch(line):
            try:
                values |= _values(match[1])
            except LineError as problem:
                raise UserError(f"{shown_path(path)}:{number}: {problem}") from None
    return values


def _values(text: str) -> dict[str, str]:
    values = literal_assignments(" ".join(split_words(text.partition(";")[0])[0]))
    if values is None:
        raise LineError("write NEEDS, ON and SCOPE as literal words, such as NEEDS=db,cache")
    if values.get("SCOPE", "run").lower() not in ("run", "test"):
        raise LineError(f"SCOPE={values['SCOPE']}: the choices are test and run")
    return values
