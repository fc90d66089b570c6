import sys

from tests.conftest import require


def test_a_failure_names_its_line_values_and_callers(suite):
    script = """
        check() {
            test "$1" -eq 4
        }
        outer() { check $((1 + 2)); }
        echo before
        outer
    """
    run = suite.shell_tests({"cli/version": script}).run()
    assert run.verdict("cli/version") == ("failed", "exit")
    assert run.text("cli/version", "message") == "cli/version.sh:2: test 3 -eq 4"
    assert run.text("cli/version", "diagnostics").splitlines() == [
        'source: test "$1" -eq 4',
        "ran as: test 3 -eq 4",
        "status: 1",
        "in check, called at cli/version.sh:4",
        "in outer, called at cli/version.sh:6",
    ]


def test_failures_inside_other_constructs(suite):
    scripts = {
        "subshell": "true\n(\n  cd /\n  test a = b\n)",
        "substitution": "x=$(\n  echo a\n  ls /no/such\n)",
        "pipeline": "echo a |\n  grep -q b",
        "trap": "trap 'rm -f x' EXIT\ntest 1 = 2",
        "unknown": "#\n\nno-such-program 1",
        "signal": "true\nkill -SEGV $$",
        "recursion": "f() { f; }\nf",
    }
    run = suite.shell_tests(scripts).run()
    assert {name: run.text(name, "message") for name in list(scripts)[:-1]} == {
        "subshell": "subshell.sh:4: test a = b",
        "substitution": "substitution.sh:3: ls /no/such",
        "pipeline": "pipeline.sh:2: grep -q b",
        "trap": "trap.sh:2: test 1 = 2",
        "unknown": "unknown.sh:3: no-such-program: not found",
        "signal": "signal.sh:2: killed by SIGSEGV",
    }
    assert run.text("recursion", "message").startswith("recursion.sh:1: ")
    assert len(run.text("recursion", "diagnostics").splitlines()) < 30


def test_a_file_among_the_sources_brings_a_hint(suite):
    suite.write(
        {
            "all.testlist": "a shell\nb shell\np python\nelse shell\na#source shell CWD=source",
            "a.sh": "cat data.txt",
            "b.sh": ". ./data.txt",
            "p.py": "open('data.txt')",
            "else.sh": "cat other.txt",
            "data.txt": "",
        }
    )
    run = suite.run()
    hinted = [name for name in run.statuses if "CWD=source" in run.text(name, "diagnostics")]
    assert (hinted, run.statuses["a#source"]) == (["a", "b", "p"], "passed")


def test_a_test_can_start_in_any_folder_and_a_case_that_needs_the_root_brings_a_hint(suite):
    starts = {"work": "work", "root": ".", "sub": "./sub", "gone": "./gone"}
    lines = "".join(f"t/test_a#{name} pytest CWD={path}\n" for name, path in starts.items())
    suite.write({"all.testlist": lines, "t/test_a.py": "def test_it(): open('data/x').close()"})
    run = suite.write({"data/x": "", "sub/data/x": ""}).run()
    assert list(run.statuses.values()) == ["failed", "passed", "passed", "error"]
    assert '"$TESTBASE/data/x", or set CWD=. ' in run.text("t/test_a#work", "diagnostics")
    assert f"can't start in {suite.root}/gone" in run.out
    assert "a path, such as ./sub" in suite.run("-D", "CWD=sub").err


def test_a_hang_is_described_before_it_is_killed(suite):
    suite.write(
        {
            "all.testlist": "s shell\np python\nloop shell",
            "tonga.sh": 'TIMEOUT=2\non_timeout() { kill -0 "$1" && echo "$TESTNAME is alive"; }',
            "s.sh": "echo early\nsleep 611 &\nsleep 612\n",
            "p.py": "import time\ndef stuck_here():\n    time.sleep(600)\nstuck_here()\n",
            "loop.sh": "#\nwhile :; do :; done\n",
        }
    )
    run = suite.run("-j", "3")
    for name in run.statuses:
        assert run.verdict(name) == ("error", "timeout")
        assert f"on_timeout:\n{name} is alive" in run.text(name, "diagnostics")
    assert run.text("s", "message") == "s.sh:3: timed out after 2 s"
    assert run.text("loop", "message").startswith("loop.sh:2: ")
    assert run.text("s", "stdout") == "early\n"
    assert "sleeping" in run.text("s", "diagnostics") and "  sleep 611" in run.text(
        "s", "diagnostics"
    )
    assert "line 3 in stuck_here" in run.text("p", "diagnostics")


def test_jvms_give_thread_dumps_and_crash_reports(suite):
    require("javac")
    suite.write(
        {
            "all.testlist": """
                Stuck execute_positive TIMEOUT=10
                Crash execute_positive CWD=source JAVA_OPTS=-XX:-CreateCoredumpOnCrash
            """,
            "Stuck.java": """
                class Stuck {
                    static void waitForever() throws Exception { Thread.sleep(600_000); }
                    public static void main(String[] args) throws Exception { waitForever(); }
                }
            """,
            "Crash.java": """
                class Crash {
                    public static void main(String[] args) throws Exception {
                        java.lang.reflect.Field f =
                            Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
                        f.setAccessible(true);
                        f.getType().getMethod("putAddress", long.class, long.class)
                            .invoke(f.get(null), 0L, 0L);
                    }
                }
            """,
        }
    )
    run = suite.run("-j", "2")
    assert run.verdict("Stuck") == ("error", "timeout")
    assert "at Stuck.waitForever(Stuck.java:2)" in run.text("Stuck", "diagnostics")
    (report,) = suite.root.rglob("hs_err_pid*.log")
    assert report.parent == run.folder / run["Crash"].get("folder")
    assert run.statuses["Crash"] == "failed" and str(report) in run.text("Crash", "diagnostics")


def test_timeouts_come_from_a_cfg_and_are_scaled(suite):
    suite.shell_tests({"longer": "sleep 1", "shorter": "sleep 600"}, "TIMEOUT=0.1")
    suite.write({"longer.cfg": "TIMEOUT=1m", "shorter.cfg": "TIMEOUT=0.2"})
    run = suite.run("--timeout-factor", "5")
    assert run.statuses == {"longer": "passed", "shorter": "error"}
    assert run.text("shorter", "message").endswith("timed out after 1 s")


def test_cpu_time_and_peak_memory_include_children(suite):
    busy = "import time\nx = b'1' * 200_000_000\nwhile time.process_time() < 0.3: pass"
    suite.shell_tests({"heavy": f'{sys.executable} -c "{busy}"\ntrue', "light": "sleep 0.4"})
    run = suite.run("-j", "1")
    assert float(run["heavy"].get("cpu")) >= 0.3 > float(run["light"].get("cpu"))
    assert int(run["heavy"].get("memory")) > 200e6 > int(run["light"].get("memory"))


def test_the_trace_has_each_step_with_its_settings(suite):
    suite.write(
        {"all.testlist": "t command TIMEOUT=7 COMMAND='/bin/echo hi' API_TOKEN=hunter2hunter2"}
    )
    run = suite.run("--trace")
    assert run.err == (run.folder / "trace.log").read_text()
    assert "t: step: /bin/echo hi" in run.err and "timeout 7 s" in run.err
    assert "t: recorded as passed" in run.err and "hunter2" not in run.err
