import os
import pty
import re
from contextlib import suppress

import pytest

from tests.conftest import require


def on_a_terminal(suite, env):
    ours, theirs = pty.openpty()
    process = suite.start("run", "-j", "1", stdout=theirs, env={"TERM": "xterm"} | env)
    os.close(theirs)
    screen = b""
    with suppress(OSError):
        while data := os.read(ours, 4096):
            screen += data
    os.close(ours)
    assert suite.finish(process).status == 1
    return screen.decode()


@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1"}, {"CI": "true"}])
def test_a_terminal_gets_live_progress_and_colour(suite, env):
    screen = on_a_terminal(
        suite.shell_tests({"bad": "false", "[b]slow": "sleep 2"}).write(
            {"all.testlist": "bad shell\n'[b]slow' shell"}
        ),
        env,
    )
    is_live = bool(re.search(r"1/2 done, 1 failed, about \d+ s left.*\[b]slow", screen, re.S))
    assert is_live == ("CI" not in env)
    assert bool(re.search(r"\x1b\[(1;)?3\dm", screen)) == ("NO_COLOR" not in env)


def test_a_reader_that_leaves_does_not_stop_the_run(suite):
    suite.write(
        {"all.testlist": "".join(f"t{n} command COMMAND=/bin/false\n" for n in range(2000))}
    )
    process = suite.start("run", before=["sh", "-c", '{ "$@"; echo $? > status; } | head -1', "sh"])
    run = suite.finish(process)
    assert (run.err, (suite.root / "status").read_text()) == ("", "1\n")
    assert list(run.statuses.values()) == ["failed"] * 2000


def test_a_full_standard_output_is_an_error_after_the_results_are_written(suite):
    with open("/dev/full", "w") as full:
        run = suite.shell_tests({"t": "true"}).run(stdout=full)
    assert (run.status, run.statuses) == (4, {"t": "passed"})
    assert "standard output: No space left" in run.err


def test_closed_standard_streams_do_not_corrupt_the_results(suite):
    suite.shell_tests({"a": "echo out; false", "b": "cat"}).write({"tonga.sh": "echo configured"})
    run = suite.run(before=["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh"])
    assert (run.status, run.statuses) == (1, {"a": "failed", "b": "passed"})


def test_of_several_steps_only_the_last_is_shown_and_the_results_keep_all(suite):
    require("javac")
    source = """
        /* @test
         * @run main Steps 1
         * @run main Steps 20000
         * @run main Steps 0 */
        public class Steps {
            public static void main(String[] args) {
                int count = Integer.parseInt(args[0]);
                for (int i = 0; i < count; i++) System.out.println("noise");
                System.out.println(count > 0 ? "fine" : "cause");
                System.err.println(count > 0 ? "warning" : "trouble");
                if (count == 0) throw new Error();
            }
        }
    """
    run = suite.write({"TEST.ROOT": "", "Steps.java": source}).run()
    (command,) = re.findall("command: .*", run.out)
    assert re.fullmatch(r"command: .*java \[\.\.\.\] .{1,100} Steps 0", command)
    assert "lines of earlier steps ...]\n  | cause\n" in run.out
    assert "[... 2 lines of earlier steps ...]\n  | trouble\n" in run.out
    assert "noise" not in run.out and "warning" not in run.out
    assert "Steps 20000" in run.text("Steps.java", "command")
    assert run.text("Steps.java", "stderr").startswith("warning\nwarning\ntrouble\n")
    verbose = suite.run("-v").out
    assert all(text in verbose for text in ("| noise", "| warning", "| trouble"))


def test_failed_cases_speak_for_themselves(suite):
    run = suite.write({"a.sh": "echo 1..2\necho not ok 1 adds; echo clue; echo ok 2 fine"}).run(
        "a.sh"
    )
    assert "| clue" in run.out and "fine" not in run.out and "fine" in run.text("a", "stdout")
    assert "FAIL adds" in run.out and "command:" not in run.out


def test_a_compilers_first_errors_are_shown_and_the_missing_symbol_is_named(suite):
    require("javac")
    fields = "".join(f"Absent{number} field{number};\n" for number in range(30))
    run = suite.write({"A.java": f"class A {{ {fields} }}"}).run("A.java")
    assert "  A.java:1: cannot find symbol: class Absent0\n" in run.out
    assert "Absent7" in run.out and "Absent25" not in run.out
