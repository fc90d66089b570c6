"""Every release must open the databases in tests/data, which are never made anew."""

import shutil
from contextlib import closing

import psycopg

from tests.web.conftest import V1, Application
from tests.web.made_up import result, run_file


def restore(db, samples):
    if db.startswith("postgresql:"):
        with psycopg.connect(db) as connection:
            connection.execute((samples / "postgresql.sql").read_bytes())
    else:
        shutil.copy(samples / "sqlite.db", db)


def test_a_version_1_database_shows_its_runs_and_takes_more(db):
    restore(db, V1)
    app = Application(db)
    with closing(app.database):
        assert [row[:4:3] for row in app.table("/", "runs")] == [
            ["Run 4 jdk17", "33.33%"],
            ["Run 3 jdk17", "100%"],
            ["Run 5 jdk17, jdk21", "36.36%"],
            ["Run 2 jdk17", "66.67%"],
            ["Run 1 jdk17", "100%"],
        ]
        # Its stored page is that of other stylesheets. The second look finds the new one stored.
        assert all("6 of 14 tests failed" in app.text("/runs/5", "h1") for _ in range(2))
        assert "Run 2" in app.text("/test", "first-failed", name="cli/version")
        assert app.column("/flaky", "flaky") == ["net/fetch jdk17", "cli/version jdk17"]
        assert app.column("/search", "failures", q="test 3 -eq 4") == ["Run 5"]
        kinds = {"not-run": 1, "new-failure": 5, "quarantined": 1, "flaky": 1, "added": 5}
        assert {kind: len(app.table("/compare", kind, old=1, new=5)) for kind in kinds} == kinds

        newer = run_file(9, [result("cli/version"), result("new")], "jdk17")
        said = app.store((V1 / "results.xml").read_bytes(), newer)
        assert said == ["already stored as run 5", "stored as run 6"]
        assert app.column("/compare", "fixed") == ["cli/version jdk17"]


def test_a_version_2_database_knows_its_carried_results(db):
    samples = V1.parent / "v2"
    restore(db, samples)
    app = Application(db)
    with closing(app.database):
        history = [(row[0], row[2], row[5]) for row in app.table("/test", "history", name="victim")]
        assert history == [
            ("Run 2", "failed", "8af92fcabb"),
            ("Run 1", "passed carried", "da6f1eed82"),
        ]
        assert app.text("/runs/1", "carried").startswith("3 of these tests did not run again")
        assert app.store((samples / "results.xml").read_bytes()) == ["already stored as run 1"]
