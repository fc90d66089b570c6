"""Compares two stored runs, by the rules of `tonga compare`.

The database sorts the tests into groups that those rules can't tell apart, and each group is
judged once. Only the tests that a page shows are then read.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from tonga.results.comparison import (
    MISSING,
    SLOWER_BY_SECONDS,
    TITLES,
    Outcome,
    kind_of_change,
)
from tonga.web.store.history import FAILURE_OF_RESULT
from tonga.web.store.runs import Row
from tonga.web.store.tables import failures, results, tests

_GAP = "\x1f"
"""No name has it."""


class Changes:
    def __init__(self, connection: sa.Connection, old: int, new: int, by_name: bool) -> None:
        """`by_name` pairs tests whatever their labels. It needs runs with one label each."""
        self._connection = connection
        self._runs = old, new
        self._by_name = by_name
        self._key = tests.c.name if by_name else results.c.test_id
        self.unchanged = 0
        self.keys: dict[str, list[Any]] = {kind: [] for kind in TITLES}
        """The tests of each kind of change."""
        self._sort_out(self._side(old), self._side(new))

    def _side(self, run_id: int) -> sa.Subquery:
        query = sa.select(self._key.label("key"), results).where(results.c.run_id == run_id)
        if self._by_name:
            query = query.join_from(results, tests, tests.c.id == results.c.test_id)
        return query.subquery()

    def _sort_out(self, old: sa.Subquery, new: sa.Subquery) -> None:
        for kind, size, keys in self._judged_groups(old, new):
            if kind:
                self.keys[kind] += self._split(keys)
            else:
                self.unchanged += size
        gone = sa.select(_joined(old.c.key)).outerjoin(new, new.c.key == old.c.key)
        self.keys[MISSING] = self._split(self._connection.scalar(gone.where(new.c.key.is_(None))))

    def _judged_groups(
        self, old: sa.Subquery, new: sa.Subquery
    ) -> Iterator[tuple[str | None, int, str]]:
        """The worst slow-downs come first."""
        # Times matter only where a test lost enough, so the rest count as taking none.
        lost_time = new.c.seconds - old.c.seconds >= SLOWER_BY_SECONDS
        times = [sa.case((lost_time, each.c.seconds), else_=0.0) for each in (old, new)]
        facts = old.c.status, times[0], old.c.flaky, new.c.status, times[1], new.c.quarantined
        columns = [each.label(f"fact{n}") for n, each in enumerate((*facts, new.c.flaky))]
        query = sa.select(*columns, sa.func.count(), _joined(new.c.key))
        query = query.select_from(new.outerjoin(old, old.c.key == new.c.key))
        groups = self._connection.execute(query.group_by(*(each.name for each in columns))).all()
        for status, seconds, flaky, *now, size, keys in sorted(groups, key=lambda g: g[1] - g[4]):
            before = Outcome("", "", status, seconds, flaky=flaky) if status else None
            yield kind_of_change(before, Outcome("", "", *now)), size, keys

    def _split(self, keys: str | None) -> list[Any]:
        return sorted(map(str if self._by_name else int, keys.split(_GAP))) if keys else []

    def details(self, keys: Sequence[Any]) -> list[tuple[Row | None, Row | None]]:
        """Each of these tests in the old run and in the new."""
        query = sa.select(self._key.label("key"), tests.c.label, tests.c.name, results)
        query = query.join_from(results, tests, tests.c.id == results.c.test_id)
        query = query.outerjoin(failures, FAILURE_OF_RESULT).add_columns(failures.c.message)
        query = query.where(results.c.run_id.in_(self._runs), self._key.in_(keys))
        rows = {(row.run_id, row.key): row for row in self._connection.execute(query)}
        return [(rows.get((self._runs[0], key)), rows.get((self._runs[1], key))) for key in keys]


def _joined(keys: sa.ColumnElement[Any]) -> sa.ColumnElement[str]:
    return sa.func.aggregate_strings(sa.cast(keys, sa.Text), _GAP)
