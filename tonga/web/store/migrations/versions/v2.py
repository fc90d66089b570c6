"""Adds the table that tells carried results from a run's own."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    sets = ("tests", "passed", "bad", "flaky")
    op.create_table(
        "tonga_carried",
        sa.Column("run_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("started", sa.DateTime, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        *(sa.Column(name, sa.LargeBinary, nullable=False) for name in sets),
    )
