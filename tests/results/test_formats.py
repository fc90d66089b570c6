"""Each format is read back by a reader that isn't tonga's."""

import random
import re
import subprocess
from collections import Counter

import junitparser
import pytest
from markdown_it import MarkdownIt

from tests.conftest import require
from tests.results.samples import STATUSES, VERSION_1, awkward_text, result, results


def report(suite, source, format):
    done = suite.tonga("report", source, "--format", format)
    assert (done.status, done.err) == (0, ""), done
    return done.out


def junit_cases(text):
    """The cases, once the counts that the file states are seen to be theirs."""
    document = junitparser.JUnitXml.fromstring(text.encode())
    (only,) = document
    stated = [(e.tests, e.failures, e.errors, e.skipped) for e in (document, only)]
    only.update_statistics()
    assert stated == [(only.tests, only.failures, only.errors, only.skipped)] * 2
    return list(only)


def outcome(case):
    return type(case.result[0]).__name__ if case.result else "passed"


def prove(suite, text):
    suite.write({"out.tap": text.encode()})
    command = [require("prove"), "--exec", "cat", "out.tap"]
    done = subprocess.run(command, cwd=suite.root, capture_output=True, text=True, check=False)
    assert "Parse errors" not in done.stdout, done.stdout
    return done


def failed_points(proved):
    """The numbers in prove's summary, as in "Failed tests:  2-4, 6"."""
    listed = re.search(r"Failed tests?: ([-\d,\s]+)", proved.stdout)[1]
    spans = re.findall(r"(\d+)(?:-(\d+))?", listed)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


@pytest.fixture
def awkward(suite):
    """Tests of every status with awkward text everywhere, written to awkward.xml."""
    chance = random.Random(7)
    tests = [
        result(
            name,
            status := chance.choice(STATUSES),
            texts={tag: awkward_text(chance) for tag in ("message", "stdout", "stderr")},
            subtests=[(awkward_text(chance, 2), status)] * chance.choice([0, 0, 2]),
        )
        for name in sorted({awkward_text(chance, 4) for _ in range(300)})
    ]
    suite.write({"awkward.xml": results(tests)})
    return tests


def test_junit_from_a_real_run(suite):
    scripts = {
        "a/fine": "subtest one true; subtest one true",
        "a/broken": "printf 'bell \\a <b> \\377\\n'; false",
        "b/error": "exit 99",
        "b/absent": "skip no device",
        "flaky": '[ -e "$TESTBASE/seen" ] || { : >"$TESTBASE/seen"; fail at first; }',
    }
    suite.shell_tests(scripts).run("--retries", 1)
    text = report(suite, "tonga-results", "junit")
    cases = {(case.classname, case.name): case for case in junit_cases(text)}
    assert {key: outcome(case) for key, case in cases.items()} == {
        ("a", "a/fine"): "passed",
        ("a.fine", "one"): "passed",
        ("a.fine", "one (2)"): "passed",
        ("a", "a/broken"): "Failure",
        ("b", "b/error"): "Error",
        ("b", "b/absent"): "Skipped",
        ("tonga", "flaky"): "passed",
    }
    broken = cases["a", "a/broken"]
    assert broken.system_out == "bell ␇ <b> \\xff\n"
    assert broken.result[0].message == "a/broken.sh:1: false"
    assert "rerun: tonga run -t a/broken" in broken.result[0].text
    assert re.search('name="flaky"[^>]*><flakyFailure message="flaky.sh:1: at first"', text)
    assert text.count("<rerunFailure") == 2


def test_junit_fails_just_what_fails_the_run(suite):
    cases = junit_cases(report(suite, VERSION_1, "junit"))
    assert Counter(map(outcome, cases)) == {"passed": 7, "Failure": 4, "Error": 4, "Skipped": 5}
    verdicts = {(case.classname, case.name): outcome(case) for case in cases}
    assert verdicts["jdk17.ui", "ui/login"] == "Skipped"  # in quarantine
    assert verdicts["jdk17.lang", "lang/Overflow"] == "Skipped"  # a known failure
    assert verdicts["jdk21.net", "net/fetch"] == "Error"  # not run
    assert verdicts["tonga", "the results are complete"] == "Error"  # a missing shard


