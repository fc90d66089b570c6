"""How jtreg tests are named and found, and what tonga refuses."""

import os

import pytest

from tests.conftest import require
from tests.kinds.jtreg.rules import check, source

SHELL = "# @test\ntrue\n"
TREE = {
    "TEST.ROOT": "keys = slow unused\ngroups = TEST.groups\nexclusiveAccess.dirs = b\n",
    "TEST.groups": "tier1 = a -a/two.sh\nloop = :loop\n",
    "a/one.sh": SHELL,
    "a/two.sh": "# @test\n\n# @test\n# @key slow\n",
    "a/helper.sh": "true\n",
    "b/Three.java": source("Three", ""),
}


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (". jtreg", "a/one.sh a/two.sh#id0 a/two.sh#id1 b/Three.java"),
        ("a JTREG\n!a/two.sh", "a/one.sh"),
        ("b/Three jtreg\na/two.sh#id1 jtreg", "b/Three.java a/two.sh#id1"),
        (":tier1 jtreg", "a/one.sh"),
        ("*/t*.sh jtreg\na/two.sh#id0 jtreg quick", "a/two.sh#id0 a/two.sh#id1"),
        ("a/two.sh#gc jtreg VM_OPTS=-Xint", "a/two.sh#id0#gc a/two.sh#id1#gc"),
    ],
)
def test_a_line_stands_for_a_file_a_folder_a_glob_or_a_group(suite, lines, names):
    assert suite.write(TREE | {"all.testlist": lines}).names() == names.split()


def test_arguments_need_no_list(suite):
    suite.write({f"jdk/{name}": text for name, text in TREE.items()} | {"plain.sh": "true\n"})
    assert suite.names("jdk/a/two.sh#id1", "jdk:tier1") == ["a/two.sh#id1", "a/one.sh"]
    assert suite.names("jdk", "-k", "slow & !unused") == ["a/two.sh#id1"]
    suite.write({"Problems.txt": "a/two.sh 1 generic-all\n"})
    assert suite.names(".", "-x", "Problems.txt") == ["jdk/a/one.sh", "jdk/b/Three.java", "plain"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a/helper.sh jtreg", "has no comment that starts with @test"),
        ("a/two.sh#id2 jtreg", "has no test #id2"),
        ("a/on.sh jtreg", "did you mean"),
        (":teir1 jtreg", "no group :teir1; did you mean"),
        (":loop jtreg", "groups in a cycle: loop -> loop"),
    ],
)
def test_a_line_that_names_nothing_is_refused(suite, line, message):
    run = suite.write(TREE | {"all.testlist": line}).run()
    assert run.status == 2
    assert "all.testlist:1: " in run.err
    assert message in run.err


def test_init_lists_a_jtreg_suite_in_one_line(suite):
    suite.write({f"jdk/{name}": text for name, text in TREE.items()}).tonga("init")
    assert suite.names("-k", "slow") == ["jdk/a/two.sh#id1"]
    assert "helper" not in (suite.root / "all.testlist").read_text()


def test_a_suite_needs_a_root_file(suite):
    run = suite.write({"all.testlist": "one.sh jtreg", "one.sh": SHELL}).run()
    assert run.status == 2
    assert "no TEST.ROOT" in run.err


def test_exclusive_access_adds_to_the_lines_locks(suite):
    listed = suite.write(TREE | {"all.testlist": "b jtreg LOCKS=db"}).tonga("list", "--json")
    assert '"LOCKS": "db,exclusiveAccess"' in listed.out


def test_what_is_unsupported_is_an_error_that_names_it(suite):
    require("javac")
    tags = {
        "applet": "@run applet page.html",
        "/module": "@compile/module=java.base Main.java",
        "Bits.jasm": "@compile Bits.jasm",
        "m/p.Main": "@run main m/p.Main",
        "@library ../mods": "@library ../mods",
    }
    suite.write({"TEST.ROOT": "", "mods/m/module-info.java": "module m {}"})
    suite.write({f"{n}/Main.java": source("Main", tag) for n, tag in enumerate(tags.values())})
    run = suite.run()
    for n, word in enumerate(tags):
        assert run.verdict(f"{n}/Main.java") == ("error", "unsupported")
        assert word in run.text(f"{n}/Main.java", "message")


