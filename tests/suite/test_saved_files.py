"""The files that users type, as other editors and systems save them."""

import subprocess
import sys
import unicodedata

import pytest

from tests.conftest import require

LISTED = {"all.testlist": "t shell FIXTURES=f", "t.sh": "", "fixtures/f.sh": "start() { :; }"}
SETTINGS = ["tonga.sh", "t.cfg", "fixtures/f.sh"]
C_LOCALES = [
    {"LC_ALL": "", "LC_CTYPE": "", "LANG": ""},
    {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
]
HELLO = 'class Hi { public static void main(String[] a) { assert a[0].equals("é"); } }'


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def said(run):
    assert run.status != 0, run
    return run.out + run.err


@pytest.mark.parametrize("name", SETTINGS)
def test_mixed_line_ends_stay_out_of_settings(suite, name):
    text = b"export A=1\nexport B=2\r\nstart() {\n:\n}\r\n"
    run = suite.write(LISTED | {name: text, "t.sh": 'assert_equal "$A$B" 12'}).run()
    assert run.statuses == {"t": "passed"}, run


def test_mixed_line_ends_stay_out_of_an_export(suite):
    files = dict.fromkeys(SETTINGS, b"start() { :; }\nexport A=${A}1\r\n")
    suite.write(LISTED | files | {"t.sh": 'assert_equal "$A" 111'})
    assert suite.tonga("export", "-o", "out", env={"A": ""}).status == 0
    exported = subprocess.run(["sh", "out/run.sh"], cwd=suite.root, env=suite.env | {"A": ""})
    assert exported.returncode == 0


@pytest.mark.parametrize("name", ["t.GOLD", "t#v.Gold", "t.CFG", "t.cfg.txt", "Tonga.sh"])
def test_a_misnamed_file_is_not_ignored(suite, name):
    run = suite.write({"all.testlist": "t#v command COMMAND=true", name: "false"}).run()
    assert f"{name} would be ignored" in said(run)


def test_a_lists_extension_may_be_in_capitals(suite):
    assert suite.write({"ALL.TESTLIST": "t command"}).names() == ["t"]


def test_a_crlf_script_may_have_a_line_added_by_another_tool(suite):
    run = suite.shell_tests({"t": b"A=1\r\nB=2\r\nassert_equal $A$B 12\n"}).run()
    assert run.statuses == {"t": "passed"}, run


@pytest.mark.parametrize("name", ["tonga.sh", "t.cfg", "t.sh"])
def test_utf_16_is_named(suite, name):
    run = suite.write(LISTED | {name: "A=1\r\n".encode("utf-16")}).run()
    assert f"{name}:1: the file is saved as UTF-16" in said(run)


@pytest.mark.parametrize("name", SETTINGS)
def test_curly_quotes_stay_out_of_settings(suite, name):
    run = suite.write(LISTED | {name: "start() { :; }\nexport A=\u201cx\u201d\n"}).run()
    assert f"{name}:2: the value starts with a curly quote" in said(run)


def test_a_failing_lines_slip_is_named(suite):
    scripts = {
        "no-break space": "echo\xa0a",
        "curly quotes": "test \u201ca\u201d = a",
        "no spaces around =": "A = 1",
        "ends in CRLF": b"true\ntest a = a\r\n",
        "none": "test '\u201c\xa0' = a",
    }
    run = suite.shell_tests({f"t{n}": script for n, script in enumerate(scripts.values())}).run()
    hints = [run.text(f"t{n}", "diagnostics").partition("hint: ")[2] for n in range(len(scripts))]
    assert all(cause in (hint or "none") for cause, hint in zip(scripts, hints, strict=True)), run


def test_keywords_may_have_accents_in_either_form(suite):
    suite.write({"all.testlist": f"a command été\nb command {decomposed('été')}\nc command हिंदी"})
    assert suite.names("-k", "été") == suite.names("-k", decomposed("ÉTÉ")) == ["a", "b"]
    assert suite.names("-k", "हिंदी") == ["c"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("t command été".encode("cp1252"), "is not UTF-8"),
        ("t command WHO=\u2018Ana F\u2019", "starts with a curly quote"),
        (decomposed("'le café' shell"), "accents as separate characters"),
        ("'le\xa0café' shell", "no-break space"),
        ("'le café' shell".encode("cp1252"), "Windows-1252"),
    ],
)
def test_a_lists_hidden_fault_is_named(suite, line, cause):
    assert cause in said(suite.write({"all.testlist": line, "le café.sh": ""}).run())


def test_an_exclude_lists_lookalike_is_named(suite):
    suite.write({"all.testlist": "cafétéria command", "problems": decomposed("cafétéria")})
    assert "accents as separate characters" in suite.tonga("list", "-x", "problems").err


def test_a_gold_files_encoding_is_named(suite):
    suite.shell_tests(dict.fromkeys("ab", "echo é"))
    run = suite.write({"a.gold": "é\n".encode("cp1252"), "b.gold": decomposed("é\n")}).run()
    assert "Windows-1252" in run.text("a", "message")
    assert "accents as separate characters" in run.text("b", "message")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("TEST.ROOT", "groups=TEST.groups".encode("utf-16"), "TEST.ROOT:1: has NUL bytes"),
        ("a/TEST.properties", "keys=k".encode("utf-16"), "TEST.properties:1: has NUL bytes"),
        ("TEST.groups", "# x\ng = a \\ \n  b\n", "TEST.groups:2: remove the space after the \\"),
        ("TEST.groups", "g\xa0= a", "TEST.groups:1: has a no-break space"),
        ("b/t.sh", "# @test\n".encode("utf-16"), "t.sh:1: the file is saved as UTF-16"),
    ],
)
def test_no_jtreg_test_is_lost_to_an_editor(suite, name, text, cause):
    require("java")
    suite.write({"TEST.ROOT": "groups=TEST.groups", "TEST.groups": "g = a b"})
    suite.write({"a/t.sh": "# @test\n", "b/t.sh": "# @test\n", name: text})
    assert cause in said(suite.run(":g"))


@pytest.mark.parametrize(
    ("locale", "options"), list(zip(C_LOCALES, [[], ["--same-vm"]], strict=True))
)
def test_accents_work_in_the_callers_c_locale(suite, locale, options):
    require("javac")
    suite.root = suite.root / "mes tésts"
    suite.write({"Hi.java": HELLO, "j/TEST.ROOT": ""})
    suite.write(
        {"j/Hi.java": "/* @test */ public class Hi { public static void main(String[] a) {} }"}
    )
    suite.write({"test_é.py": "def test_é(): pass", "p.py": "print('é')", "p.gold": "é\n"})
    lines = ["Hi execute_positive TEST_ARGS=é", "j jtreg", "test_é pytest", "p python"]
    lines += ["Hi#c execute_positive TEST_ARGS=é LC_ALL=C"]
    suite.write({"all.testlist": "\n".join(lines)})
    run = suite.run(*options, env=locale | {"PYTHON": sys.executable})
    assert [name for name, status in run.statuses.items() if status != "passed"] == ["Hi#c"], run
    assert "in the C locale, which the suite sets" in run.text("Hi#c", "message")


def test_the_callers_c_locale_stays_where_it_can(suite):
    if not str(suite.root).isascii():
        pytest.skip("the folder for temporary files has an accent")
    suite.write({"t.py": "import os\nassert os.environ['LC_ALL'] == 'C'"})
    assert suite.run("t.py", env=C_LOCALES[1]).statuses == {"t": "passed"}
