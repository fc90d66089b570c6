"""Questions about tests over time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import NamedTuple

import sqlalchemy as sa

from tonga.model import BAD, PASSED
from tonga.web.store.packing import members, unpack_set
from tonga.web.store.runs import NEWEST_FIRST, Row, newest_runs
from tonga.web.store.tables import failures, results, runs, tests, verdicts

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


def history_of(connection: sa.Connection, test_id: int) -> Sequence[Row]:
    """Its result in each run that has it, the newest first."""
    run = runs.c.id, runs.c.started, runs.c.revision, runs.c.hosts
    is_its = sa.and_(results.c.run_id == runs.c.id, results.c.test_id == test_id)
    query = sa.select(*run, results, MESSAGE).join_from(runs, results, is_its)
    return connection.execute(query.order_by(*NEWEST_FIRST)).all()


class Story(NamedTuple):
    """Parts of a history, each the newest first. Runs that gave no verdict are left out."""

    failures: list[Row]
    passes: list[Row]
    streak: list[Row]
    """The failures since it last passed."""


def story_of(history: Sequence[Row]) -> Story:
    judged = [row for row in history if row.status in (PASSED, *BAD)]
    return Story(
        [row for row in judged if row.status in BAD],
        [row for row in judged if row.status == PASSED],
        list(takewhile(lambda row: row.status in BAD, judged)),
    )


def recent_results(
    connection: sa.Connection, test_ids: Collection[int], labels: str | None = None
) -> dict[int, list[Row]]:
    """Each test's last few results, the oldest first."""
    newest = newest_runs(labels).with_only_columns(runs.c.id).limit(_STRIP_RUNS)
    age = {run_id: place for place, run_id in enumerate(connection.scalars(newest))}
    query = sa.select(results).where(results.c.run_id.in_(age), results.c.test_id.in_(test_ids))
    found = defaultdict(list)
    for row in sorted(connection.execute(query).all(), key=lambda row: -age[row[0]]):
        found[row[1]].append(row)
    return {test_id: found[test_id][-_STRIP_LENGTH:] for test_id in test_ids}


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
    query = newest_runs(labels).join(verdicts, verdicts.c.run_id == runs.c.id).limit(window)
    query = query.with_only_columns(verdicts.c.passed, verdicts.c.bad, verdicts.c.flaky)
    wavered, flips = _count_changes(connection.execute(query).all())
    # To waver is to flip there and back. But a test that broke and was mended flips twice too.
    scores = flips + wavered + wavered
    flaky = [test for test, score in scores.items() if score > 2 or test in wavered]
    ranked = sorted(flaky, key=lambda test: (-scores[test], test))
    rows = connection.execute(sa.select(tests).where(tests.c.id.in_(ranked[:most])))
    by_id = {row.id: row for row in rows}
    return [Flakiness(by_id[n], wavered[n], flips[n]) for n in ranked[:most]], len(ranked)


def _count_changes(sets_by_run: Sequence[Row]) -> tuple[Counter[int], Counter[int]]:
    wavered, flips = Counter[int](), Counter[int]()
    had_passed = had_failed = 0
    for row in sets_by_run:
        passed, bad, flaky = map(unpack_set, row)
        wavered.update(members(flaky))
        flips.update(members(had_passed & bad | had_failed & passed))
        had_passed, had_failed = had_passed & ~bad | passed, had_failed & ~passed | bad
    return wavered, flips
