"""A run that is stopped, however rudely, loses no result and leaves no process."""

import os
import random
import signal
import time
from collections import Counter
from functools import partial

import psutil
import pytest

from tonga.results.reading import read_results

HANGS = """
    trap "" TERM
    setsid sleep 600 &
    touch "$TESTBASE/started"
    [ -e "$TESTBASE/go" ] || sleep 600
"""
ROUNDS = int(os.environ.get("TONGA_TEST_ROUNDS", "6"))


@pytest.fixture
def hanging(suite):
    suite.shell_tests({"first": 'echo >> "$TESTBASE/runs"', "hangs": HANGS, "last": "true"})
    return suite.write({"tonga.sh": "sleep 600 &\ntrap 'touch trapped' EXIT"})


def start_and_reach_the_hang(suite):
    process = suite.start("run", "-j", "1", "-v", start_new_session=True)
    suite.wait_for("started")
    assert process.stdout.readline().startswith(b"PASS first")
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_a_valid_file_with_the_rest_not_run(hanging, number):
    process = start_and_reach_the_hang(hanging)
    # Twice, as `timeout` does it.
    process.send_signal(number)
    os.killpg(process.pid, number)
    run = hanging.finish(process)
    assert (run.status, run.xml.get("complete")) == (128 + number, "false")
    assert run.statuses == {"first": "passed", "hangs": "not-run", "last": "not-run"}
    assert (hanging.root / "trapped").exists()


def test_a_second_ctrl_c_does_not_wait_for_anything(hanging):
    hanging.write({"tonga.sh": "trap 'touch trapping; sleep 50; touch trapped' EXIT"})
    process = start_and_reach_the_hang(hanging)
    process.send_signal(signal.SIGINT)
    hanging.wait_for("trapping")
    process.send_signal(signal.SIGINT)
    run = hanging.finish(process)
    assert (run.status, run.statuses["first"]) == (130, "passed")
    assert not (hanging.root / "trapped").exists()


def test_after_kill_9_nothing_is_left_and_nothing_is_lost(hanging):
    hanging.run("-t", "first", "--html")
    process = start_and_reach_the_hang(hanging)
    os.killpg(process.pid, signal.SIGKILL)
    killed = hanging.finish(process)
    hanging.wait_until(lambda: not hanging.processes())
    assert not list(killed.folder.glob("results.*")) and (hanging.root / "trapped").exists()

    page = hanging.tonga("report", "tonga-results", "-o", "-").out
    assert "1 of 3 tests passed" in page and "incomplete" in page
    resumed = hanging.write({"go": ""}).run("--resume")
    assert (resumed.status, set(resumed.statuses.values())) == (0, {"passed"})
    assert (hanging.root / "runs").read_text() == "\n" * 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_during_tonga_sh_leaves_no_stale_results(suite, number):
    suite.shell_tests({"t": "true"}).run()
    suite.write({"tonga.sh": "touch started; sleep 600", "t.sh": "false"})
    process = suite.start("run")
    suite.wait_for("started")
    process.send_signal(number)
    assert suite.finish(process).xml is None
    suite.wait_until(lambda: not suite.processes())
    assert suite.write({"tonga.sh": ""}).run("--resume").statuses == {"t": "failed"}


def write_mixed_suite(suite):
    """Returns each test's right status. Every start of a test adds its name to a file."""
    scripts = {
        "pass": "sleep 0.02",
        "fail": "echo output; touch file; false",
        "leak": "setsid sleep 600 &",
        "skip": "skip",
        "loud": "seq 30000",
    }
    suite.write(
        {f"{n}.sh": f'echo "$TESTNAME" >> "$TESTBASE/starts"\n{s}' for n, s in scripts.items()}
    )
    log = "import os; g = os.getenv; open(g('TESTBASE')+'/starts', 'a').write(g('TESTNAME')+' ')"
    suite.write({"py.py": log, "tonga.sh": "sleep 600 &", "pass.cfg": "TIMEOUT=60"})
    suite.write({"exe": '#!/bin/sh\necho "$TESTNAME" >> "$TESTBASE/starts"\n'})
    types = dict.fromkeys(scripts, "shell") | {"py": "python", "exe": "command LOCKS=db"}
    lines = [f"{name}#{n} {kind}\n" for n in range(5) for name, kind in types.items()]
    suite.write({"all.testlist": "".join(lines)})
    statuses = {"fail": "failed", "skip": "skipped"}
    return {f"{name}#{n}": statuses.get(name, "passed") for n in range(5) for name in types}


def recorded(suite):
    if not any(
        (suite.root / "tonga-results" / name).exists() for name in ("journal", "results.xml")
    ):
        return set()
    tests = read_results(str(suite.root / "tonga-results")).iterfind("test")
    return {test.get("name") for test in tests if test.get("status") != "not-run"}


def starts(suite):
    path = suite.root / "starts"
    return Counter(path.read_text().split() if path.exists() else [])


def has_begun(suite, process):
    """A signal that came sooner would hit Python's own start."""
    try:
        open_files = [file.path for file in psutil.Process(process.pid).open_files()]
    except psutil.Error:
        open_files = []
    return f"{suite.root}/tonga-results/.tonga" in open_files or process.poll() is not None


def disturb(suite, process, chance, starts_before):
    """Signal the harness or a worker at a random point. Returns whether a worker was killed."""
    wanted = chance.randrange(starts_before, 37)
    suite.wait_until(lambda: starts(suite).total() >= wanted or process.poll() is not None)
    time.sleep(chance.random() * 0.03)
    number = chance.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
    try:
        # The first child is tonga.sh's keeper.
        workers = sorted(psutil.Process(process.pid).children(), key=lambda p: p.pid)[1:]
        target = chance.choice(workers) if workers and chance.random() < 0.4 else process
        target.send_signal(number)
    except psutil.NoSuchProcess:
        return False
    return target is not process and number == signal.SIGKILL


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_random_signals_then_resume(suite, seed):
    chance = random.Random(seed)
    expected = write_mixed_suite(suite)
    settled, workers_killed = {}, 0
    for arguments in ([], ["--resume"]):
        process = suite.start("run", "-j", "3", *arguments)
        suite.wait_until(partial(has_begun, suite, process))
        workers_killed += disturb(suite, process, chance, min(starts(suite).total(), 36))
        suite.finish(process)
        suite.wait_until(lambda: not suite.processes())
        settled = {name: starts(suite)[name] for name in recorded(suite)} | settled

    run = suite.run("--resume")
    assert (run.status, run.xml.get("complete")) == (1, "true")
    assert [test.get("name") for test in run.xml.iterfind("test")] == list(expected)
    wrong = [name for name, status in run.statuses.items() if status != expected[name]]
    assert len(wrong) <= workers_killed
    assert all(run.verdict(name) == ("error", "worker") for name in wrong)
    assert {name: starts(suite)[name] for name in settled} == settled
    assert not run.xml.findall("test/attempt")
