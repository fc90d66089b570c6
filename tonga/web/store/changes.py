"""Compares two stored runs, by the rules of `tonga compare`."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from tonga.results.comparison import MISSING, SLOWER, TITLES, Outcome, kind_of_change
from tonga.web.store.history import MESSAGE
from tonga.web.store.packing import unpack_results
from tonga.web.store.runs import Row
from tonga.web.store.tables import results, tests, verdicts


class Pair(NamedTuple):
    """One test's id in each run, or None where it is absent."""

    old: int | None
    new: int | None


class Changes:
    def __init__(self, connection: sa.Connection, old: Row, new: Row, by_name: bool) -> None:
        """`by_name` pairs tests whatever their labels. It needs runs with one label each."""
        self._connection = connection
        self._old, self._new = old, new
        self.unchanged = 0
        self.pairs: dict[str, list[Pair]] = {kind: [] for kind in TITLES}
        self._sort_out(self._outcomes(old), self._outcomes(new), by_name)

    def _outcomes(self, run: Row) -> dict[int, Outcome]:
        query = sa.select(verdicts.c.results).where(verdicts.c.run_id == run.id)
        return unpack_results(self._connection.execute(query).scalar_one())

    def _sort_out(self, old: dict[int, Outcome], new: dict[int, Outcome], by_name: bool) -> None:
        namesakes = self._namesakes() if by_name else {}
        losses = {}
        for test, now in new.items():
            twin = namesakes.get(test, test)
            before = old.pop(twin, None)
            if kind := kind_of_change(before, now):
                self.pairs[kind].append(Pair(twin if before else None, test))
                losses[test] = now.seconds - before.seconds if before else 0.0
            else:
                self.unchanged += 1
        self.pairs[MISSING] = [Pair(test, None) for test in old]
        self.pairs[SLOWER].sort(key=lambda pair: -losses[pair.new or 0])

    def _namesakes(self) -> dict[int, int]:
        """For tests with the new run's label, the test of that name with the old run's."""
        old, new = self._ids(self._old.labels), self._ids(self._new.labels)
        return {new[name]: old[name] for name in new.keys() & old.keys()}

    def _ids(self, label: str) -> dict[str, int]:
        query = sa.select(tests.c.name, tests.c.id).where(tests.c.label == label)
        return dict(self._connection.execute(query).all())

    def details(self, pairs: Sequence[Pair]) -> list[tuple[Row | None, Row | None]]:
        """Each of these tests in the old run and in the new."""
        old = self._rows(self._old, [pair.old for pair in pairs])
        new = self._rows(self._new, [pair.new for pair in pairs])
        return [(old.get(pair.old), new.get(pair.new)) for pair in pairs]

    def _rows(self, run: Row, ids: list[int | None]) -> dict[int | None, Row]:
        query = sa.select(tests.c.label, tests.c.name, results, MESSAGE)
        query = query.join_from(results, tests, tests.c.id == results.c.test_id)
        query = query.where(results.c.run_id == run.id, results.c.test_id.in_(set(ids) - {None}))
        return {row.test_id: row for row in self._connection.execute(query)}
