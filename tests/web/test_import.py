"""`tonga import`, and the database that it fills."""

import shutil
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.web.conftest import V1, WITHOUT_THE_EXTRA, Application
from tests.web.made_up import result, run_file, runs_of
from tonga.model import UserError
from tonga.web.store import tables
from tonga.web.store.database import Database

GOOD = run_file(0, [result("a"), result("b", "failed")])


def contents(app):
    with app.database.reading() as connection:
        return {
            name: sorted(connection.execute(table.select()))
            for name, table in tables.METADATA.tables.items()
        }


def test_a_real_run_is_stored_once(suite, db, app):
    suite.shell_tests({"good": "true", "bad": "fail 'no such island'"}).run()
    assert (
        suite.tonga("import", "tonga-results", "--db", db).out == "tonga-results: stored as run 1\n"
    )
    before = contents(app)
    saved_again = (suite.root / "tonga-results/results.xml").read_bytes().replace(b">\n", b">\r\n")
    assert app.store(b"\xef\xbb\xbf" + saved_again) == ["already stored as run 1"]
    assert contents(app) == before
    assert "no such island" in app.table("/test", "history", name="bad")[0][3]


def test_one_bad_file_stores_nothing(suite, db, app):
    suite.write({"good.xml": GOOD, "cut.xml": GOOD[:-20]})
    done = suite.tonga("import", "good.xml", "cut.xml", env={"TONGA_DB": db})
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("tonga: cut.xml:7: not a whole XML file")
    assert not any(contents(app).values())


def test_a_failure_while_writing_stores_nothing(app):
    app.store(GOOD)
    before, impostor = contents(app), run_file(0, [result("a"), result("b")])
    with pytest.raises(UserError, match="id and start of stored run 1, but other results"):
        app.store(run_file(1, [result("new")]), impostor)
    assert contents(app) == before


def test_a_run_imported_midway_gives_way_to_its_end(app):
    midway = run_file(0, [result("a"), result("b", "not-run")])
    assert app.store(midway, GOOD, midway) == [
        "stored as run 1",
        "updated run 1",
        "already stored as run 1",
    ]
    assert [row[2] for row in app.table("/test", "history", name="b")] == ["failed"]


def test_imports_at_once_into_a_new_database_take_turns(db):
    files = runs_of({"a": "PFP", "b": "FPP"})

    def store_all(first):
        app = Application(db)
        with closing(app.database):
            return [app.store(data)[0] for data in files[first:] + files[:first]]

    with ThreadPoolExecutor() as pool:
        said = [line for lines in pool.map(store_all, range(3)) for line in lines]
    assert sorted(line for line in said if "already" not in line) == [
        f"stored as run {n}" for n in (1, 2, 3)
    ]


def test_the_migrations_make_the_tables_that_the_code_uses(app):
    with app.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "tonga_version"})
        assert compare_metadata(context, tables.METADATA) == []
        assert context.get_current_revision() == str(tables.VERSION)


def test_a_newer_database_is_refused(db, app):
    with app.database.writing() as connection:
        connection.execute(sa.text("UPDATE tonga_version SET version_num = '99'"))
    with pytest.raises(UserError, match="version 99 is from a newer tonga"):
        Database(db)


def test_other_files_are_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE songs (name)")
    shutil.copy(V1 / "results.xml", tmp_path)
    for name, cause in ("other.db", "not a tonga database"), ("results.xml", "is not a database"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UserError, match=f"{name}: .*{cause}"):
            Database(str(tmp_path / name))
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:hunter22@{}/x", r"me:\*\*\*@127.0.0.1:\d+/x: .*refused"),
        ("postgresql://me:p@hunter22@{}/x", "write a password's @ as %40"),
        ("mysql://me:hunter22@{}/x", "can't keep results in that mysql database"),
        ("postgresql:/me:hunter22@{}/x", "no database URL"),
        ("sqlite://", "can't keep results"),
        ("sqlite:///no/such/a.db", "there is no folder no/such "),
    ],
)
def test_a_bad_url_is_explained_without_its_password(url, cause):
    with socket.socket() as deaf, pytest.raises(UserError, match=cause) as refusal:
        deaf.bind(("127.0.0.1", 0))
        Database(url.format("{}:{}".format(*deaf.getsockname())))
    assert "hunter22" not in str(refusal.value)


@pytest.mark.parametrize("command", [["import", V1], ["serve", "--port", "0"]])
def test_without_the_extra_it_says_what_to_install(suite, command):
    done = suite.tonga(*command, before=WITHOUT_THE_EXTRA)
    assert done.status == 2
    assert "pip install '.[web]'" in done.err
    assert not list(suite.root.iterdir())
