import re

import junitparser
import pytest

GITHUB = {"GITHUB_ACTIONS": "true"}


def counts(path):
    document = junitparser.JUnitXml.fromfile(str(path))
    document.update_statistics()
    return document.tests, document.failures, document.errors


def annotations(run):
    """What GitHub would obey: the level, the properties and the message."""
    paused = r"^::stop-commands::(\w+)\n.*?^::\1::\n"
    live = re.sub(paused, "", run.out, flags=re.MULTILINE | re.DOTALL)
    assert "::stop-commands" not in live
    return re.findall(r"^\s*::(\w+) ?(.*?)::(.*)", live, re.MULTILINE)


@pytest.mark.parametrize("path", ["reports/junit.xml", "tonga-results/junit.xml"])
def test_junit_holds_the_whole_run_also_after_a_rerun(suite, path):
    run = suite.shell_tests({"a": "true", "b": '[ -e "$TESTBASE/mended" ]'}).run("--junit", path)
    assert (run.status, f"junit: {path}\n" in run.out) == (1, True)
    assert counts(suite.root / path) == (2, 1, 0)
    suite.write({"mended": ""})
    for status in (0, 3):
        assert suite.run("--failed", "--junit", path).status == status
        assert counts(suite.root / path) == (2, 0, 0)


def test_no_old_junit_file_poses_as_a_broken_or_killed_runs(suite):
    suite.shell_tests({"t": '[ -z "$HANG" ] || { : >"$TESTBASE/began"; sleep 600; }'})
    assert suite.run("--junit", "j.xml").status == 0
    assert suite.run("--junit", "j.xml", "-k", "mistyped").status == 2
    assert counts(suite.root / "j.xml") == (1, 0, 1)

    assert suite.run("--junit", "j.xml").status == 0
    process = suite.start("run", "--junit", "j.xml", "-D", "HANG=1")
    suite.wait_for("began")
    process.kill()
    suite.finish(process)
    suite.wait_until(lambda: not suite.processes())
    assert counts(suite.root / "j.xml") == (1, 0, 1)
    assert "not ok 1 - t (not run)" in suite.tonga("report", "--format", "tap").out


@pytest.mark.parametrize("path", ["all.testlist", "tonga-results/results.xml", "t.sh/j.xml", "-"])
def test_a_wrong_junit_path_is_refused_before_any_test_runs(suite, path):
    run = suite.shell_tests({"t": ': >"$TESTBASE/ran"'}).run("--junit", path)
    assert run.status == 2, run
    assert sorted(file.name for file in suite.root.iterdir()) == ["all.testlist", "t.sh"]
    assert (suite.root / "all.testlist").read_text() == "t shell \n"


def test_github_is_told_each_failures_file_and_line(suite):
    suite.write(
        {
            "tests/all.testlist": """
                a,b shell
                flaky shell RETRIES=1
                inline command COMMAND=false
                fine command COMMAND=true
                """,
            "tests/a,b.sh": "true\nfail '100%\n::error::from the test'\n",
            "tests/flaky.sh": '[ -e "$TESTBASE/seen" ] || { : >"$TESTBASE/seen"; fail once; }',
        }
    )
    workspace = {"GITHUB_WORKSPACE": str(suite.root)}
    run = suite.run("-o", "../out", cwd=suite.root / "tests", env=GITHUB | workspace)
    found = annotations(run)
    assert [(level, place) for level, place, _ in found] == [
        ("error", "file=tests/a%2Cb.sh,line=2,title=a%2Cb"),
        ("error", "file=tests/all.testlist,line=3,title=inline"),
        ("warning", "file=tests/flaky.sh,line=1,title=flaky"),
    ]
    assert found[0][2].startswith("a,b.sh:2: 100%25%0A::error::from the test")
    assert (run.status, run.out.splitlines()[-1][:7]) == (1, "4 tests")

    # As in a later job, whose checkout is somewhere else.
    moved = suite.root.rename(suite.root.with_name("elsewhere"))
    assert annotations(suite.tonga("report", "out", "--format", "github", cwd=moved)) == found


def test_there_are_no_annotations_elsewhere_or_when_all_is_well(suite):
    suite.shell_tests({"good": "true", "bad": "false"})
    assert "::" not in suite.run().out
    assert annotations(suite.run("-t", "good", env=GITHUB)) == []
