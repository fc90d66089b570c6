"""What the live view learns from a results folder."""

import pytest

from tests.web.conftest import Application
from tests.web.made_up import result, run_file

WAITS = 'until [ -e "$TESTBASE/go" ]; do sleep 0.02; done'


@pytest.fixture
def news(suite, tmp_path):
    app = Application(str(tmp_path / "db"), (str(suite.root / "tonga-results"),))
    return lambda **asked: app.client.get("/live/news", query_string=asked).json


def test_a_killed_run_is_told_from_a_slow_one_and_followed_when_resumed(suite, news):
    assert news()["state"] == "waiting"
    suite.write({"quick.sh": "true", "slow&.sh": WAITS})
    run = suite.write({"all.testlist": "quick shell\n'slow&' shell\n"}).start("run", "-j", "2")
    suite.wait_until(lambda: [each["number"] for each in news()["running"]] == ["1"])
    first = news()
    assert (first["state"], first["names"]) == ("running", ["quick", "slow&"])
    assert first["outcomes"] == [[0, "passed", ""]]
    again = news(key=first["key"], seen=1)
    assert (again["names"], again["outcomes"]) == (None, [])

    run.kill()
    suite.finish(run)
    suite.wait_until(lambda: news()["state"] == "killed" and not suite.processes())
    assert news()["running"] == []

    suite.write({"go": ""}).run("--resume")
    last = news(key=first["key"], seen=1)
    assert (last["state"], last["names"]) == ("ended", first["names"])
    assert last["outcomes"] == [[0, "passed", ""], [1, "passed", ""]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("results.xml", run_file(0, [result("a")])[:-9], "not a whole XML file"),
        ("results.xml", run_file(0, [result("a", "lost")]), "not a valid results file"),
        ("journal", b"tonga journal 2\x1e\n" * 3, "not a journal that this version"),
        ("journal", b"tonga journal 1\x1e\nF\x1f0\x1f<\x1f\x1e\n", "damaged"),
        ("journal/folder", b"", "Is a directory"),
    ],
    ids=range(5),
)
def test_a_folder_that_cannot_be_read_stays_an_error(suite, news, name, content, cause):
    suite.write({f"tonga-results/{name}": content})
    assert [cause in news()["error"] for _ in range(2)] == [True, True]
