from tests.conftest import require


def test_exit_statuses_mean_the_same_for_every_type(suite):
    statuses = {0: "passed", 1: "failed", 77: "skipped", 95: "failed", 99: "error"}
    lines = ["sh.sh#{} shell", "py#{} python", "exe#{} command", "data.txt#{} mine"]
    lines.append("text#{} command COMMAND='exit $1'")
    suite.write(
        {
            "all.testlist": "".join(
                f"{line.format(code)} TEST_ARGS={code}\n" for line in lines for code in statuses
            ),
            "tonga.sh": 'type_mine() { test "$1" = "$TESTBASE/data.txt"; return $2; }',
            "sh.sh": "exit $1",
            "py.py": "import sys; sys.exit(int(sys.argv[1]))",
            "exe": "#!/bin/sh\nexit $1\n",
            "data.txt": "",
        }
    )
    run = suite.run()
    assert (run.status, len(run.statuses)) == (1, 25)
    for name, status in run.statuses.items():
        assert status == statuses[int(name.partition("#")[2])], name


def test_what_is_missing_is_that_tests_error(suite):
    suite.write(
        {
            "all.testlist": """
                verson shell
                nothing command
                empty command COMMAND=
                plain command
                absent mine
                p python PYTHON=no-such-python
                odd shell
                version shell
            """,
            "tonga.sh": "type_mine() { :; }",
            "odd.sh": "#!/no/such/shell\n",
        }
        | dict.fromkeys(["version.sh", "plain", "p.py"], "")
    )
    run = suite.run()
    assert [name for name, status in run.statuses.items() if status != "error"] == ["version"]
    assert "all.testlist:1: no file verson.sh" in run.text("verson", "message")
    assert "did you mean version.sh?" in run.text("verson", "message")
    assert "chmod +x" in run.text("plain", "message")
    assert "/no/such/shell" in run.text("odd", "message")


def test_a_command_acts_the_same_whether_or_not_it_needs_the_shell(suite):
    commands = [
        "basename 'a b/c d'",
        "no-such-program",
        "./no-line 1",
        "mine x",
        "/bin/false",
        "cd /",
    ]
    lines = [
        f'{form}{n} command CWD=source COMMAND="{command}{ending}"\n'
        for n, command in enumerate(commands)
        for form, ending in (("plain", ""), ("shell", ";"))
    ]
    suite.write({"all.testlist": "".join(lines), "tonga.sh": "mine() { echo own $1; }"})
    suite.write({"no-line": "echo script $1"})
    (suite.root / "no-line").chmod(0o755)
    run = suite.run()
    seen = {
        n: (s, run[n].get("exit-status"), run.text(n, "stdout")) for n, s in run.statuses.items()
    }
    assert [seen[f"plain{n}"] for n in range(6)] == [seen[f"shell{n}"] for n in range(6)]
    assert [seen[f"plain{n}"][1:] for n in range(4)] == [
        ("0", "c d\n"),
        ("127", ""),
        ("0", "script 1\n"),
        ("0", "own x\n"),
    ]


def test_the_first_line_of_a_shell_test(suite):
    require("bash")
    run = suite.shell_tests(
        {
            "none": "false\ntrue",
            "sh": '#!/bin/sh\nfalse\necho "$0"',
            "options": "#! /bin/sh -eu\nfalse\ntrue",
            "bash": "#!/usr/bin/env bash\n[[ a == a ]] && echo ${BASH_VERSION:+bash}",
            "bashism": "if [[ a = b ]]; then false; fi",
            "unfinished": "echo ran\nif true; then",
            "crlf": b"\xef\xbb\xbf#!/bin/sh\r\nx=1\r\nif [ $x = 1 ]; then\r\n echo ok\r\nfi\r\n",
            "crlf-bash": b"#!/bin/bash\r\nfalse || exit 1\r\ntrue\r\n",
            "return": b"printf %s 'a\rb' | wc -c\n",
        }
    ).run()
    assert (run.statuses["none"], run.statuses["options"]) == ("failed", "failed")
    assert run.text("sh", "stdout") == f"{suite.root}/sh.sh\n"
    assert [run.text(n, "stdout") for n in ("bash", "crlf", "return")] == ["bash\n", "ok\n", "3\n"]
    assert run.verdict("bashism") == run.verdict("unfinished") == ("error", "syntax")
    assert "#!/bin/bash" in run.text("bashism", "message")
    assert run.statuses["crlf-bash"] == "error" and "CRLF" in run.text("crlf-bash", "message")


def test_python_tests(suite):
    suite.write(
        {
            "all.testlist": "t/t python TEST_ARGS=\"'a b' c\"\nt python\nbad python",
            "t/t.py": "import sys, helper; print(sys.argv[1:])",
            "t/helper.py": "",
            "bad.py": "def f():\n    raise ValueError('no good')\nf()\n",
        }
    )
    run = suite.run()
    assert (run.text("t/t", "stdout"), run.text("t", "stdout")) == ("['a b', 'c']\n", "[]\n")
    assert run.text("bad", "message") == "bad.py:2: ValueError: no good"
    assert not list(suite.root.rglob("__pycache__"))
    assert run.xml.find("environment/suite/vm[@name='python']").get("version").startswith("3.")
