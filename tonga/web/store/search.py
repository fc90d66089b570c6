"""Finds tests, failures and runs that have every given word, in any letter case."""

from collections.abc import Sequence
from itertools import pairwise

import sqlalchemy as sa

from tonga.web.store.runs import Row, newest_runs
from tonga.web.store.tables import failures, runs, tests

_BATCHES = (0, 1, 5, 25, 100)
"""Where each begins and ends, among the newest runs with failures. No others are searched."""


def _has_words(table: sa.Table, text: str) -> sa.ColumnElement[bool]:
    words = set(text.casefold().split())
    return sa.and_(*(table.c.folded.contains(word, autoescape=True) for word in words))


def find_tests(connection: sa.Connection, text: str, most: int, skip: int) -> Sequence[Row]:
    order = tests.c.name != text, tests.c.name, tests.c.label
    query = sa.select(tests).where(_has_words(tests, text)).order_by(*order)
    return connection.execute(query.limit(most).offset(skip)).all()


def find_runs(connection: sa.Connection, text: str, most: int, skip: int) -> Sequence[Row]:
    query = newest_runs().where(_has_words(runs, text))
    return connection.execute(query.limit(most).offset(skip)).all()


def find_failures(connection: sa.Connection, text: str, most: int, skip: int) -> Sequence[Row]:
    """The newest first. A few runs at a time, so that a common word needn't read them all."""
    newest = newest_runs().with_only_columns(runs.c.id).where(runs.c.failed + runs.c.error > 0)
    run_ids = connection.scalars(newest.limit(_BATCHES[-1])).all()
    query = sa.select(failures, tests.c.name, tests.c.label).where(_has_words(failures, text))
    query = query.join_from(failures, tests, tests.c.id == failures.c.test_id).limit(most + skip)
    found: list[Row] = []
    for start, end in pairwise(_BATCHES):
        ages = {run_id: age for age, run_id in enumerate(run_ids[start:end])}
        if not ages or len(found) >= most + skip:
            break
        order = sa.case(ages, value=failures.c.run_id), failures.c.test_id
        found += connection.execute(query.where(failures.c.run_id.in_(ages)).order_by(*order))
    return found[skip : skip + most]
