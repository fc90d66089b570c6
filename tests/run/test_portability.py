"""tonga on other machines: with fewer system calls, a CPU quota, another path or locale."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from tests.conftest import PROJECT, own_mounts, require
from tests.run.lacking.sitecustomize import FEATURES

ALL_BUT_CTYPES = [name for name in FEATURES if name not in ("ctypes", "memfd_in_kernel")]
"""Every system has ctypes, which the demo's display needs. Only some builds of Python don't."""

SMALL_SUITE = {
    "tonga.sh": """
        sleep 600 &
        trap 'touch "$TESTBASE/trap-ran"' EXIT
    """,
    "fixtures/server.sh": """
        start() {
            sh -c 'echo up; exec sleep 600' &
            export SERVER=$!
            wait_for_log up
        }
        stop() { touch "$TESTBASE/stop-ran"; }
    """,
    "all.testlist": """
        captures shell
        pipelines shell
        fails shell
        client command FIXTURES=server COMMAND='kill -0 $SERVER'
        leaks#script shell
        leaks#program command COMMAND='sh -c "sleep 600 &"'
        hangs#script shell TIMEOUT=0.3
        hangs#program command TIMEOUT=0.3 COMMAND='sleep 600'
        probe python
    """,
    "captures.sh": """
        run sh -c 'echo out; echo err >&2; exit 3'
        echo "$status $stdout $stderr"
    """,
    "pipelines.sh": """
        here=$(cd /; pwd)
        yes | head -n 3 | sort -u | while read -r line; do echo "$line $here"; done
        cat <<END | tr a-z A-Z
        text
        END
        sleep 600 & kill $!; wait $! || echo $?
        ulimit -a | grep -c nofiles
    """,
    "fails.sh": "echo kept > file; false",
    "leaks.sh": "sleep 600 &",
    "hangs.sh": "(sleep 600 &); sleep 600",
    "probe.py": """
        import fcntl, os
        from sitecustomize import FEATURES

        for name in os.environ["LACKING"].split():
            try:
                exec(FEATURES[name][1])
            except (AttributeError, ImportError, IndexError, NotImplementedError, OSError):
                print(name)
        for fd in range(3, 200):
            assert not os.path.exists(f"/dev/fd/{fd}"), fd
    """,
}


def start_lacking(suite, features, *args, **options):
    env = {
        "PYTHONPATH": str(Path(__file__).parent / "lacking"),
        "LACKING": " ".join(features),
        "LACKING_LOG": str(suite.root.parent / "lacking.log"),
    }
    return suite.start("run", "-o", suite.root / "tonga-results", *args, env=env, **options)


def run_lacking(suite, features, *args, **options):
    process = start_lacking(suite, features, *args, **options)
    run = suite.finish(process)
    assert str(process.pid) in (suite.root.parent / "lacking.log").read_text().split()
    return run


def require_the_demos_programs():
    for program in ("javac", "git", "curl", "/usr/sbin/slapd", "Xvfb", "xdotool"):
        require(program)


def assert_the_demo_passed(run):
    assert run.xml is not None, run
    others = {name: status for name, status in run.statuses.items() if status != "passed"}
    assert (run.status, others) == (0, {"gui/converter#rounding": "known-failure"}), run


def test_the_demo_passes_without_linuxs_calls(suite):
    require_the_demos_programs()
    assert_the_demo_passed(run_lacking(suite, ALL_BUT_CTYPES, cwd=PROJECT))


def test_tongas_own_tests_pass_without_linuxs_calls(suite):
    run = run_lacking(suite, ALL_BUT_CTYPES, "tests/self", cwd=PROJECT)
    assert set(run.statuses.values()) == {"passed"}, run
    # The runs that those tests start lacked the calls too.
    assert len((suite.root.parent / "lacking.log").read_text().split()) > len(run.statuses)


@pytest.mark.parametrize(
    "features",
    [*([name] for name in FEATURES), ALL_BUT_CTYPES],
    ids=[*FEATURES, "all"],
)
def test_a_suite_runs_and_leaves_nothing_without(suite, features):
    with open(os.devnull) as callers:
        run = run_lacking(suite.write(SMALL_SUITE), features, "-j", 2, pass_fds=[callers.fileno()])
    others = {name: run.verdict(name) for name in run.statuses if run.statuses[name] != "passed"}
    assert others == {
        "fails": ("failed", "exit"),
        "hangs#script": ("error", "timeout"),
        "hangs#program": ("error", "timeout"),
    }, run
    assert run.text("probe", "stdout").split() == features
    assert run.text("captures", "stdout") == "3 out err\n"
    assert run.text("pipelines", "stdout") == "y /\nTEXT\n143\n1\n"
    assert (run.folder / run["fails"].get("folder") / "file").read_text() == "kept\n"
    assert (suite.root / "trap-ran").exists() and (suite.root / "stop-ran").exists()
    sees_orphans = not {"prctl", "ctypes"} & set(features)
    assert len(run.xml.findall("test/leak")) == 2 * sees_orphans
    suite.wait_until(lambda: not suite.processes(), 20)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_without_linuxs_calls(suite, number):
    waits = '(sleep 600 &); touch "$TESTBASE/began"; sleep 600'
    suite.write(SMALL_SUITE).shell_tests({"waits": waits}, "FIXTURES=server")
    process = start_lacking(suite, ALL_BUT_CTYPES)
    suite.wait_for("began")
    process.send_signal(number)
    assert suite.finish(process).status in (128 + number, -signal.SIGKILL)
    suite.wait_for("trap-ran", "stop-ran")
    suite.wait_until(lambda: not suite.processes(), 20)


def v1(folder, quota):
    return {
        f"cpu/{folder}/cpu.cfs_quota_us": f"{quota}\n",
        f"cpu/{folder}/cpu.cfs_period_us": "100000\n",
    }


EIGHT_CPUS = "import os\nos.sched_getaffinity = lambda pid: range(8)\n"
WITH_CGROUPS = """
mount --bind cgroups /sys/fs/cgroup && mount --bind membership /proc/$$/cgroup && exec "$@"
"""


@pytest.mark.parametrize(
    ("membership", "files", "cpus"),
    [
        ("4:cpu,cpuacct:/a/b\n0::/", v1("a/b", 300000), 3),
        ("4:cpu,cpuacct:/a/b", v1("a/b", -1) | v1("a", 150000), 2),
        ("4:cpuacct,cpu:/docker/unseen", v1(".", 50000), 1),
        ("4:cpu:/", v1(".", -1), 8),
        ("4:cpu:/\n3:cpuset:/a", v1("a", 100000), 8),
        ("0::/a/b", {"a/b/cpu.max": "500000 100000\n", "a/cpu.max": "max 100000\n"}, 5),
        ("0::/a/b", {"a/b/cpu.max": "max 100000\n", "cpu.max": "100000 50000\n"}, 2),
        ("0::/", {"cpu.max": "6400000 100000\n"}, 8),
        ("0::/", {"cpu.max": "100000 0\n"}, 8),
        ("nonsense", {"cpu.max": ""}, 8),
    ],
)
def test_a_cpu_quota_sets_the_number_of_jobs(suite, membership, files, cpus):
    suite.write({f"cgroups/{name}": text for name, text in files.items()})
    suite.write({"membership": membership + "\n", "python/sitecustomize.py": EIGHT_CPUS})
    suite.write({"all.testlist": "".join(f"t{n} command COMMAND=true\n" for n in range(9))})
    run = suite.run(
        before=[*own_mounts(), "sh", "-c", WITH_CGROUPS, "sh"],
        env={"PYTHONPATH": str(suite.root / "python")},
    )
    assert (run.status, run.xml.xpath("string(//@jobs)")) == (0, str(cpus)), run


@pytest.mark.parametrize("locale", [{}, {"LC_ALL": "C"}, {"LANG": "C.UTF-8"}], ids=str)
def test_the_demo_passes_under_a_path_with_accents(suite, locale):
    require_the_demos_programs()
    checkout = suite.root / "José Müller"
    shutil.copytree(PROJECT / "testlists", checkout / "testlists")
    # tonga itself lies there too, as in a clone, and so does its cache.
    shutil.copytree(PROJECT / "tonga", checkout / "tonga")
    suite.env = {n: v for n, v in suite.env.items() if not n.startswith(("LANG", "LC_"))}
    env = {"PYTHONPATH": str(checkout), "XDG_CACHE_HOME": str(checkout / "cache"), **locale}
    process = suite.start("run", "--html", cwd=checkout, env=env)
    assert_the_demo_passed(suite.finish(process, checkout / "tonga-results"))
