"""The tables. A change here needs a migration, and a new VERSION."""

from typing import Any

import sqlalchemy as sa

from tonga.model import STATUSES

VERSION = 2
VERSION_TABLE = "tonga_version"

METADATA = sa.MetaData()


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, primary_key=True, autoincrement=False)


def count_column(status: str) -> str:
    return status.replace("-", "_")


runs = sa.Table(
    "tonga_runs",
    METADATA,
    _key("id"),
    # The same in every file of one run; the digest also covers the verdicts.
    _required("identity", sa.Text),
    _required("digest", sa.Text),
    _required("started", sa.DateTime),  # UTC
    _required("seconds", sa.Double),
    _required("complete", sa.Boolean),
    *(_required(name, sa.Text) for name in ("labels", "hosts", "revision", "folded")),
    *(_required(count_column(name), sa.Integer) for name in ("total", *STATUSES, "flaky")),
    sa.Index("tonga_runs_identity", "identity", unique=True),
    sa.Index("tonga_runs_started", "started", "id"),
)

tests = sa.Table(
    "tonga_tests",
    METADATA,
    _key("id"),
    # `folded` is what a search reads: the two databases ignore letter case only within ASCII.
    *(_required(name, sa.Text) for name in ("label", "name", "folded")),
    # PostgreSQL's usual kind of index refuses a long name.
    sa.Index("tonga_tests_name", "name", postgresql_using="hash"),
)

# The one large table. With this key and no other index, an import only appends, a run's rows lie
# together, and a test's history is one look-up a run.
results = sa.Table(
    "tonga_results",
    METADATA,
    _key("run_id"),
    _key("test_id"),
    _required("status", sa.Text),
    _required("seconds", sa.Double),
    _required("quarantined", sa.Boolean),
    _required("flaky", sa.Boolean),
    sqlite_with_rowid=False,
)

failures = sa.Table(
    "tonga_failures",
    METADATA,
    _key("run_id"),
    _key("test_id"),
    *(_required(name, sa.Text) for name in ("status", "message", "folded")),
)

# Each run's verdicts again, packed (see packing.py), so that ranking every test over a hundred
# runs, or comparing two, reads a megabyte rather than all their rows.
verdicts = sa.Table(
    "tonga_verdicts",
    METADATA,
    _key("run_id"),
    *(_required(name, sa.LargeBinary) for name in ("passed", "bad", "flaky", "results")),
)

# The results that a run carried over, as sets of tests: one row for each run that first gave some.
# They count as that run's, whether or not it is stored, so the sets in `verdicts` leave them out.
carried = sa.Table(
    "tonga_carried",
    METADATA,
    _key("run_id"),
    sa.Column("identity", sa.Text, primary_key=True),
    _required("started", sa.DateTime),
    _required("revision", sa.Text),
    *(_required(name, sa.LargeBinary) for name in ("tests", "passed", "bad", "flaky")),
)

# Both gzipped. The page is only a cache, good while `look` names the current stylesheets.
documents = sa.Table(
    "tonga_documents",
    METADATA,
    _key("run_id"),
    _required("look", sa.Text),
    _required("page", sa.LargeBinary),
    _required("xml", sa.LargeBinary),
)

PARTS_OF_A_RUN = (results, failures, verdicts, carried, documents)
