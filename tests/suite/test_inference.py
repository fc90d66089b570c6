"""The types that files get when no list gives them one."""

import json

JUNIT = "import org.junit.Test;\n{} class {} {{ @Test public void it() {{}} }}"
FILES = {
    "test_a.py": ("import helper\ndef test_it(): pass", "pytest"),
    "b_test.py": (b"\xef\xbb\xbfclass TestIt:\r\n  def test_it(self): pass\r\n", "pytest"),
    "checks.py": ("import pytest\ndef test_it(): pass", "pytest"),
    "test_script.py": ("assert True", "python"),
    "script.py": ("import unittest\nclass A(unittest.TestCase): 1\nunittest.main()", "python"),
    "helper.py": ("", None),
    "package/__init__.py": ("", None),
    "package/data/module.py": ("", None),
    "t/perl.t": ("use Test::More;", "tap"),
    "t/t.t": ("#!/bin/sh\n. ./library.sh", "tap"),
    "t/library.sh": ("", None),
    "t/plain.sh": ('. "$(dirname "$0")/test-lib.sh"\n. ../pipes.sh', "shell"),
    "t/test-lib.sh": ("", None),
    "t/cram.t": ("  $ echo a\n  a", None),
    "cli.bats": ("", "tap"),
    "prints.sh": ("echo 1..1\necho not ok", "tap"),
    "pipes.sh": ("echo 1..1 | grep 1", "shell"),
    "j/Four.java": (JUNIT.format("public", "Four"), "junit"),
    "j/Base.java": (JUNIT.format("public abstract", "Base"), None),
    "k/Heir.java": ("public class Heir extends j.Base {}", "junit"),
    "j/Ng.java": ("import org.junit.Assert; @org.testng.annotations.Test class Ng {}", "testng"),
    "j/Rules.java": ("import org.junit.Rule; /** For a @Test. */ class Rules {}", None),
    "j/Main.java": ("import org.junit.Assert; class Main { void main() {} }", "execute_positive"),
}
TESTS = {name: kind for name, (_, kind) in FILES.items() if kind}


def types(suite, *paths):
    listed = json.loads(suite.tonga("list", "--json", *paths).out)
    return sorted((test["name"], test["type"]) for test in listed)


def test_a_folder_a_file_and_init_agree(suite):
    suite.write({name: text for name, (text, _) in FILES.items()})
    in_folder = types(suite, ".")
    assert {name.partition(".")[0]: kind for name, kind in in_folder} == {
        name.partition(".")[0]: kind for name, kind in TESTS.items()
    }
    beside = [name for name in TESTS if name != "k/Heir.java"]
    assert types(suite, *beside) == [test for test in in_folder if test[0] != "k/Heir"]
    suite.tonga("init")
    assert types(suite) == in_folder


def test_a_script_that_prints_a_failure_does_not_pass(suite):
    assert suite.write({"a.sh": FILES["prints.sh"][0]}).run("a.sh").statuses == {"a": "failed"}


def test_a_file_or_folder_gets_the_lines_that_its_suite_has(suite):
    lines = "t/a shell N=1\nt/a#two shell N=2\nt/d/*.sh shell N=3\n!t/d/lib\nt/f shell N=4\n"
    scripts = ("t/a", "t/d/b", "t/d/lib", "t/f/f", "tt/unlisted")
    suite.write({"all.testlist": lines} | {f"{name}.sh": 'test "$N"' for name in scripts})
    assert suite.run("t/a.sh").statuses == {"t/a": "passed", "t/a#two": "passed"}
    assert suite.names("t/") == suite.names("t", "t/a.sh") == ["t/a", "t/a#two", "t/d/b", "t/f"]
    assert suite.run("t/f/f.sh").statuses == {"t/f": "passed"}
    suite.write({"tonga.sh": ""})
    assert suite.names("t/d", "tt") == ["t/d/b", "tt/unlisted"]
    assert suite.tonga("list", "a.sh", cwd=suite.root / "t").out == "t/a\nt/a#two\n"
    broken = suite.write({"all.testlist": "t/a shell 'N=1"}).run("t/a.sh")
    assert broken.status == 2 and "all.testlist:1: " in broken.err
