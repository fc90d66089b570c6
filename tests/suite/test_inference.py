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
    assert [test for test in types(suite) if not test[0].startswith("starter/")] == in_folder


def test_a_script_that_prints_a_failure_does_not_pass(suite):
    assert suite.write({"a.sh": FILES["prints.sh"][0]}).run("a.sh").statuses == {"a": "failed"}
