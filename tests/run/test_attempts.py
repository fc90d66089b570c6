"""Retries, repeats, known failures, and runs that continue an earlier one."""

COUNTED = (
    'echo >> "$TESTBASE/$TESTNAME.runs"; n=$(wc -l < "$TESTBASE/$TESTNAME.runs"); echo try $n\n'
)


def runs(suite, name):
    path = suite.root / f"{name}.runs"
    return len(path.read_text()) if path.exists() else 0


def attempts(run, name):
    return [attempt.get("status") for attempt in run[name].iterfind("attempt")]


def test_retries_mark_a_later_pass_as_flaky(suite):
    scripts = {
        "third": "test ! -e mark; touch mark; test $n = 3",
        "never": "false",
        "once": "false",
    }
    suite.shell_tests({name: COUNTED + s for name, s in (scripts | {"sound": ""}).items()})
    run = suite.write({"once.cfg": "RETRIES=0"}).run("--retries", "3")
    assert [runs(suite, name) for name in run.statuses] == [3, 4, 1, 1]
    assert [run[name].get("flaky") for name in run.statuses] == ["true", None, None, None]
    assert (run.statuses["third"], attempts(run, "third")) == ("passed", ["failed", "failed"])
    assert run.text("third", "attempt[2]/stdout") == "try 2\n"
    assert "FLAKY third" in run.out and "(1 flaky)" in run.out
    assert len({each.get("folder") for each in run["never"].iter("test", "attempt")}) == 4


def test_repeat_fails_if_any_round_does(suite):
    run = suite.shell_tests({"second": COUNTED + "test $n != 2", "sound": COUNTED}).run(
        "--repeat", 4
    )
    assert run.statuses == {"second": "failed", "sound": "passed"}
    assert (run.text("second", "stdout"), attempts(run, "second")) == ("try 2\n", ["passed"] * 3)
    assert runs(suite, "second") == runs(suite, "sound") == 4


def test_expected_failures(suite):
    scripts = {"fails": "false", "passes": "true", "hangs": "sleep 600", "skips": "skip"}
    suite.shell_tests(scripts, "EXPECT=fail RETRIES=1").write({"hangs.cfg": "TIMEOUT=0.2"})
    run = suite.run()
    assert list(run.statuses.values()) == ["known-failure", "failed", "error", "skipped"]
    assert "EXPECT=fail" in run.text("passes", "message")
    assert suite.run("-t", "fails").status == 0


def test_fail_fast_then_resume(suite):
    scripts = {"a": "", "b": "false", "c": "", "d": 'test "$MODE" = first'}
    suite.shell_tests({name: COUNTED + script for name, script in scripts.items()})
    (suite.root / "all.testlist").rename(suite.root / "other.list")
    run = suite.run("other.list", "--fail-fast", "-j", "1", "-D", "MODE=first", "--label", "L")
    assert list(run.statuses.values()) == ["passed", "failed", "not-run", "not-run"]
    assert (run.status, run.xml.get("complete")) == (1, "false")
    assert suite.names("--resume") == ["c", "d"]

    for _ in range(2):
        run = suite.run("--resume")
        assert list(run.statuses.values()) == ["passed", "failed", "passed", "passed"]
        assert (run.status, run.xml.get("complete"), run["d"].get("label")) == (1, "true", "L")
        assert [runs(suite, name) for name in scripts] == [1] * 4


def test_failed_keeps_every_test_and_every_attempt(suite):
    scripts = {"sound": "", "mended": "touch was$n; test $n = 3", "broken": "exit 99"}
    suite.shell_tests({name: COUNTED + script for name, script in scripts.items()}).run()
    suite.run("--failed")
    run = suite.run("--failed", "-t", "mended")
    assert run.statuses == {"sound": "passed", "mended": "passed", "broken": "error"}
    assert [attempts(run, name) for name in scripts] == [[], ["failed", "failed"], ["error"]]
    assert (run.status, runs(suite, "sound"), run.text("sound", "stdout")) == (1, 1, "try 1\n")
    assert (run.folder / run["mended"].find("attempt").get("folder") / "was1").exists()

    assert suite.write({"broken.sh": ""}).run("--failed").status == 0
    assert suite.run("--failed").status == 3


def test_continuing_needs_an_earlier_run_and_its_secrets(suite):
    suite.shell_tests({"a": "false", "b": 'test "$TOKEN" = abc'})
    assert [suite.run(flag).status for flag in ("--resume", "--failed")] == [2, 2]
    suite.run("--fail-fast", "-j", "1", "-D", "TOKEN=abc")
    assert "TOKEN wasn't recorded" in suite.run("--resume").err
    assert suite.run("--resume", "-D", "TOKEN=abc").statuses["b"] == "passed"


def test_earlier_failures_start_first_then_the_slowest(suite):
    scripts = {"quick": "", "slow": "sleep 0.5", "slower": "sleep 1", "broken": "false"}
    suite.shell_tests({n: f'echo {n} >> "$TESTBASE/order"\n{s}' for n, s in scripts.items()})
    suite.run("-j", "1")
    run = suite.run("-j", "1")
    order = (suite.root / "order").read_text().split()
    assert order == [*scripts, "broken", "slower", "slow", "quick"]
    assert list(run.statuses) == list(scripts)


def test_resuming_and_the_rerun_command_keep_same_vm(suite):
    suite.shell_tests({"a": "false", "b": "false"}).run("--same-vm", "--fail-fast", "-j", 1)
    run = suite.run("--resume")
    assert run.text("b", "rerun").endswith(" --same-vm -t b")
