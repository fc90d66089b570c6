"""The pages that show the database, on SQLite and on PostgreSQL."""

import random

from lxml import etree

from tests.web.conftest import V1, words
from tests.web.made_up import result, run_file, runs_of
from tonga.model import STATUSES
from tonga.results.comparison import TITLES, Outcome, compare

HISTORIES = {
    "steady": "PPPPPP",
    "broke": "PFPSFE",
    "broke/once": "PPPFFF",
    "retried": "PfPfPf",
    "mended": "PFPPP.",
}


def test_an_empty_database_has_every_view(app):
    assert "tonga import" in words(app.page("/"))
    assert app.text("/flaky", "h1") == "No flaky tests"
    assert "No runs are stored" in words(app.page("/compare"))
    assert app.text("/search", "h1", q="a") == "Nothing found for “a”"


def test_runs_are_listed_and_plotted_by_their_start(app):
    files = runs_of(HISTORIES)
    app.store(*reversed(files))
    rows = app.table("/", "runs")
    assert [row[0] for row in rows] == [f"Run {n}" for n in range(1, 7)]
    assert rows[0][1:6] == ["2027-01-06 02:30", "1 failed 1 error 1 flaky", "50.00%", "4", "60.0 s"]
    rates, times = app.page("/").xpath("//figure")
    dots = [(dot.findtext("title").split()[-1], dot.get("cx")) for dot in rates.iter("circle")]
    assert dots[::5] == [("100%", "0.0%"), ("50.00%", "100.0%")]
    assert len(times.xpath(".//circle")) == 6


def test_a_history_says_when_a_test_first_failed(app):
    app.store(*runs_of(HISTORIES))
    facts = "since", "last-passed", "first-failed"
    found = [app.text("/test", fact, name="broke").split()[-1] for fact in facts]
    assert found == ["commit4", "commit2", "commit1"]
    assert app.table("/test", "history", name="broke")[0][2:4] == ["error", "timed out after 30 s"]
    assert app.text("/test", "since", name="mended") is None
    assert "Run 2" in app.text("/test", "last-failed", name="mended")
    assert app.text("/test", "first-failed", name="steady") is None


def test_labels_keep_histories_apart(app):
    app.store(*runs_of({"t": "PP"}, "jdk17"), *runs_of({"t": "FF"}, "jdk21"))
    for label, status in ("jdk17", "passed"), ("jdk21", "failed"):
        assert [row[2] for row in app.table("/test", "history", name="t", label=label)] == [
            status
        ] * 2
    assert app.column("/", "runs", label="jdk17") == ["Run 2 jdk17", "Run 1 jdk17"]
    assert app.text("/flaky", "h1") == "No flaky tests"
    assert app.column("/compare", "still-failing") == ["t jdk21"]
    assert app.column("/compare", "missing", old=1, new=3) == ["t jdk17"]
    assert app.column("/compare", "missing", old=1, new=3, match="name") == []
    assert app.table("/compare", "new-failure", old=1, new=3, match="name")[0][1] == "passed 10 ms"


def test_a_test_that_broke_or_was_mended_once_is_not_flaky(app):
    app.store(*runs_of(HISTORIES))
    assert [row[:3] for row in app.table("/flaky", "flaky")] == [
        ["retried", "3", "0"],
        ["broke", "0", "3"],
    ]


def test_compare_agrees_with_the_command_on_random_runs(app):
    chance = random.Random(7)

    def outcome(name):
        status = chance.choice([*STATUSES, "passed", "passed", "passed"])
        seconds = chance.choice([0, 0.1, 0.35, 1, 1.49, 1.5])
        flaky = status == "passed" and chance.random() < 0.2
        return Outcome("", name, status, seconds, chance.random() < 0.2, flaky)

    def xml(test):
        flags = {flag: "true" for flag in ("flaky", "quarantined") if getattr(test, flag)}
        return result(test.name, test.status, test.seconds, **flags)

    old, new = ([outcome(f"t{n}") for n in chance.sample(range(450), 400)] for _ in range(2))
    app.store(run_file(0, list(map(xml, old))), run_file(1, list(map(xml, new))))
    expected = compare(old, new, True)
    for kind in TITLES:
        names = sorted(change.name for change in expected.changes[kind])
        assert names
        assert sorted(app.column("/compare", kind, kind=kind)) == names
    assert f"Unchanged {expected.unchanged}" in words(app.page("/compare"))


def test_search_takes_words_as_text_in_any_case(app):
    names = ["net/Ünï", "100%", "a_b", "axb", "it's", "back\\slash", "long" + "x" * 4000]
    broken = result("net/dns", "failed", message="Connection RESET by peer")
    app.store(run_file(0, [*map(result, names), broken], revision="9fceb02d"))
    searches = {"ÜNÏ net": 0, "%": 1, "a_": 2, "'": 4, "\\": 5, "longx": 6}
    for text, place in searches.items():
        assert app.column("/search", "tests", q=text) == [names[place]]
    assert app.table("/search", "failures", q="peer reset")[0][:2] == ["Run 1", "net/dns"]
    assert app.column("/search", "runs", q="9FCE") == ["Run 1"]
    assert app.text("/search", "h1", q="\0") == "Nothing found for “␀”"


def test_pages_reach_every_row(app):
    names = [f"t{n:03}" for n in range(120)]
    app.store(run_file(0, [result(name, "failed", message="tea") for name in names]))
    pages = [{"q": "t", "page": page} for page in (1, 2, 3)]
    assert [name for page in pages for name in app.column("/search", "tests", **page)] == names
    assert [row[1] for page in pages for row in app.table("/search", "failures", **page)] == names
    assert [bool(app.page("/search", **page).xpath("//a[@rel='next']")) for page in pages] == [
        True,
        True,
        False,
    ]


def test_a_run_gives_its_file_back(app):
    original = (V1 / "results.xml").read_bytes()
    app.store(original)
    response = app.client.get("/runs/1/results.xml")
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert etree.tostring(etree.XML(response.data)) == etree.tostring(etree.XML(original))


def test_a_wrong_address_is_explained(app):
    app.store(*runs_of({"t": "P"}))
    for path, status, cause in [
        ("/runs/2", 404, "no run 2"),
        ("/runs/99999999999999999999", 404, "not found"),
        ("/test?name=other", 404, "has a test “other”"),
        ("/compare?old=x", 400, "whole number"),
        ("/?page=-1", 400, "whole number"),
        ("/search?q=" + "x" * 501, 400, "500 characters"),
        ("/live", 404, "--live DIR"),
    ]:
        response = app.client.get(path)
        assert (response.status_code, cause in response.text) == (status, True), path
    for path in "/?page=999999999", "/test?name=t&page=9", "/search?q=t&page=999999999":
        assert not app.page(path).xpath("//td")
