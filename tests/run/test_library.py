import pytest


def test_assertions_that_hold(suite):
    script = """
        run sh -c 'echo out; echo err >&2; exit 3'
        assert_equal "$status/$stdout/$stderr" 3/out/err
        assert_status 3
        f() { x=changed; false; echo on; exit 4; }
        x=kept
        run f
        assert_equal "$status $stdout $x" '4 on kept'
        run no-such-program
        assert_status 127
        assert_status 1 false
        assert_match "a
        version 1.25" 'version [0-9]+\\.[0-9]+$'
        echo text > file
        assert_file file
        assert_file file text
        run sh -c 'sleep 600 & echo started'
        assert_equal "$stdout" started
        assert_equal "$(ls)" file
    """
    run = suite.shell_tests({"t": script}).run()
    assert run.statuses == {"t": "passed"}, run


@pytest.mark.parametrize(
    "context",
    ["{}", "( {} ) || true", "if {}; then :; fi", "{} | cat", "x=$({}) || :", "{} &\nwait", "! {}"],
)
def test_a_failed_assertion_cannot_be_swallowed(suite, context):
    assertions = {
        "equal": "assert_equal a b",
        "match": "assert_match abc '^b'",
        "pattern": "assert_match abc '('",
        "status": "assert_status 0 false",
        "no-run": "assert_status 0",
        "file": "assert_file absent",
        "unquoted": "assert_equal $unset $unset",
        "gold": "assert_gold absent absent",
        "fail": "fail on purpose",
    }
    scripts = {
        name: f"#!/bin/sh\n{context.format(a)}\nskip late\n" for name, a in assertions.items()
    }
    run = suite.shell_tests(scripts).run()
    misuses = dict.fromkeys(["pattern", "no-run", "unquoted"], "error")
    assert run.statuses == dict.fromkeys(assertions, "failed") | misuses
    assert run.text("equal", "message") == "equal.sh:2: assert_equal: got 'a', expected 'b'"
    assert run.text("fail", "message") == "fail.sh:2: on purpose"


def test_an_assertion_fails_the_test_even_if_it_cannot_be_reported(suite):
    run = suite.shell_tests({"t": "(ulimit -n 3; assert_equal a b) || true"}).run()
    assert run.status == 1


def test_run_keeps_what_is_written_to_a_stream_by_its_name(suite):
    script = """
        run sh -c 'echo first >/dev/stderr; echo 2 >&2; echo 3 >>/dev/stderr; echo 4 >&2'
        assert_equal "$(echo $stderr)" "first 2 3 4"
        """
    assert suite.shell_tests({"t": script}).run().statuses == {"t": "passed"}


def test_texts_of_several_lines_get_a_diff(suite):
    run = suite.shell_tests({"t": 'assert_equal "$(seq 3)" "$(seq 2)"'}).run()
    assert run.text("t", "diff").endswith(" 1\n 2\n+3\n")


def test_subtests(suite):
    script = """
        stops() { x=leaked; false; echo unreachable; }
        swallows() { assert_equal 1 2 || true; }
        nests() { subtest inner false; }
        subtest first true
        if subtest 'stops early' stops; then :; fi
        subtest swallows swallows
        subtest absent skip no device
        subtest outer nests
        echo "end$x"
    """
    scripts = {
        "t": script,
        "fine": "subtest a true\nsubtest b skip",
        "cut": "subtest a sleep 600 &\nsleep 1",
    }
    run = suite.shell_tests(scripts).run()
    assert [(s.get("name"), s.get("status")) for s in run["t"].iterfind("subtest")] == [
        ("first", "passed"),
        ("stops early", "failed"),
        ("swallows", "failed"),
        ("absent", "skipped"),
        ("outer", "failed"),
        ("outer/inner", "failed"),
    ]
    assert run.text("t", "subtest[2]/message") == "t.sh:1: false"
    assert (run.verdict("t"), run.text("t", "stdout")) == (("failed", "subtest"), "end\n")
    assert "  FAIL stops early\n    t.sh:1: false\n" in run.out
    assert (run.statuses["fine"], run.statuses["cut"]) == ("passed", "error")


def test_own_functions_and_programs_win(suite):
    scripts = {
        "function": "fail() { echo mine; }\nfail",
        "program": 'PATH="$TESTDIR/bin:$PATH"\nrun',
        "grep": 'PATH="$TESTDIR/bin:$PATH"\necho a > f\ngrep a f\ncat f',
        "endless": "seq 1000000000 | head -1",
    }
    programs = {f"bin/{name}": f"#!/bin/sh\necho own {name}\n" for name in ("run", "grep", "cat")}
    run = suite.shell_tests(scripts).write(programs).run()
    outputs = [run.text(name, "stdout") for name in scripts]
    assert (run.status, outputs) == (0, ["mine\n", "own run\n", "own grep\nown cat\n", "1\n"])


def test_a_subtest_changes_nothing_whether_or_not_it_needs_a_process(suite):
    changes = {
        "variables": "x=2; export y=3; unset z; set -- other; run echo a",
        "folder": "mkdir -p d; cd d; sh -c true",
        "exits": "x=2; exit 0",
        "functions": "state() { :; }",
        "options": "set +e -f",
        "traps": "trap 'echo late' EXIT",
        "streams": "exec >/dev/null",
        "mask": "umask 777",
        "unknown": "c=umask; $c 777",
        "nested": "subtest inner true; (umask 777)",
        "waits": "wait_until deep",
    }
    script = """
        state() { echo "${x-}${y-}${z-}${stdout-} $* $- $PWD $(umask)"; }
        deep() { umask 777; }
        change() { %s; }
        x=1 z=1
        before=$(state "$@")
        subtest change change >/dev/null
        run change
        unset stdout
        [ "$(state "$@")" = "$before" ]
        echo done
        """
    run = suite.shell_tests({name: script % text for name, text in changes.items()}).run()
    assert run.statuses == dict.fromkeys(changes, "passed")
    assert {run.text(name, "stdout") for name in changes} == {"done\n"}
