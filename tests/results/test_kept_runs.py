"""A results folder keeps its last runs, and --failed neither forgets a result nor renews one."""

import random
import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect

BY_FILE = 'echo "$TESTNAME" >> "$TESTBASE/ran"; touch made; test ! -e "$TESTBASE/$TESTNAME.bad"'


def write_tests(suite, names, bad=""):
    for name in names:
        (suite.root / f"{name}.bad").unlink(missing_ok=True)
    return suite.shell_tests(dict.fromkeys(names, BY_FILE)).write({f"{n}.bad": "" for n in bad})


def ran(suite):
    """The tests that have run since this was last asked."""
    names = (suite.root / "ran").read_text().split()
    suite.write({"ran": ""})
    return "".join(sorted(names))


def listed(suite):
    return re.findall(r"(?m)^@.*\n.*", suite.tonga("runs").out)


def carried(run):
    return {test.get("name"): test.get("run") for test in run.xml.iterfind("test[@run]")}


def test_the_rerun_command_keeps_the_run_and_its_other_failures(suite):
    first = (
        write_tests(suite, "abc", bad="ab")
        .write({"b.sh": "touch made; seq 99999; " + BY_FILE})
        .run()
    )
    (suite.root / "a.bad").unlink()
    assert suite.tonga(*shlex.split(first.text("a", "rerun"))[1:]).statuses == {"a": "passed"}

    earlier = first.folder / "runs/1"
    assert (earlier / first["b"].get("folder") / "made").exists()
    assert (earlier / first["b"].find("stdout").get("log")).read_text().endswith("99999\n")
    latest, before = listed(suite)
    assert latest.startswith("@1 ") and "-t a" in latest and "2 failed" in before
    assert "2 of 3 tests failed" in suite.tonga("report", "@2", "-o", "-").out
    assert suite.names("--failed") == ["b"]


def test_compare_takes_the_last_two_runs_or_any_kept(suite):
    write_tests(suite, "ab").run()
    alone = suite.tonga("compare")
    assert alone.status == 2 and "has 1 run" in alone.err
    write_tests(suite, "ab", bad="b").run()
    assert suite.tonga("compare").status == 1
    suite.run()
    statuses = [
        suite.tonga("compare", *runs).status
        for runs in ([], ["@3", "@1"], ["tonga-results@3"], ["@4"], ["@0"])
    ]
    assert statuses == [0, 1, 1, 2, 2]


def test_ten_runs_are_kept_and_an_older_failure_is_not_forgotten(suite):
    write_tests(suite, "ab", bad="b").run()
    for _ in range(11):
        run = suite.run("-t", "a")
    assert len(listed(suite)) == 10
    assert len(list(run.folder.glob("runs/*"))) == 10 and not list(run.folder.glob("runs/*/work"))
    ran(suite)
    assert write_tests(suite, "ab").run("--failed").status == 0 and ran(suite) == "b"
    assert len(list(run.folder.glob("runs/*"))) == 9


def test_the_size_cap_takes_the_oldest_kept_folders_first(suite):
    suite.shell_tests({"t": "fallocate -l 400M large; false"})
    for _ in range(4):
        run = suite.run()
    large = [path.parts[-4] for path in sorted(run.folder.glob("runs/*/work/*/large"))]
    for path in run.folder.rglob("large"):
        path.unlink()
    assert large == ["2", "3"] and len(listed(suite)) == 4


def test_failed_runs_new_tests_and_marks_what_it_carries(suite, browser):
    first = write_tests(suite, "abcd", bad="ab").commit().run()
    second = write_tests(suite, "abcd", bad="b").run("-t", "a")
    ran(suite)
    third = write_tests(suite, "abce").run("--failed", "--html")
    assert ran(suite) == "be" and third.statuses == dict.fromkeys("abce", "passed")
    assert carried(third) == {"a": second.xml.get("id"), "c": first.xml.get("id")}
    assert third.xml.find("summary").get("carried") == "2" and "2 carried" in third.out
    assert set(third.xml.xpath("earlier-run/@revision")) == {suite.git("rev-parse", "HEAD").strip()}
    (attempt,) = third["b"].iterfind("attempt")
    assert (third.folder / attempt.get("folder") / "made").exists()

    page = browser.new_page()
    page.goto((third.folder / "results.html").as_uri())
    expect(page.locator("#carried")).to_contain_text("2 of these tests did not run again")
    page.close()


def test_failed_adds_only_tests_that_the_earlier_run_would_have_chosen(suite):
    write_tests(suite, ["x1", "y1"], bad=["x1"]).run("-t", "x*")
    run = write_tests(suite, ["x1", "x2", "y1", "y2"]).run("--failed")
    assert run.statuses == {"x1": "passed", "x2": "passed"} and not carried(run)


