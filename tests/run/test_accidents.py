"""Tests that could easily be taken to have passed."""


def test_bash_syntax_is_an_error_at_any_depth(suite):
    scripts = {
        "substitution": 'v=abc; test -z "$(echo ${v:1})"',
        "pipeline": "echo a | while read x; do if [[ $x = a ]]; then fail; fi; done | cat",
        "run": "f() { [[ a = a ]]; }; run f",
        "equals": "if [ a == a ]; then fail; fi",
        "subtest": "f() { [[ a = a ]]; }; subtest s f",
    }
    probing = "#!/bin/sh\nif (eval '[[ a ]]') 2>/dev/null; then exit 1; fi"
    run = suite.shell_tests(scripts | {"probing": probing}).run()
    assert {run.verdict(name) for name in scripts} == {("error", "syntax")}
    assert run.text("equals", "message").startswith("equals.sh:1: ")
    assert run.statuses["probing"] == "passed"


def test_a_script_that_would_hide_its_own_end(suite):
    scripts = {"document": "cat > out <<END\nhi\nEND \nfalse\n", "mac": b"# a comment\rfalse\r"}
    run = suite.shell_tests(scripts).run()
    assert run.statuses == {"document": "error", "mac": "failed"}
    assert run.text("document", "message").startswith("document.sh:1: ")


def test_a_python_file_that_only_defines_tests(suite):
    case = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self):\n        pass\n"
    files = {
        "function.py": "import sys\nsys.path.append('x')\ndef test_a():\n    assert 0\n",
        "case.py": case,
        "group.py": "class TestA:\n    x = 1\n\n    def test_a(self):\n        assert 0\n",
        "main.py": case + "unittest.main()\n",
        "called.py": "def test_a():\n    pass\ntest_a()\n",
        "listed.py": "def test_a():\n    pass\nfor test in [test_a]:\n    test()\n",
    }
    run = suite.write(files | {"all.testlist": "".join(f"{name} python\n" for name in files)}).run()
    assert list(run.statuses.values()) == ["error"] * 3 + ["passed"] * 3


def test_the_rest_of_an_unquoted_value_is_no_keyword(suite):
    run = suite.write({"all.testlist": "t command COMMAND=python3 check.py"}).run()
    assert run.status == 2 and 'write COMMAND="python3 check.py"' in run.err
    listed = suite.write({"all.testlist": "t command COMMAND=true quick"}).tonga("list")
    assert listed.status == 0 and "'quick' is read as a keyword" in listed.err


def test_assertions_do_not_trust_the_tests_surroundings(suite):
    scripts = {
        "grep": "grep() { :; }\nPATH=$TESTDIR/bin\nassert_match a b",
        "newline": "assert_match abc 'zzz\n'",
        "status": "assert_status 0",
        "nul": "printf 'a\\0b' > f; assert_file f ab",
        "skips": "subtest a skip; subtest b skip",
    }
    run = suite.shell_tests(scripts).write({"bin/grep": "#!/bin/sh\n"}).run(env={"status": "0"})
    assert list(run.statuses.values()) == ["failed", "error", "error", "failed", "skipped"]


def test_a_cfg_cannot_decide_the_verdict(suite):
    cfgs = {
        "noexec": "set -n",
        "trap": "trap 'exit 0' EXIT",
        "slow": "sleep 600",
        "pipe": "set -o pipefail",
    }
    suite.shell_tests(dict.fromkeys(cfgs, "false | true"), "TIMEOUT=2")
    run = suite.write({f"{name}.cfg": text for name, text in cfgs.items()}).run()
    assert list(run.statuses.values()) == ["error", "error", "error", "passed"]
    assert run.text("slow", "message") == "slow.cfg:1: timed out after 2 s"


def test_a_skip_on_a_retry_does_not_clear_a_failure(suite):
    script = '[ ! -e "$TESTBASE/x" ] || skip; touch "$TESTBASE/x"; false'
    assert suite.shell_tests({"t": script}).run("--retries", "1").statuses == {"t": "failed"}


def test_a_broken_test_is_no_known_failure(suite):
    scripts = {
        "usage": "assert_equal a",
        "subtest": "subtest a exit 99",
        "gold": "echo wrong > o; assert_gold o e",
    }
    run = suite.shell_tests(scripts, "EXPECT=fail").write({"e": "right\n"}).run("--update-gold")
    assert list(run.statuses.values()) == ["error", "error", "known-failure"]
    assert (suite.root / "e").read_text() == "right\n"


def test_a_gold_file_beside_a_folder_test_is_not_ignored(suite):
    run = suite.write(
        {"all.testlist": "k shell", "k/k.sh": "echo wrong", "k.gold": "right\n"}
    ).run()
    assert run.statuses == {"k": "error"} and "move it to" in run.text("k", "message")


def test_a_mistyped_platform_excludes_nothing(suite):
    run = suite.shell_tests({"t": "false"}).write({"x": "t 1 windws-all why"}).run("-x", "x")
    assert run.statuses == {"t": "failed"} and "unknown platform 'windws-all'" in run.err


def test_accents_survive_an_ascii_locale(suite):
    suite.shell_tests({"é": "echo $X"}, "X=ā")
    assert suite.run(env={"LC_ALL": "C", "PYTHONUTF8": "0"}).text("é", "stdout") == "ā\n"
