import os
import select

import pytest


def test_each_level_sees_and_overrides_the_ones_before(suite):
    suite.write(
        {
            "tonga.sh": 'export A=suite B=suite C=suite D=suite SAW="$B"\nHIDDEN=1\nf(){ echo f; }',
            "all.testlist": "t shell C=$C+line D=$(echo $D+line)\np python\n",
            "t.cfg": "D=${D}+cfg  -x 'y  z'\n",
            "t.sh": 'echo "$A $B $C $D $SAW $HIDDEN $(f)"',
            "p.py": "import os; print(os.environ['B'], 'HIDDEN' in os.environ)",
        }
    )
    run = suite.run("-D", "B=define")
    assert run.text("t", "stdout") == "suite define suite+line suite+line+cfg -x y  z define 1 f\n"
    assert run.text("p", "stdout") == "define False\n"


def test_a_test_gets_no_options_or_traps_and_the_exit_trap_runs_last(suite):
    suite.shell_tests({"t": '#!/bin/sh\nfalse; echo "$unset"; test ! -e "$TESTBASE/log"; umask'})
    suite.write({"tonga.sh": "set -u; umask 027; sleep 600 &\ntrap 'echo ended >> log' EXIT"})
    run = suite.run()
    assert (run.statuses, run.text("t", "stdout")) == ({"t": "passed"}, "\n0027\n")
    assert (suite.root / "log").read_text() == "ended\n"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("A=1\ntest $A = 2\n", "tonga.sh:2: test 1 = 2"),
        ("#\nif then\n", "tonga.sh:2:"),
        ("exit 0\n", "exited with status 0"),
        ("exec true\n", "tonga.sh:1:"),
        ("kill -9 $$\n", "killed"),
        ("TIMEOUT=never\n", "TIMEOUT=never"),
        ("LOCKS=db\n", "LOCKS belongs on the test's line"),
    ],
)
def test_a_broken_tonga_sh_stops_everything(suite, script, message):
    run = suite.shell_tests({"t": "true"}).write({"tonga.sh": script}).run()
    assert (run.status, message in run.err, run.xml) == (2, True, None), run


def test_a_broken_cfg_is_that_tests_error(suite):
    cfgs = {
        "two": "A=1 B=2\n",
        "fails": "#\nX=$(false)\n",
        "exits": "exit 0\n",
        "execs": "exec true\n",
        "timeout": "TIMEOUT=long\n",
        "locks": "LOCKS=db\n",
        "skips": "skip no such device\n",
        "windows": b"\xef\xbb\xbfTEST_ARGS=a b\r\n\r\nif true; then\r\n\tX=c d\r\nfi\r\n",
    }
    suite.shell_tests(dict.fromkeys(cfgs, 'echo "$#$2$X"'))
    run = suite.write({f"{name}.cfg": text for name, text in cfgs.items()}).run()
    for name in list(cfgs)[:6]:
        assert (*run.verdict(name), run.text(name, "stdout")) == ("error", "config", ""), name
    assert 'A="1 B=2"' in run.text("two", "message")
    assert run.text("fails", "message").startswith("fails.cfg:2: ")
    assert (run.statuses["skips"], run.text("skips", "message")) == ("skipped", "no such device")
    assert run.text("windows", "stdout") == "2bc d\n"


def test_the_callers_variables_are_inherited_but_are_no_settings(suite):
    suite.write({"all.testlist": "t shell\np python\n", "t.sh": 'echo "$EXPECT $#"'})
    suite.write({"p.py": "assert False"})
    run = suite.run(env={"EXPECT": "fail", "TEST_ARGS": "x", "TIMEOUT": "?", "PYTHONOPTIMIZE": "1"})
    assert run.statuses == {"t": "passed", "p": "failed"}
    assert run.text("t", "stdout") == "fail 0\n"


def test_the_standard_variables_are_the_same_with_and_without_a_shell(suite):
    suite.write({"all.testlist": "d/direct command COMMAND=env\nd/shell command COMMAND=env\\;"})
    run = suite.write({"d/x": ""}).run(env={"LANG": "C", "LC_ALL": "", "LC_CTYPE": "C"})
    for name in ("d/direct", "d/shell"):
        seen = dict(line.partition("=")[::2] for line in run.text(name, "stdout").splitlines())
        assert (seen["TESTNAME"], seen["TESTDIR"]) == (name, f"{suite.root}/d")
        assert (seen["TESTBASE"], seen["PS"]) == (str(suite.root), ":")
        assert (seen["ARCH"], seen["LC_CTYPE"]) == (os.uname().machine, "C")
        assert seen["PWD"] == seen["WORKDIR"]


def test_several_suites_keep_their_own_configuration(suite):
    for name in "ab":
        suite.write({f"{name}/tonga.sh": f"WHO={name}", f"{name}/t{name}.sh": "echo $WHO"})
        suite.write({f"{name}/lists/x.testlist": f"t{name} shell\n"})
    run = suite.run("a/lists/x.testlist", "b/lists")
    assert [run.text(name, "stdout") for name in ("ta", "tb")] == ["a\n", "b\n"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_someone_elses_tonga_sh_above_the_list_is_not_run(suite):
    suite.write({"tonga.sh": "touch ran", "mine/all.testlist": "t shell", "mine/t.sh": ""})
    os.chown(suite.root / "tonga.sh", 12345, -1)
    assert suite.run("mine").statuses == {"t": "passed"}
    assert not (suite.root / "ran").exists()


def test_its_output_waits_for_a_slow_reader_of_a_non_blocking_pipe(suite):
    suite.write({"tonga.sh": "seq 100000", "all.testlist": "t command COMMAND=true"})
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    process = suite.start("list", stderr=writer)
    suite.wait_until(lambda: not select.select([], [writer], [], 0)[1])
    os.close(writer)
    with open(reader) as output:
        assert output.read().split() == [str(n) for n in range(1, 100_001)]
    assert process.communicate()[0] == b"t\n"
