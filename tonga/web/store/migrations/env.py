"""Alembic runs this, within the transaction that database.py has begun."""

from alembic import context

from tonga.web.store.tables import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
