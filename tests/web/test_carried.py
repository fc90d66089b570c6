"""Results that `--failed` carried over count once, as those of the run that gave them."""

import urllib.request

import pytest
from lxml import html

from tests.conftest import Suite
from tests.web.conftest import TOKEN, words
from tests.web.made_up import result, run_file
from tests.web.servers import serving
from tonga.model import UserError

SCRIPTS = {
    "victim": '[ ! -e "$TESTBASE/harm" ]',
    "flake": 'rm "$TESTBASE/tried" || { touch "$TESTBASE/tried"; false; }',
    "early": '[ -e "$TESTBASE/harm" ]',
    "late": '[ -e "$TESTBASE/cure" ]',
}
FIRST, SECOND, THIRD, FOURTH = "@4", "@3", "@2", "@1"


def commit(suite, name):
    """Adds an empty file. Returns the revision as pages show it."""
    return suite.write({name: ""}).commit().git("rev-parse", "HEAD")[:10]


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    """A whole run, two of --failed and a whole one. The second's commit breaks `victim`, unseen."""
    suite = Suite(tmp_path_factory.mktemp("chain").resolve() / "suite").shell_tests(SCRIPTS)
    suite.revisions = []
    for name, *options in ["start"], ["harm", "--failed"], ["cure", "--failed"], ["end"]:
        suite.revisions.append(commit(suite, name))
        suite.run("--retries", "1", *options)
    return suite


def store(suite, db, *results):
    done = suite.tonga("import", *results, "--db", db)
    assert done.status == 0, done


def history(app, name):
    """Each row's run, result and revision."""
    return [(row[0], row[2], row[5]) for row in app.table("/test", "history", name=name)]


def flakes(app):
    return {row[0]: (int(row[1]), int(row[2])) for row in app.table("/flaky", "flaky")}


def strip(app, name):
    return app.page("/search", q=name).xpath("id('tests')//*[@class='strip']/a/@title")


@pytest.mark.parametrize(
    "order",
    [(FIRST, SECOND, THIRD, FOURTH), (FOURTH, THIRD, SECOND, FIRST)],
    ids=["origin first", "origin last"],
)
def test_a_result_counts_as_its_own_runs(chain, db, app, order):
    store(chain, db, *order[:3])
    store(chain, db, order[3])
    one, two, three, four = (f"Run {order.index(n) + 1}" for n in (FIRST, SECOND, THIRD, FOURTH))
    start, harm, cure, end = chain.revisions
    assert history(app, "victim") == [(four, "failed", end), (one, "passed", start)]
    assert app.text("/test", "last-passed", name="victim").endswith(start)
    assert strip(app, "victim") == [f"{one}: passed", f"{four}: failed"]
    assert history(app, "early") == [
        (four, "passed", end),
        (two, "passed", harm),
        (one, "failed", start),
    ]
    assert history(app, "late")[1:3] == [(three, "passed", cure), (two, "failed", harm)]
    assert flakes(app) == {"flake": (2, 0)}


def test_the_first_run_that_carries_a_result_stands_in_for_its_absent_origin(chain, db, app):
    store(chain, db, THIRD, SECOND, FOURTH)
    start, harm, _, end = chain.revisions
    assert history(app, "victim") == [("Run 3", "failed", end), ("Run 2", "passed carried", start)]
    assert app.text("/test", "last-passed", name="victim").endswith(start)
    assert history(app, "early")[1:] == [("Run 2", "passed", harm)]
    assert flakes(app) == {"flake": (2, 0)}


def test_the_end_of_a_chain_alone_has_each_results_revision(chain, db, app):
    store(chain, db, THIRD)
    start, harm, cure, _ = chain.revisions
    assert [history(app, name) for name in ("victim", "early", "late")] == [
        [("Run 1", "passed carried", start)],
        [("Run 1", "passed carried", harm)],
        [("Run 1", "passed", cure)],
    ]
    assert flakes(app) == {"flake": (1, 0)}


def test_kept_runs_are_submitted_and_served(chain, db):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    env = {"TONGA_TOKEN": TOKEN}

    def text(address, part):
        with opener.open(address) as reply:
            return words(html.fromstring(reply.read()).get_element_by_id(part))

    with serving(chain, "--db", db, env=env) as url:
        said = [chain.tonga("submit", run, url, env=env).out for run in (THIRD, FOURTH)]
        assert said == [f"stored as run {n}: {url}/runs/{n}\n" for n in (1, 2)]
        assert text(f"{url}/runs/1", "carried").startswith("3 of these tests did not run again")
        assert text(f"{url}/test?name=victim", "last-passed").endswith(chain.revisions[0])
    assert chain.tonga("import", THIRD, "--db", db).out.endswith("already stored as run 1\n")


def test_a_merge_keeps_the_origins_of_its_parts(chain, db, app, tmp_path):
    chain.run("-t", "early", "--label", "other", "-o", tmp_path / "other")
    merged = tmp_path / "all.xml"
    assert chain.tonga("merge", THIRD, tmp_path / "other", "-o", merged).status == 0
    store(chain, db, merged, FIRST)
    assert history(app, "victim") == [("Run 2", "passed", chain.revisions[0])]
    assert flakes(app) == {"flake": (1, 0)}


def test_shards_count_once_when_only_their_last_merge_is_stored(suite, db, app):
    suite.shell_tests({"flake": SCRIPTS["flake"], "a": "true", "late": SCRIPTS["late"], "z": ""})
    start = commit(suite, "start")
    shards = {f"s{n}": suite.run("--retries=1", f"--shard={n}/2", "-o", f"s{n}") for n in (1, 2)}
    ((folder, failed),) = [each for each in shards.items() if each[1].status]
    (carried,) = set(failed.statuses) - {"late"}
    commit(suite, "cure")
    assert suite.run("--failed", "-o", folder).status == 0
    assert suite.tonga("merge", *shards, "-o", "all.xml").status == 0
    store(suite, db, "all.xml")
    ((_, status, revision),) = history(app, carried)
    assert (status.endswith("carried"), revision) == (True, start)
    assert flakes(app) == {"flake": (1, 0)}


def carrying(day, origin, tests):
    """A made-up run that carries results from that of the day `origin`."""
    started = f"2027-01-{origin + 1:02}T02:30:00Z"
    earlier = f'<earlier-run id="{origin}-" started="{started}" revision="commit{origin}"/>'
    return run_file(day, tests).replace(b"</selection>", b"</selection>" + earlier.encode())


def test_a_carried_result_fills_the_gap_in_an_origin_that_was_stored_midway(app):
    midway = run_file(0, [result("a", "not-run")])
    app.store(midway, carrying(1, 0, [result("a", run="0-")]))
    assert history(app, "a") == [("Run 2", "passed carried", "commit0")]


def test_a_carried_failure_is_no_change_of_verdict(app):
    failure = {"status": "failed", "message": "no island"}
    app.store(
        run_file(0, [result("a")]),
        run_file(1, [result("a", **failure)]),
        run_file(2, [result("a")]),
        carrying(3, 1, [result("a", run="1-", **failure)]),
    )
    assert app.text("/test", "last-failed", name="a").endswith("commit1")
    assert flakes(app) == {}


def test_a_result_from_an_undescribed_run_is_refused(app):
    with pytest.raises(UserError, match="a is from a run that it doesn't describe"):
        app.store(carrying(1, 0, [result("a", run="unknown")]))
