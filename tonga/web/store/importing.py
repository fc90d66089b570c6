"""Puts runs into the database: each once, and all of them or none."""

import pickle
import tempfile
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import sqlalchemy as sa

from tonga.model import PASSED, UserError
from tonga.results.page import PageMaker
from tonga.results.reading import ValidStream
from tonga.web.store import tables
from tonga.web.store.database import Database
from tonga.web.store.documents import Documents, documents_of
from tonga.web.store.intake import Intake, IntakeReader
from tonga.web.store.packing import pack_results, pack_set
from tonga.web.store.tables import runs, tests

STORED, UPDATED, KNOWN = "stored as", "updated", "already stored as"
_ROWS_AT_ONCE = 5000


class Receipt(NamedTuple):
    source: str
    what: str
    run_id: int

    def __str__(self) -> str:
        return f"{self.what} run {self.run_id}"


def import_runs(database: Database, streams: Iterable[ValidStream]) -> list[Receipt]:
    # The slow part comes first, and waits on disk, so that other writers are held up briefly.
    with tempfile.TemporaryFile() as spool:
        count = 0
        for stream in streams:
            spool.write(pickle.dumps(_prepare(database, stream)))
            count += 1
        spool.seek(0)
        with database.writing() as connection:
            return [store_run(connection, *pickle.load(spool)) for _ in range(count)]


def _prepare(database: Database, stream: ValidStream) -> tuple[Intake, Documents | None]:
    reader, maker = IntakeReader(stream.path), PageMaker()
    for batch in stream.batches():
        reader.add(batch)
        maker.add(batch)
    intake = reader.finish(stream.rest)
    with database.reading() as connection:
        earlier = _earlier(connection, intake)
    is_known = earlier is not None and earlier.digest == intake.run["digest"]
    return intake, None if is_known else documents_of(maker, stream.rest)


def _earlier(connection: sa.Connection, intake: Intake) -> Any:
    query = sa.select(runs).where(runs.c.identity == intake.run["identity"])
    return connection.execute(query).first()


def store_run(connection: sa.Connection, intake: Intake, documents: Documents | None) -> Receipt:
    """Within a writer's transaction. A run that is known to be stored needs no documents."""
    earlier = _earlier(connection, intake)
    if earlier and not (documents and _supersedes(intake, earlier)):
        return Receipt(intake.source, KNOWN, earlier.id)
    if documents is None:
        raise UserError(f"{intake.source}: its run was removed during the import: try again")
    run_id = earlier.id if earlier else _next_id(connection, runs)
    if earlier:
        connection.execute(runs.delete().where(runs.c.id == run_id))
        for table in tables.PARTS_OF_A_RUN:
            connection.execute(table.delete().where(table.c.run_id == run_id))
    connection.execute(runs.insert(), {"id": run_id, **intake.run})
    connection.execute(tables.documents.insert(), {"run_id": run_id, **documents._asdict()})
    _store_results(connection, run_id, intake)
    return Receipt(intake.source, UPDATED if earlier else STORED, run_id)


def _supersedes(intake: Intake, earlier: Any) -> bool:
    """A run that was imported while it went on gives way to a later file of itself."""
    run = intake.run
    if run["digest"] == earlier.digest:
        return False
    if run["not_run"] == earlier.not_run or run["total"] != earlier.total:
        raise UserError(
            f"{intake.source}: has the id and start of stored run {earlier.id}, but other results"
        )
    return bool(run["not_run"] < earlier.not_run)


def _store_results(connection: sa.Connection, run_id: int, intake: Intake) -> None:
    ids = _test_ids(connection, intake.tests)
    results = [(test, *result) for test, result in zip(ids, intake.results, strict=True)]
    _insert(connection, tables.results, ((run_id, *result) for result in sorted(results)))
    failures = (
        (run_id, ids[number], status, message or reason, f"{reason}\n{message}".casefold())
        for number, status, reason, message in intake.failures
    )
    _insert(connection, tables.failures, failures)
    own = set(range(len(ids))).difference(*(origin.numbers for origin in intake.origins))
    _insert(
        connection, tables.verdicts, [(run_id, *_sets(intake, ids, own), pack_results(results))]
    )
    for identity, started, revision, numbers in intake.origins:
        tested = pack_set([ids[number] for number in numbers])
        row = run_id, identity, started, revision, tested, *_sets(intake, ids, set(numbers))
        connection.execute(tables.carried.insert().values(row))


def _sets(intake: Intake, ids: list[int], numbers: set[int]) -> list[bytes]:
    """Of these tests, those that passed, were bad, and wavered."""
    passed = (number for number, result in enumerate(intake.results) if result[0] == PASSED)
    groups = passed, (failure[0] for failure in intake.failures), intake.wavering
    return [pack_set([ids[number] for number in group if number in numbers]) for group in groups]


def _test_ids(connection: sa.Connection, wanted: list[tuple[str, str]]) -> list[int]:
    """Adds the tests that are new. Ids are handed out here, so that they have no gaps."""
    query = sa.select(tests.c.label, tests.c.name, tests.c.id)
    query = query.where(tests.c.label.in_({label for label, _ in wanted}))
    ids = {(label, name): number for label, name, number in connection.execute(query).all()}
    new = list(enumerate([test for test in wanted if test not in ids], _next_id(connection, tests)))
    rows = ((number, label, name, f"{name}\n{label}".casefold()) for number, (label, name) in new)
    _insert(connection, tests, rows)
    ids.update((test, number) for number, test in new)
    return [ids[test] for test in wanted]


def _next_id(connection: sa.Connection, table: sa.Table) -> int:
    return int(connection.scalar(sa.select(sa.func.max(table.c.id))) or 0) + 1


def _insert(connection: sa.Connection, table: sa.Table, rows: Iterable[tuple[Any, ...]]) -> None:
    """By each driver's own quickest way. Rows have every column, in order."""
    if connection.dialect.name == "sqlite":
        statement, left = str(table.insert().compile(connection)), iter(rows)
        while some := list(islice(left, _ROWS_AT_ONCE)):
            connection.exec_driver_sql(statement, some)
        return
    cursor: Any = connection.connection.cursor()
    with cursor.copy(f"COPY {table.name} ({', '.join(table.c.keys())}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