def test_failed_is_not_green_while_any_latest_result_is_bad(suite):
    write_tests(suite, "ab", bad="ab").run()
    run = write_tests(suite, "ab").run("--failed", "-t", "a")
    assert (run.status, run.statuses) == (1, {"a": "passed", "b": "failed"})


@pytest.mark.parametrize("lists", [[], ["all.testlist"], ["a.sh"]], ids=str)
@pytest.mark.parametrize("transfer", [shutil.copytree, shutil.move])
def test_failed_tests_the_checkout_that_its_results_are_in(suite, transfer, lists):
    write_tests(suite, "a", bad="a").run(*lists)
    original, suite.root = suite.root, transfer(suite.root, suite.root.parent / "copy")
    (original / "a.bad").unlink(missing_ok=True)
    assert suite.run("--failed").statuses == {"a": "failed"}
    assert write_tests(suite, "a").run("--failed").statuses == {"a": "passed"}


def test_failed_finds_a_list_that_was_added_or_renamed(suite):
    write_tests(suite, "a", bad="a").run()
    (suite.root / "all.testlist").rename(suite.root / "old.testlist")
    run = suite.write({"new.testlist": "n command COMMAND=false"}).run("--failed")
    assert run.statuses == {"a": "failed", "n": "failed"}


def test_failed_goes_on_without_a_removed_file_and_says_so(suite):
    write_tests(suite, "ab", bad="ab").run("a.sh", "b.sh")
    (suite.root / "a.sh").unlink()
    run = write_tests(suite, "b").run("--failed")
    assert (run.status, run.statuses) == (0, {"b": "passed"})
    assert "a failed, and is dropped" in run.err


def test_failed_heeds_todays_exclude_and_quarantine_lists(suite):
    write_tests(suite, "abcd", bad="abcd").write({"x": "a\nb\n", "q": "c\n"})
    suite.run("-x", "x", "--quarantine", "q")
    run = (
        write_tests(suite, "abcd", bad="bc")
        .write({"x": "b\n", "q": ""})
        .run("--failed", "-t", "[ad]")
    )
    assert run.statuses == {"a": "passed", "b": "excluded", "c": "failed", "d": "passed"}
    assert run.status == 1


def test_resume_finishes_a_run_that_a_rerun_has_followed(suite):
    write_tests(suite, "abc", bad="ac").run("--fail-fast", "-j", "1", "-D", "GIVEN=1")
    write_tests(suite, "abc", bad="c").run("-t", "a")
    ran(suite)
    run = suite.run("--resume")
    assert ran(suite) == "bc" and "GIVEN=1" in run.err
    assert run.statuses == {"a": "passed", "b": "passed", "c": "failed"}


@pytest.mark.parametrize("seed", range(3))
def test_failed_means_every_test_whose_latest_result_is_bad(suite, seed):
    chance, names = random.Random(seed), "abcdef"
    bad = set("abcd")
    write_tests(suite, names, bad).run()
    for _ in range(14):
        failing = set(chance.sample(names, 4))
        write_tests(suite, names, failing)
        ran(suite)
        if bad and chance.random() < 0.2:
            chosen, run = set(bad), suite.run("--failed")
            assert set(run.statuses) >= chosen and not carried(run).keys() & chosen
        else:
            chosen = {chance.choice(names)}
            suite.run("-t", *chosen)
        assert set(ran(suite)) == chosen
        bad = bad - chosen | failing & chosen
    assert set(suite.tonga("list", "--failed").out.split()) == bad


def test_git_clean_in_a_test_takes_no_results(suite):
    scripts = {
        "1": "touch made; seq 99999; false",
        "2": 'cd "$TESTBASE"; git clean -fdx',
        "3": "false",
    }
    suite.shell_tests(scripts).commit().run("-t", "1")
    run = suite.write({"junk": ""}).run("-j", "1")
    assert run.statuses == {"1": "failed", "2": "passed", "3": "failed"}
    assert not (suite.root / "junk").exists() and suite.git("status", "--short") == ""
    assert (run.folder / run["1"].get("folder") / "made").exists()
    assert (run.folder / run["1"].find("stdout").get("log")).exists()
    assert len(listed(suite)) == 2
    suite.git("clean", "-fdx")
    assert not run.folder.exists()


@pytest.mark.parametrize("removal", ["git clean -ffdx", "rm -rf tonga-results"])
def test_verdicts_outlive_the_removal_of_the_whole_folder(suite, removal):
    scripts = {"1": "echo said; false", "2": f'cd "$TESTBASE"; {removal}', "3": "touch made; false"}
    run = suite.shell_tests(scripts).commit().run("-j", "1")
    assert run.statuses == {"1": "failed", "2": "passed", "3": "failed"}
    assert run.text("1", "stdout") == "said\n" and "something removed tonga-results" in run.err
    assert (run.folder / run["3"].get("folder") / "made").exists()
