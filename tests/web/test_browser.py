"""The web application in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.cluster.conftest import lab  # noqa: F401 - a fixture
from tests.web.conftest import TOKEN, Application
from tests.web.made_up import result, run_file
from tests.web.servers import serving

MARKUP = "</script><img src=x onerror=\"document.title='run'\">&lt;{{7*7}}#?'"


def waits_for(name):
    return f'until [ -e "${{SHARED-$TESTBASE}}/{name}" ]; do sleep 0.02; done\n'


@pytest.fixture
def page(browser):
    """No script may fail, and the server's policy may block nothing."""
    faults = []
    with browser.new_context(http_credentials={"username": "me", "password": TOKEN}) as context:
        made = context.new_page()
        made.on("pageerror", lambda fault: faults.append(fault.message))
        made.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        yield made
    assert not faults


def test_a_live_run_is_watched_from_before_it_starts_to_its_end(suite, page):
    suite.write(
        {
            "all.testlist": "cli/*.sh shell\nnet/fetch shell FIXTURES=web\n",
            "cli/help.sh": "true",
            "cli/<b>.sh": waits_for("first") + "fail '<img src=x> is missing'",
            "net/fetch.sh": waits_for("second"),
            "fixtures/web.sh": "start() { sleep 600 & }",
        }
    )
    headline, tree = page.locator("#headline"), page.locator("#tree")
    with serving(suite) as url:
        page.goto(f"{url}/live")
        expect(headline).to_have_text("Waiting for a run")
        run = suite.start("run", "-j", "3", "--label", "night")
        expect(headline).to_have_text("Running: 1 of 3 done")
        expect(page.locator("#running b")).to_have_count(2)
        expect(page.locator("#fixtures")).to_have_text("upweb")
        expect(tree.locator(".running[data-folder]")).to_have_count(2)
        expect(tree.locator(".passed[data-test]")).to_contain_text("help")

        suite.write({"first": ""})
        expect(headline).to_have_text("Running: 2 of 3 done, 1 failed")
        expect(tree.locator(".failed[data-folder]")).to_contain_text("cli/")
        expect(page.locator("#failures")).to_contain_text("<img src=x> is missing")
        expect(page.locator("#running b")).to_have_text(["net/fetch"])

        suite.write({"second": ""})
        assert suite.finish(run).status == 1
        expect(headline).to_have_text("Finished: 1 of 3 tests failed")
        expect(tree.locator(".passed[data-folder]")).to_contain_text("net/")
        expect(page.locator("#fixtures")).to_have_text("stoppedweb")
        expect(page.locator("#running")).to_be_hidden()
        page.locator("#failures").get_by_role("link").click()
        expect(page.locator("#test .rerun")).to_contain_text("-t 'cli/<b>'")
        page.get_by_role("link", name="Back to the live view").click()
        expect(headline).to_have_text("Finished: 1 of 3 tests failed")
    expect(headline).to_have_text("No news of the run")


def test_the_live_view_shows_agents(suite, lab, page):  # noqa: F811
    suite.shell_tests({"t": waits_for("go") + 'test ! -e "$TESTBASE/tonga.db"'})
    lab.agent("island")
    with serving(suite) as url:
        run = lab.start()
        page.goto(f"{url}/live")
        expect(page.locator("#agents")).to_have_text("connectedisland1 of 1 busy")
        expect(page.locator("#running small")).to_have_text("island")
        suite.write({"go": ""})
        expect(page.locator("#headline")).to_have_text("Finished: 1 of 1 test passed")
    assert suite.finish(run).status == 0


def test_links_lead_through_every_view_and_markup_stays_text(suite, page):
    output = "<stdout>the needle</stdout>"
    Application(str(suite.root / "tonga.db")).store(
        *(
            run_file(day, [result(MARKUP, status, 1, MARKUP, output)], MARKUP, MARKUP, MARKUP)
            for day, status in enumerate(["passed", "failed", "passed", "failed"])
        )
    )

    def follow(link, heading):
        link.first.click()
        expect(page.locator("h1")).to_contain_text(heading)
        expect(page.locator("img")).to_have_count(0)

    with serving(suite, "--allow-host", "ci.example", env={"TONGA_TOKEN": TOKEN}) as url:
        page.goto(url)
        follow(page.get_by_role("link", name="Changes"), "1 new failure")
        expect(page.locator("#new-failure .message")).to_have_text(MARKUP)
        page.get_by_label("Old").select_option("2")
        follow(page.get_by_role("button", name="Compare"), "No new failures")
        follow(page.get_by_role("link", name="Flaky"), "1 flaky test")
        page.get_by_label("Search").fill(MARKUP)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text(f"Results for “{MARKUP}”")
        expect(page.locator("img")).to_have_count(0)
        follow(page.locator("#tests .name a"), MARKUP)
        follow(page.locator("#last-passed a"), "passed")
        expect(page.get_by_text("the needle")).to_be_visible()
        follow(page.get_by_role("link", name="History"), MARKUP)
        follow(page.get_by_role("link", name="Runs"), "Runs")
        follow(page.get_by_role("link", name="Run 4"), "failed")
        follow(page.get_by_role("link", name="History"), MARKUP)