def test_side_files_are_not_read_and_configured_variables_pass(suite):
    require("javac")
    script = '# @test\necho said; test "$GIVEN$CALLERS" = yes || grep -q nothing "$0"x\n'
    suite.write({"TEST.ROOT": "", "t.sh": script, "t.cfg": "skip no", "t.gold": "other\n"})
    assert suite.run("-D", "GIVEN=yes", env={"CALLERS": "1"}).statuses == {"t.sh": "passed"}
    assert suite.run().text("t.sh", "message").startswith("t.sh:2: grep -q nothing")


def test_files_from_windows_give_the_same_verdict(suite):
    require("javac")
    files = {"TEST.ROOT": "keys = a \\\n  b\n", "A.java": source("A", "@key b; @run main A x")}
    files["A.java"] = files["A.java"].replace("{  }", "{ " + check('args[0].equals("x")') + " }")
    suite.write({name: text.replace("\n", "\r\n").encode() for name, text in files.items()})
    (suite.root / "TEST.ROOT").write_bytes(
        b"\xef\xbb\xbf" + (suite.root / "TEST.ROOT").read_bytes()
    )
    assert suite.run("-k", "b").statuses == {"A.java": "passed"}


def test_a_missing_framework_says_what_to_put_on_the_class_path(suite):
    require("javac")
    suite.write({"TEST.ROOT": "", "A.java": "/* @test\n@run testng A */ public class A {}"})
    run = suite.run(env={"JT_HOME": str(suite.root)})
    assert run.verdict("A.java") == ("error", "missing")
    assert "put testng.jar and jcommander.jar on CLASSPATH" in run.text("A.java", "message")


def library(value):
    return f"package p; public class Lib {{ public static final int VALUE = {value}; }}"


@pytest.mark.parametrize("tags", ["", "; @build p.Lib; @run main Main"])
def test_every_change_recompiles(suite, tags):
    require("javac")
    body = 'System.out.print(p.Lib.VALUE + " " + Main.class.getMethod("main", String[].class)'
    body += ".getParameters()[0].getName());"
    main = source("Main", f"@library /first /second{tags}", body)
    suite.write({"TEST.ROOT": "", "t/Main.java": main, "second/p/Lib.java": library(1)})
    (suite.root / "first").mkdir()

    def said(*arguments):
        return suite.run(*arguments).text("t/Main.java", "stdout")

    assert said() == said() == "1 arg0"
    suite.write({"second/p/Lib.java": library(2)})
    assert said() == "2 arg0"
    suite.write({"first/p/Lib.java": library(3)})
    assert said() == "3 arg0"
    suite.write({"t/Main.java": main.replace("p.Lib.VALUE", "-p.Lib.VALUE")})
    assert said() == "-3 arg0"
    assert said("-D", "JAVAC_OPTS=-parameters") == "-3 args"


def test_a_hundred_tests_named_main_do_not_mix_even_in_one_jvm(suite):
    require("javac")
    tests = {f"{n}/Main.java": source("Main", "", f"System.out.print({n});") for n in range(100)}
    run = suite.write({"TEST.ROOT": ""} | tests).run("--same-vm")
    assert [run.text(name, "stdout") for name in tests] == list(map(str, range(100)))


def test_a_failed_tests_commands_can_be_run_by_hand(suite):
    require("javac")
    suite.write({"TEST.ROOT": "", "A.java": source("A", "", 'throw new Error("again");')})
    command = suite.run().text("A.java", "command").splitlines()[-1]
    assert "java.lang.Error: again" in os.popen(f"{command} 2>&1").read()
