"""What becomes of a running test on a timeout, Ctrl-C, Ctrl-Z and kill -9."""

import os
import signal
import time
from pathlib import Path

import psutil
import pytest

TRAP = """
    trap 'sleep 0.1; echo "$PWD" >> "$TESTBASE/trapped"' EXIT
    touch "$TESTBASE/started"
"""
WAITS = {
    "program": "sleep 600",
    "loop": "while :; do :; done",
    "pipeline": "sleep 600 | cat",
    "substitution": "x=$(sleep 600)",
    "job": "sleep 600 & wait",
    "subtest": "waits() { run sleep 600; }; subtest waits waits",
    "ignored status": "sleep 600 || :; sleep 600",
}


@pytest.mark.parametrize("wait", WAITS)
def test_the_exit_trap_runs_once_on_a_timeout(suite, wait):
    script = f'{TRAP}{WAITS[wait]}; touch "$TESTBASE/went-on"'
    run = suite.shell_tests({"t": script}, "TIMEOUT=1").run()
    assert run.verdict("t") == ("error", "timeout")
    assert len((suite.root / "trapped").read_text().splitlines()) == 1
    assert not (suite.root / "went-on").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("first_line", ["", "#!/bin/bash"])
def test_the_exit_trap_runs_when_the_run_is_stopped(suite, number, first_line):
    process = suite.shell_tests({"t": f"{first_line}{TRAP}sleep 600"}).start("run", process_group=0)
    suite.wait_for("started")
    os.killpg(process.pid, number)
    assert suite.finish(process).statuses == {"t": "not-run"}
    assert not Path((suite.root / "trapped").read_text().strip()).exists()


def test_an_exit_trap_has_a_bounded_time_and_no_say_in_the_verdict(suite):
    scripts = {
        "hangs": "trap 'sleep 600' EXIT; sleep 600",
        "denies": "trap 'exit 0' EXIT; sleep 600",
    }
    run = suite.shell_tests(scripts, "TIMEOUT=0.5").run()
    assert {run.verdict(name) for name in scripts} == {("error", "timeout")}


TICKS = 'echo >> "$TESTBASE/ticks"; sleep 0.02'
UNTIL_TOLD = f"""
    setsid sh -c 'while :; do {TICKS}; done' &
    touch "$TESTBASE/started"
    until [ -e "$TESTBASE/go" ]; do {TICKS}; done
    kill $!
"""


def suspend(suite, process):
    suite.wait_for("started", "ticks")
    os.killpg(process.pid, signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])


def assert_still(suite, seconds):
    time.sleep(0.5)
    ticks = (suite.root / "ticks").stat().st_size
    time.sleep(seconds)
    assert (suite.root / "ticks").stat().st_size == ticks


def test_ctrl_z_stops_tests_and_fixtures_and_their_clocks(suite):
    suite.shell_tests({"t": UNTIL_TOLD}, "TIMEOUT=4 FIXTURES=f")
    suite.write({"fixtures/f.sh": f"start() {{ while :; do {TICKS}; done & }}"})
    process = suite.start("run", process_group=0)
    suspend(suite, process)
    assert_still(suite, 4)
    suite.write({"go": ""})
    os.killpg(process.pid, signal.SIGCONT)
    run = suite.finish(process)
    assert run.statuses == {"t": "passed"} and float(run["t"].get("time")) < 4


def test_a_run_that_is_killed_while_suspended_still_cleans_up(suite):
    suite.shell_tests({"t": UNTIL_TOLD}).write({"tonga.sh": "trap 'touch trapped' EXIT"})
    process = suite.start("run", process_group=0)
    suspend(suite, process)
    process.kill()
    suite.finish(process)
    suite.wait_until(lambda: not suite.processes())
    assert (suite.root / "trapped").exists()


def test_kill_9_of_every_process_of_tongas_leaves_no_test_and_no_folder(suite):
    script = """
        setsid sleep 600 &
        env -i SUITE_MARK="$SUITE_MARK" sleep 600 &
        ln -s "$WORKDIR" "$TESTBASE/$TESTNAME"
        sleep 600
    """
    suite.shell_tests({"a": script, "b": f"#!/bin/sh{script}"}, "FIXTURES=f")
    process = suite.write({"fixtures/f.sh": "start() { sleep 600 & }"}).start("run", "-j", "2")
    suite.wait_for("a", "b")
    command = psutil.Process(process.pid).cmdline()
    own = [each for each in suite.processes() if each.cmdline() == command]
    assert len(own) > 3
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for each in own:
            each.send_signal(number)
    suite.finish(process)
    suite.wait_until(lambda: not suite.processes())
    assert not (suite.root / "a").readlink().parent.exists()
