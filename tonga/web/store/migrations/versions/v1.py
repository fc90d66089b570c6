"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _keys(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer, primary_key=True, autoincrement=False) for name in names]


def _of(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "tonga_runs",
        *_keys("id"),
        *_of(sa.Text, "identity", "digest"),
        *_of(sa.DateTime, "started"),
        *_of(sa.Double, "seconds"),
        *_of(sa.Boolean, "complete"),
        *_of(sa.Text, "labels", "hosts", "revision", "folded"),
        *_of(sa.Integer, "total", "passed", "failed", "error", "skipped", "known_failure"),
        *_of(sa.Integer, "excluded", "not_run", "flaky"),
    )
    op.create_index("tonga_runs_identity", "tonga_runs", ["identity"], unique=True)
    op.create_index("tonga_runs_started", "tonga_runs", ["started", "id"])
    op.create_table("tonga_tests", *_keys("id"), *_of(sa.Text, "label", "name", "folded"))
    op.create_index("tonga_tests_name", "tonga_tests", ["name"], postgresql_using="hash")
    op.create_table(
        "tonga_results",
        *_keys("run_id", "test_id"),
        *_of(sa.Text, "status"),
        *_of(sa.Double, "seconds"),
        *_of(sa.Boolean, "quarantined", "flaky"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tonga_failures",
        *_keys("run_id", "test_id"),
        *_of(sa.Text, "status", "message", "folded"),
    )
    op.create_table(
        "tonga_verdicts",
        *_keys("run_id"),
        *_of(sa.LargeBinary, "passed", "bad", "flaky", "results"),
    )
    op.create_table(
        "tonga_documents",
        *_keys("run_id"),
        *_of(sa.Text, "look"),
        *_of(sa.LargeBinary, "page", "xml"),
    )
