import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import require
from tests.results.samples import VERSION_1, result, results

MARKUP = "<img src=x onerror=document.title=1>"


def compare(suite, old, new, *options):
    suite.write({"old.xml": results(old), "new.xml": results(new)})
    return suite.tonga("compare", "old.xml", "new.xml", *options)


def sections(done):
    """The names below each heading."""
    blocks = re.findall(r"^(\w.*) \([\d,]+\)\n((?:  .*\n)+)", done.out, re.MULTILINE)
    return {title: re.findall(r"^  (\S.*?): ", body, re.MULTILINE) for title, body in blocks}


def test_two_real_runs(suite):
    suite.shell_tests({"breaks": "true", "heals": "false", "goes": "true"}).run("-o", "old")
    suite.shell_tests({"breaks": "test 3 -eq 4", "heals": "true", "comes": "exit 99"}).run()
    done = suite.tonga("compare", "old", "tonga-results")
    assert sections(done) == {
        "New failures": ["breaks", "comes"],
        "Missing": ["goes"],
        "Fixed": ["heals"],
    }
    assert "  breaks: passed -> failed\n    breaks.sh:1: test 3 -eq 4\n" in done.out
    assert (done.status, done.out.splitlines()[-1][:14]) == (1, "2 new failures")


def test_what_is_listed_without_failing(suite):
    pairs = [
        (result("same"), result("same")),
        (result("noise", time=0.01), result("noise", time=0.1)),
        (result("drift", time=100), result("drift", time=110)),
        (result("slow", time=1), result("slow", time=2)),
        (result("slowest", time=1), result("slowest", time=9)),
        (result("old", "failed"), result("old", "error")),
        (result("hushed", "failed"), result("hushed", "skipped")),
        (result("shaky"), result("shaky", flaky="true")),
        (result("held"), result("held", "failed", quarantined="true")),
        (result("gone"), result("added")),
    ]
    done = compare(suite, *zip(*pairs, strict=True))
    assert done.status == 0
    assert sections(done) == {
        "Missing": ["gone"],
        "New failures in quarantine": ["held"],
        "Now skipped, excluded or expected to fail": ["hushed"],
        "Newly flaky": ["shaky"],
        "Slower": ["slowest", "slow"],
        "Still failing": ["old"],
        "New tests": ["added"],
    }


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("skipped", "error"),
        ("known-failure", "failed"),
        ("not-run", "failed"),
        ("failed", "not-run"),
    ],
)
def test_what_fails(suite, before, now):
    assert compare(suite, [result("t", before)], [result("t", now)]).status == 1


def test_one_shard_stands_only_for_itself(suite):
    suite.shell_tests({"a": "true", "b": "true"}).run("-o", "whole")
    suite.run("--shard", "1/2", "-o", "half")
    done = suite.tonga("compare", "whole", "half")
    assert (done.status, "shard 2/2 is missing" in done.out) == (1, True)
    assert suite.tonga("compare", "half", "half").status == 0


def test_labels_identify_tests_unless_ignored(suite):
    def sides():
        return [result("t", "failed", label="a")], [result("t", "failed", label="b")]

    done = compare(suite, *sides())
    assert (done.status, "--ignore-labels" in done.out) == (1, True)
    assert sections(compare(suite, *sides(), "--ignore-labels")) == {"Still failing": ["t"]}
    assert suite.tonga("compare", VERSION_1, "new.xml", "--ignore-labels").status == 2


def test_long_lists_are_cut_unless_verbose(suite):
    done = compare(suite, [], [result(f"t{n}", "failed") for n in range(60)])
    assert "and 10 more" in done.out
    assert len(sections(suite.tonga("compare", "old.xml", "new.xml", "-v"))["New failures"]) == 60


def test_the_page_has_a_column_for_each_label(suite):
    old = [result(MARKUP, label=label) for label in ("jdk17", MARKUP)]
    new = [result(MARKUP, label="jdk17")]
    new.append(result(MARKUP, "failed", label=MARKUP, texts={"message": MARKUP}))
    assert compare(suite, old, new, "-o", "changes.html").status == 1
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=require("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((suite.root / "changes.html").as_uri())
        expect(page.locator("h1")).to_have_text("1 new failure")
        expect(page.locator("#new-failure th")).to_have_text(["Test", "jdk17", MARKUP])
        cells = [MARKUP, "passed", f"passed → failed{MARKUP}"]
        expect(page.locator("#new-failure td")).to_have_text(cells)
        assert (page.locator("img").count(), len(requests)) == (0, 1)