def test_junit_names_are_unique_whatever_the_text(suite, awkward):
    cases = junit_cases(report(suite, "awkward.xml", "junit"))
    expected = [e.get("status") for test in awkward for e in test.iter("test", "subtest")]
    words = {"passed": "passed", "failed": "Failure", "error": "Error", "not-run": "Error"}
    assert list(map(outcome, cases)) == [words.get(status, "Skipped") for status in expected]
    assert len({f"{case.classname}_{case.name}" for case in cases}) == len(cases)


def test_prove_reads_the_tap(suite):
    proved = prove(suite, report(suite, VERSION_1, "tap"))
    assert (proved.returncode, failed_points(proved)) == (1, [2, 3, 4, 6, 9, 14, 15])
    assert "Tests: 15 Failed: 7" in proved.stdout


def test_prove_passes_what_does_not_fail_the_run(suite):
    tests = [result(s, s) for s in ("passed", "skipped", "known-failure", "excluded")]
    suite.write({"r.xml": results([*tests, result("q", "failed", quarantined="true")])})
    proved = prove(suite, report(suite, "r.xml", "tap"))
    assert (proved.returncode, "Tests=5" in proved.stdout) == (0, True)


def test_no_text_changes_a_verdict_in_tap(suite, awkward):
    proved = prove(suite, report(suite, "awkward.xml", "tap"))
    bad = ("failed", "error", "not-run")
    assert failed_points(proved) == [n for n, t in enumerate(awkward, 1) if t.get("status") in bad]
    assert f"Tests={len(awkward)}," in proved.stdout


@pytest.mark.parametrize("format", ["junit", "tap", "markdown", "github"])
def test_a_failed_subtest_is_never_a_pass(suite, format):
    suite.write({"r.xml": results([result("t", subtests=[("part", "failed")])])})
    marks = {"junit": 'failures="2"', "tap": "\nnot ok 1 - t", "markdown": "1 of 1 test failed"}
    assert marks.get(format, "::error title=t::") in report(suite, "r.xml", format)


def test_markdown_summarizes(suite):
    page = MarkdownIt().enable("table").render(report(suite, VERSION_1, "markdown"))
    assert re.findall("<h[23]>(.*)</h", page) == [
        "❌ 5 of 14 tests failed, and the run is incomplete",
        *("Missing (1)", "Failures (5)", "Not run (1)", "In quarantine (1)", "Flaky (1)"),
    ]
    assert re.findall(r">([\d.]+)</td>", page) == ["4", "4", "2", "1", "1", "1", "1", "34.2"]
    assert "-orange\n+pear\n" in page


def test_users_text_is_only_code_in_markdown(suite, awkward):
    page = MarkdownIt().enable("table").render(report(suite, "awkward.xml", "markdown"))
    prose = re.sub("<code.*?</code>", "", page, flags=re.DOTALL)
    ours = {"h2", "h3", "table", "thead", "tbody", "tr", "th", "td", "ul", "li", "p", "pre"}
    assert set(re.findall(r"<(\w+)", prose)) <= ours
    assert not set(re.sub("<.*?>", "", prose)) & set("#\\`@|*é😀&")


def test_reports_of_many_failures_stay_within_what_hosts_accept(suite):
    texts = {"message": "é" * 400, "stdout": "x" * 40_000, "stderr": "y" * 40_000}
    suite.write({"r.xml": results(result(f"t{n}", "failed", texts=texts) for n in range(500))})
    summary = report(suite, "r.xml", "markdown")
    assert (len(summary.encode()) < 65_536, "Failures (500)" in summary) == (True, True)
    junit = report(suite, "r.xml", "junit")
    assert (len(junit.encode()) < 20e6, len(junit_cases(junit))) == (True, 500)


def test_each_annotation_is_one_command_whatever_the_text(suite, awkward):
    lines = report(suite, "awkward.xml", "github").removesuffix("\n").split("\n")
    assert len(lines) == 52  # 50 failures, their total, and that some tests did not run
    for line in lines:
        assert re.fullmatch("::(error|notice) title=[^:,\r]+::[^\r]+", line)
