"""JUnit XML in $SUBTESTS, from a test of any type."""

from tests.conftest import require

GOOD = '<testcase classname="a" name="good" time="1,500.5"/>'
BAD = '<testcase name="bad"><failure message="too big">trace</failure></testcase>'


def in_suite(text, attributes=""):
    return f"<testsuite{attributes}>{text}</testsuite>"


REPORTS = {
    "good": (in_suite(GOOD), "passed", None),
    "marked": ("\ufeff" + in_suite(f"\r\n{GOOD}\r\n"), "passed", None),
    "bad": (
        f"<testsuites>{in_suite(GOOD + GOOD)}{in_suite(BAD)}</testsuites>",
        "failed",
        "subtest",
    ),
    "skipped": (in_suite('<testcase name="a"><skipped/></testcase>'), "skipped", "skip"),
    "no-cases": (in_suite(""), "error", "empty"),
    "no-text": ("", "error", "incomplete"),
    "cut": ("<testsuite>" + GOOD, "error", "incomplete"),
    "malformed": (in_suite(GOOD + "<a></b>"), "error", "report"),
    "other": ("<html/>", "error", "report"),
    "entities": ('<!DOCTYPE testsuite [<!ENTITY a "b">]>' + in_suite(GOOD), "error", "report"),
    "only-counted": (in_suite(GOOD, ' failures="1"'), "error", "report"),
    "suite-error": (in_suite(GOOD + "<error>no db</error>"), "error", "subtest"),
    "deep": (in_suite(GOOD + "<a>" * 5000 + "</a>" * 5000), "error", "report"),
}


def test_reports(suite):
    suite.write({f"{name}.xml": text.encode() for name, (text, *_) in REPORTS.items()})
    scripts = {name: f'cp "$TESTDIR/{name}.xml" "$SUBTESTS"' for name in REPORTS} | {
        "exits": 'cp "$TESTDIR/good.xml" "$SUBTESTS"; exit 1',
        "hides": 'cp "$TESTDIR/bad.xml" "$SUBTESTS"; exit 77',
        "folder": 'mkdir "$SUBTESTS"; cd "$TESTDIR"; cp good.xml other.xml marked.xml "$SUBTESTS"',
        "pipe": 'mkfifo "$SUBTESTS"',
        "silent": "true",
    }
    run = suite.shell_tests(scripts).run()
    assert {name: run.verdict(name) for name in run.statuses} == {
        **{name: (status, reason) for name, (_, status, reason) in REPORTS.items()},
        "exits": ("failed", "exit"),
        "hides": ("failed", "subtest"),
        "folder": ("passed", None),
        "pipe": ("error", "report"),
        "silent": ("passed", None),
    }
    assert run.cases("bad") == {"a.good": "passed", "a.good (2)": "passed", "bad": "failed"}
    assert float(run["good"].find("subtest").get("time")) == 1500.5
    assert "  FAIL bad\n    too big\n      trace\n" in run.out
    assert len(run.cases("folder")) == 2
    assert not list(run.folder.rglob("*subtests.xml"))


def test_ctest(suite):
    require("ctest")
    tests = 'add_test(yes true)\nadd_test(no sh -c "echo why; false")\nadd_test(lost /no/such)\n'
    script = 'cp "$TESTDIR"/*.cmake .\nctest --output-junit "$SUBTESTS"'
    run = suite.write({"CTestTestfile.cmake": tests}).shell_tests({"c": script}).run()
    assert run.cases("c") == {"yes": "passed", "no": "failed", "lost": "error"}
    assert run.case_message("c", "lost") == "Unable to find executable"
    assert "why" in run["c"].findtext("subtest/diagnostics")
