"""Questions about tests over time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

import sqlalchemy as sa

from tonga.model import BAD, NOT_RUN, PASSED
from tonga.web.store.packing import has_member, members, unpack_set
from tonga.web.store.runs import Row, newest_runs
from tonga.web.store.tables import carried, failures, results, runs, tests, verdicts

MESSAGE = (
    sa.select(failures.c.message)
    .where(failures.c.run_id == results.c.run_id, failures.c.test_id == results.c.test_id)
    .scalar_subquery()
    .label("message")
)
"""A result's. No join: PostgreSQL takes a run that it hasn't analysed yet for one row, and would
then compare every row of the one table with every row of the other."""
_STRIP_RUNS = 100
_STRIP_LENGTH = 30


def tests_named(connection: sa.Connection, name: str) -> Sequence[Row]:
    """One for each label."""
    query = sa.select(tests).where(tests.c.name == name).order_by(tests.c.label)
    return connection.execute(query).all()


class Outcome(NamedTuple):
    """One result of a test, with the start and revision of the run that gave it."""

    run_id: int
    """The stored run that shows it."""
    started: datetime
    revision: str
    status: str
    seconds: float
    quarantined: bool
    flaky: bool
    message: str | None = None
    carried: bool = False
    """Whether the run that shows it is a later one than the run that gave it."""


_OUTCOME = (
    *(runs.c.identity, results.c.run_id, runs.c.started, runs.c.revision),
    *(results.c.status, results.c.seconds, results.c.quarantined, results.c.flaky),
)


def history_of(connection: sa.Connection, test_id: int) -> list[Outcome]:
    """Its results, the newest first."""
    is_its = sa.and_(results.c.run_id == runs.c.id, results.c.test_id == test_id)
    query = sa.select(*_OUTCOME, MESSAGE).join_from(runs, results, is_its)
    # Results are indexed by run first. Without this, SQLite reads them all to find one test's.
    query = query.where(results.c.run_id.in_(sa.select(runs.alias().c.id)))
    return _once_each(test_id, connection.execute(query).all(), _origins(connection, sa.true()))


def _origins(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> dict[int, list[Row]]:
    """For each stored run, the runs whose results it carries."""
    by_run: dict[int, list[Row]] = {}
    for origin in connection.execute(sa.select(carried).where(condition)):
        by_run.setdefault(origin.run_id, []).append(origin)
    return by_run


def _once_each(test_id: int, rows: Sequence[Row], origins: dict[int, list[Row]]) -> list[Outcome]:
    """One for each run that gave a result: its own, or else the earliest copy of it."""
    by_identity: dict[str, Outcome] = {}
    stored = [(identity, Outcome(*fields)) for identity, *fields in rows]
    for identity, outcome in sorted(stored, key=lambda each: _moment(each[1])):
        for origin in origins.get(outcome.run_id, ()):
            if has_member(origin.tests, test_id):
                identity = origin.identity
                outcome = outcome._replace(
                    started=origin.started, revision=origin.revision, carried=True
                )
        by_identity[identity] = min(by_identity.get(identity, outcome), outcome, key=_remoteness)
    return sorted(by_identity.values(), key=_moment, reverse=True)


def _moment(outcome: Outcome) -> tuple[datetime, int]:
    return outcome.started, outcome.run_id


def _remoteness(outcome: Outcome) -> tuple[bool, bool]:
    """A run that was stored while it went on lacks results that a later run may carry."""
    return outcome.status == NOT_RUN, outcome.carried


class Story(NamedTuple):
    """Parts of a history, each the newest first. Runs that gave no verdict are left out."""

    failures: list[Outcome]
    passes: list[Outcome]
    streak: list[Outcome]
    """The failures since it last passed."""


def story_of(history: Sequence[Outcome]) -> Story:
    judged = [row for row in history if row.status in (PASSED, *BAD)]
    return Story(
        [row for row in judged if row.status in BAD],
        [row for row in judged if row.status == PASSED],
        list(takewhile(lambda row: row.status in BAD, judged)),
    )


def recent_results(
    connection: sa.Connection, test_ids: Collection[int], labels: str | None = None
) -> dict[int, list[Outcome]]:
    """Each test's last few results, the oldest first."""
    newest = newest_runs(labels).with_only_columns(runs.c.id).limit(_STRIP_RUNS)
    run_ids = connection.scalars(newest).all()
    query = sa.select(results.c.test_id, *_OUTCOME)
    query = query.join_from(results, runs, runs.c.id == results.c.run_id)
    query = query.where(results.c.run_id.in_(run_ids), results.c.test_id.in_(test_ids))
    found = defaultdict(list)
    for test_id, *row in connection.execute(query).all():
        found[test_id].append(row)
    origins = _origins(connection, carried.c.run_id.in_(run_ids))
    return {n: _once_each(n, found[n], origins)[:_STRIP_LENGTH][::-1] for n in test_ids}


class Flakiness(NamedTuple):
    test: Row
    wavered: int
    """In how many runs it both failed and passed."""
    flips: int
    """How often its verdict was the opposite of the one before."""


def flakiest(
    connection: sa.Connection, labels: str | None, window: int, most: int
) -> tuple[list[Flakiness], int]:
    """The worst in the last `window` runs, and how many are flaky at all."""
    wavered, flips = _count_changes(_sets_by_run(connection, labels, window))
    # To waver is to flip there and back. But a test that broke and was mended flips twice too.
    scores = flips + wavered + wavered
    flaky = [test for test, score in scores.items() if score > 2 or test in wavered]
    ranked = sorted(flaky, key=lambda test: (-scores[test], test))
    rows = connection.execute(sa.select(tests).where(tests.c.id.in_(ranked[:most])))
    by_id = {row.id: row for row in rows}
    return [Flakiness(by_id[n], wavered[n], flips[n]) for n in ranked[:most]], len(ranked)


def _sets_by_run(connection: sa.Connection, labels: str | None, window: int) -> list[list[int]]:
    """The tests that passed, were bad and wavered in each run, the newest first."""
    query = newest_runs(labels).join(verdicts, verdicts.c.run_id == runs.c.id).limit(window)
    stored = connection.execute(
        query.with_only_columns(
            runs.c.id,
            runs.c.identity,
            runs.c.started,
            verdicts.c.passed,
            verdicts.c.bad,
            verdicts.c.flaky,
        )
    ).all()
    origins = _origins(connection, carried.c.run_id.in_([run.id for run in stored]))
    united: dict[str, list[int]] = {}
    rows = [*stored, *(origin for each in origins.values() for origin in each)]
    for row in sorted(rows, key=lambda row: row.started, reverse=True):
        known = united.get(row.identity, [0, 0, 0])
        sets = map(unpack_set, (row.passed, row.bad, row.flaky))
        united[row.identity] = [old | new for old, new in zip(known, sets, strict=True)]
    return list(united.values())


def _count_changes(sets_by_run: list[list[int]]) -> tuple[Counter[int], Counter[int]]:
    wavered, flips = Counter[int](), Counter[int]()
    had_passed = had_failed = 0
    for passed, bad, flaky in sets_by_run:
        wavered.update(members(flaky))
        flips.update(members(had_passed & bad | had_failed & passed))
        had_passed, had_failed = had_passed & ~bad | passed, had_failed & ~passed | bad
    return wavered, flips
