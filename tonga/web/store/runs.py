"""Questions about runs."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from tonga.web.store.tables import runs

Row = Any
NEWEST_FIRST = (runs.c.started.desc(), runs.c.id.desc())


def newest_runs(labels: str | None = None) -> sa.Select[Any]:
    query = sa.select(runs).order_by(*NEWEST_FIRST)
    return query if labels is None else query.where(runs.c.labels == labels)


def list_runs(
    connection: sa.Connection, labels: str | None, most: int, skip: int = 0
) -> Sequence[Row]:
    return connection.execute(newest_runs(labels).limit(most).offset(skip)).all()


def all_labels(connection: sa.Connection) -> list[str]:
    """A merged run's several labels count as one."""
    return sorted(connection.scalars(sa.select(runs.c.labels).distinct()))


def find_run(connection: sa.Connection, run_id: int) -> Row | None:
    return connection.execute(sa.select(runs).where(runs.c.id == run_id)).first()


def run_before(connection: sa.Connection, run: Row) -> Row | None:
    """The previous run with the same labels."""
    is_earlier = sa.tuple_(runs.c.started, runs.c.id) < (run.started, run.id)
    return connection.execute(newest_runs(run.labels).where(is_earlier).limit(1)).first()
