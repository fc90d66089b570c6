"""Opens a database, brings its tables up to date, and lets one writer in at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa

from tonga.model import UserError
from tonga.web.store.tables import VERSION, VERSION_TABLE

_WRITERS_LOCK = int.from_bytes(b"tonga")
_WRITERS_PATIENCE = 600
_CONNECT_PATIENCE = 15
_FORMS = "give --db a file, sqlite:///FILE or postgresql://USER@HOST/NAME"


class DatabaseError(UserError):
    pass


class Database:
    def __init__(self, given: str) -> None:
        """`given` is a URL, or the path of an SQLite file. Raises UserError."""
        url = _parse(given)
        self._is_sqlite = url.drivername == "sqlite"
        self.name = _name(url)
        """For showing: it has no password."""
        self._engine = _engine(url)
        try:
            self._prepare()
        except UserError:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A transaction that sees no import that ends meanwhile."""
        snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        with self._transaction("BEGIN" if self._is_sqlite else snapshot) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction that begins once no other writer, in any process, has one."""
        lock = f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
        with self._transaction("BEGIN IMMEDIATE" if self._is_sqlite else lock) as connection:
            yield connection

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(opening)
                yield connection
        except (sa.exc.DBAPIError, self._engine.dialect.loaded_dbapi.Error) as problem:
            cause = str(getattr(problem, "orig", problem)).partition("\n")[0]
            raise DatabaseError(f"{self.name}: {cause}") from None

    def _prepare(self) -> None:
        with self.reading() as connection:
            version = self._version(connection)
        if version < VERSION:
            with self.writing() as connection:
                # Again, since another process may have been first.
                if self._version(connection) < VERSION:
                    _migrate(connection)
        if self._is_sqlite:
            # Lets pages be read during an import. If another process is in the way, or the file
            # is read-only, the database works without.
            with suppress(sa.exc.OperationalError), self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def _version(self, connection: sa.Connection) -> int:
        tables = sa.inspect(connection).get_table_names()
        if VERSION_TABLE not in tables:
            if tables and self._is_sqlite:
                raise UserError(f"{self.name}: not a tonga database: it has other tables")
            return 0
        version = str(connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}")))
        if not version.isdecimal() or int(version) > VERSION:
            raise UserError(
                f"{self.name}: database version {version} is from a newer tonga"
                f" (this one reads up to {VERSION}): upgrade"
            )
        return int(version)


def _parse(given: str) -> sa.URL:
    """No message repeats `given`, which may hold a password."""
    try:
        is_url = ":/" in given
        url = sa.make_url(given) if is_url else sa.URL.create("sqlite", database=given)
    except (sa.exc.ArgumentError, ValueError):
        raise UserError(f"that is no database URL: {_FORMS}") from None
    kind = url.get_backend_name().lower()
    if kind in ("postgres", "postgresql"):
        if "@" in (url.host or "") + (url.database or ""):
            raise UserError("in a database URL, write a password's @ as %40 and its / as %2F")
        return url.set(drivername="postgresql+psycopg")
    if kind != "sqlite" or url.host or url.database in (None, "", ":memory:"):
        raise UserError(f"tonga can't keep results in that {kind} database: {_FORMS}")
    # SQLite would only say that it can't open the file.
    if not os.path.isdir(folder := os.path.dirname(url.database or "") or "."):
        raise UserError(f"there is no folder {folder} for the database")
    return sa.URL.create("sqlite", database=url.database)


def _name(url: sa.URL) -> str:
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def _engine(url: sa.URL) -> sa.Engine:
    if url.drivername == "sqlite":
        # With no isolation level, the driver leaves BEGIN to us.
        options = {"timeout": _WRITERS_PATIENCE, "isolation_level": None}
        # The last connection to close folds the log into the file, which can then be copied.
        return sa.create_engine(url, connect_args=options, poolclass=sa.NullPool)
    # A prepared statement would keep the plan that it got while the tables were small.
    options = {"connect_timeout": _CONNECT_PATIENCE, "prepare_threshold": None}
    return sa.create_engine(url, connect_args=options, client_encoding="utf8", pool_pre_ping=True)


def _migrate(connection: sa.Connection) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    folder = os.path.join(os.path.dirname(__file__), "migrations")
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(settings, "head")
