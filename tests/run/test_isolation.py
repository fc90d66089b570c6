"""Whatever a test does, it affects no other, and nothing of it is left."""

import os
import signal
import subprocess

import pytest

from tests.conftest import require

# Root without its capabilities meets every permission check that another user does, and can
# still read an installation in root's home folder.
UNPRIVILEGED = ["--bounding-set=-all", "--inh-caps=-all", "--securebits=+noroot"]


@pytest.fixture(params=["as given", "unprivileged"])
def user(request):
    """What to put before the command."""
    if request.param == "as given" or os.geteuid() != 0:
        return []
    return [require("setpriv"), *UNPRIVILEGED]


def test_a_leak_is_killed_and_recorded_and_its_namesake_is_not(suite, user):
    scripts = {
        "job": "sleep 600 &",
        "daemon": "setsid sh -c 'sleep 601 &'",
        "deaf": "sh -c 'trap \"\" TERM; touch on; exec sleep 602' &\nuntil [ -e on ]; do :; done",
        "tidy": "setsid sh -c 'sleep 603 & echo $! > pid'\nread p < pid\nkill $p\n"
        "while kill -0 $p 2>/dev/null; do :; done",
    }
    with subprocess.Popen(["sleep", "600"]) as namesake:
        try:
            run = suite.shell_tests(scripts).run(before=user)
            assert namesake.poll() is None
        finally:
            namesake.kill()
    assert run.statuses == dict.fromkeys(scripts, "passed")
    leaks = {name: [leak.get("command") for leak in run[name].iterfind("leak")] for name in scripts}
    assert leaks == {
        "job": ["sleep 600"],
        "daemon": ["sleep 601"],
        "deaf": ["sleep 602"],
        "tidy": [],
    }


def test_a_timeout_ends_every_descendant_with_term_first(suite, user):
    script = """
        setsid sh -c 'sleep 600 &'
        sh -c 'trap "" TERM; while :; do sleep 600 & sleep 0.05; done' &
        sh -c 'trap "touch $TESTBASE/termed; exit" TERM; sleep 600 & wait' &
        sh -c 'kill -STOP $$' &
        sleep 600
    """
    run = suite.shell_tests({"t": script}, "TIMEOUT=1.5").run(before=user)
    assert run.verdict("t") == ("error", "timeout")
    assert (suite.root / "termed").exists()


def test_a_test_that_attacks_its_parent_or_group_affects_only_itself(suite, user):
    scripts = {
        "kills": "sleep 600 &\nsetsid sleep 600 &\nkill -9 $PPID\nsleep 600",
        "after1": "true",
        "stops": "kill -STOP $PPID",
        "terms": "kill $PPID; kill -INT $PPID; kill -HUP $PPID",
        "group": "kill 0; sleep 5",
        "after2": "true",
    }
    run = suite.shell_tests(scripts).run("-j", "1", before=user)
    assert (run.verdict("kills"), run.verdict("group")) == (
        ("error", "worker"),
        ("failed", "signal"),
    )
    assert [s for n, s in run.statuses.items() if n not in ("kills", "group")] == ["passed"] * 4


def test_a_ruined_folder_is_cleaned_up(suite, user):
    check = 'test -z "$(ls -A)"; touch file; test "$(stat -c %a .)" != 500'
    ruins = [
        'cd /; rm -r "$WORKDIR"',
        "mkdir -p a/b; touch a/b/c; chmod 000 a/b a .",
        "chmod 500 .",
        'cd /; rmdir "$WORKDIR"; ln -s "$TESTBASE/precious" "$WORKDIR"',
        'ln -s "$TESTBASE/precious" link',
        "mkdir -p $(printf 'd/%.0s' $(seq 1500))",
    ]
    scripts = {}
    for n, ruin in enumerate(ruins):
        scripts |= {f"ruin{n}": ruin, f"check{n}": check}
    suite.shell_tests(scripts | {"kept": "touch evidence; chmod 000 .; false"})
    run = suite.write({"precious/file": ""}).run("-j", "1", before=user)
    assert [name for name, status in run.statuses.items() if status != "passed"] == ["kept"]
    assert list((run.folder / "work").iterdir()) == [run.folder / run["kept"].get("folder")]
    assert (suite.root / "precious/file").exists()
    assert not (suite.run("-t", "check0", before=user).folder / "work").exists()


def test_a_test_starts_clean_whatever_the_caller_had(suite):
    def spoil():
        for number in (signal.SIGINT, signal.SIGHUP, signal.SIGUSR1, signal.SIGCHLD):
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

    commands = {
        "input": "cat",
        "signals": "grep -E '^Sig(Ign|Blk)' /proc/self/status",
        "descriptors": "ls /proc/self/fd",
    }
    lines = [
        f'{name}{n} command COMMAND="{command}{end}"\n'
        for name, command in commands.items()
        for n, end in enumerate(["", "; true"])
    ]
    suite.write({"all.testlist": "".join(lines) + "own command COMMAND='ls /proc/$$/fd; true'"})
    reader, writer = os.pipe()
    run = suite.run(stdin=reader, pass_fds=[writer], preexec_fn=spoil)
    os.close(reader)
    os.close(writer)
    assert run.status == 0, run
    for n in "01":
        # The C library keeps signals 32 and 33 for itself.
        masks = [int(word, 16) for word in run.text(f"signals{n}", "stdout").split()[1::2]]
        assert [mask & (2**31 - 1) for mask in masks] == [0, 0]
        assert run.text(f"descriptors{n}", "stdout").split() == ["0", "1", "2", "3"]
    assert run.text("own", "stdout").split() == ["0", "1", "2"]


def test_a_process_that_came_with_the_harness_is_spared(suite):
    suite.shell_tests({"t": "kill -9 $PPID"})
    wrapper = 'env -u SUITE_MARK sleep 600 >/dev/null 2>&1 & echo $! > pid; exec "$@"'
    assert suite.run(before=["sh", "-c", wrapper, "sh"]).verdict("t") == ("error", "worker")
    pid = int((suite.root / "pid").read_text())
    with open(f"/proc/{pid}/stat") as file:
        assert file.read().split()[2] == "S"
    os.kill(pid, signal.SIGKILL)
