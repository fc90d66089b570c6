"""Finds tests, failures and runs that have every given word, in any letter case."""

from collections.abc import Sequence

import sqlalchemy as sa

from tonga.web.store.history import FAILURE_OF_RESULT
from tonga.web.store.runs import Row, newest_runs
from tonga.web.store.tables import failures, results, runs, tests

FAILURE_WINDOW = 100
"""Messages are searched in so many of the newest runs."""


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
    """The newest first. Run by run, so that a common word needn't read them all."""
    query = sa.select(failures, tests.c.name, tests.c.label, results.c.status)
    query = query.join_from(failures, tests, tests.c.id == failures.c.test_id)
    query = query.join(results, FAILURE_OF_RESULT).order_by(failures.c.test_id).limit(most + skip)
    query = query.where(_has_words(failures, text), failures.c.run_id == sa.bindparam("run"))
    newest = newest_runs().with_only_columns(runs.c.id).where(runs.c.failed + runs.c.error > 0)
    found: list[Row] = []
    for run_id in connection.scalars(newest.limit(FAILURE_WINDOW)).all():
        found += connection.execute(query, {"run": run_id})
        if len(found) >= most + skip:
            break
    return found[skip : skip + most]
