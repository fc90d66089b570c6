"""`tonga-sh` as a program: its arguments, its messages, and what it inherits."""

import os
import signal
import sys

import pytest

from tests.sh.harness import TONGA_SH, run, run_each, run_script


def test_text_with_a_name_and_arguments(tmp_path):
    result = run([TONGA_SH, "-ec", 'echo "$0 $1 $-"; false; echo no', "me", "one"], tmp_path)
    assert result == ("me one e\n", 1, "")


def test_standard_input_with_commands_of_several_lines(tmp_path):
    script = b'cat <<E\n$1\nE\nif true\nthen echo "a\nb"\nfi\necho c\\\nd\nnosuch\n'
    result = run([TONGA_SH, "-s", "arg"], tmp_path, stdin=script)
    assert result == ("arg\na\nb\ncd\n", 127, "tonga-sh:10: nosuch: not found\n")


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["missing.sh"], 127, "cannot open missing.sh: No such file or directory"),
        (["-c"], 2, "-c requires an argument"),
        (["-z"], 2, "illegal option -z"),
        (["--nosuch"], 2, "illegal option --nosuch"),
    ],
)
def test_wrong_calls(tmp_path, args, status, message):
    assert run([TONGA_SH, *args], tmp_path) == ("", status, f"tonga-sh: {message}\n")


def test_syntax_error_shows_the_line_and_a_caret(tmp_path):
    result = run_script(tmp_path, "echo first\n\tif true; fi\necho no\n")
    message = 't.sh:2:11: syntax error: unexpected "fi" (expecting "then")\n'
    assert result == ("first\n", 2, message + "\tif true; fi\n\t         ^\n")


def test_errors_name_their_line(tmp_path):
    lines = {
        'echo a\necho "b\nc\n': ":2:6: syntax error: unterminated quoted string",
        "if true; then\n  :\n\n": ':2:4: syntax error: unexpected end of file (expecting "fi")',
        "cat <<E\na\n$(fi)\nE\n": ":3:3: syntax error",
        "alias a='true\ntrue'\na\nnosuch\n": ":4: nosuch: not found",
        "f() {\n  : ${u?needed}\n}\nf\n": ":2: u: needed",
        "x=$(\n  true\n  nosuch\n)\n": ":3: nosuch: not found",
        "\n\ncat <missing\n": ":3: cannot open missing: No such file or directory",
        "trap nosuch EXIT\n\ntrue\n": ":1: nosuch: not found",
    }
    results = run_each(TONGA_SH, list(lines), tmp_path)
    for result, expected in zip(results, lines.values(), strict=True):
        assert result.stderr.startswith("../script" + expected)


def test_bash_syntax_stops_the_script_and_suggests_bash(tmp_path):
    scripts = [
        "if [[ a == a ]]; then :; fi",
        "if ((n > 3)); then :; fi",
        "((n = 1))",
        "for ((i = 0; i < 3; i++)); do :; done",
        "function f { :; }",
        "function f() { :; }",
        "function f\n{ :; }",
        "list=(a b)",
        "cat <<< word",
        "cat <(true)",
        "true |& cat",
        "echo ${x//a/b}",
        "echo ${x:1:2}",
        "echo ${x[0]}",
        "echo ${!x}",
        "echo ${x^^}",
        "echo $((n++))",
    ]
    results = run_each(TONGA_SH, [f"{script}\necho went on\n" for script in scripts], tmp_path)
    for script, result in zip(scripts, results, strict=True):
        assert result[:2] == ("", 2), script
        assert "#!/bin/bash" in result.stderr, script


def test_checking_syntax_accepts_what_dash_does_and_runs_nothing(tmp_path):
    script = "touch made; if [[ a ]]; then echo ${x//a/b}; ((n++)); fi\n"
    assert run_script(tmp_path, script, "-n") == ("", 0, "")
    assert not (tmp_path / "made").exists()
    assert run_script(tmp_path, "true\nfi\n", "-n").status == 2


def test_limits_are_located_errors(tmp_path):
    scripts = [
        "f() { f; }; f",
        "f() { x=$(f) || exit; }; f",
        'e=\'eval "$e"\'; eval "$e"',
        "echo '. ./again' >again; . ./again",
        "(" * 5000,
        "echo " + "$(" * 5000,
        "echo " + "${x:-" * 5000,
        "f() " * 5000,
        "echo $((" + "(" * 5000 + "1" + ")" * 5000 + "))",
        "echo $((" + "-" * 5000 + "1))",
        "echo $((" + "1+" * 100_000 + "1))",
        "set -e; test " + "! " * 100_000 + "a -a b",
    ]
    for script, result in zip(scripts, run_each(TONGA_SH, scripts, tmp_path), strict=True):
        assert result.status == 2, script[:40]
        assert ":1:" in result.stderr and "nested" in result.stderr, script[:40]


def test_nesting_within_the_limits_works(tmp_path):
    script = (
        "f() { if [ $1 -gt 0 ]; then for i in 1; do f $(($1 - 1)); done; else echo deep; fi; }\n"
        f"f 990\necho {'$(echo ' * 150}nested{')' * 150}\n"
        f"{'true && ' * 5000} echo long\n"
    )
    assert run_script(tmp_path, script) == ("deep\nnested\nlong\n", 0, "")


def test_a_pattern_with_many_stars_does_not_backtrack(tmp_path):
    script = f"x={'a' * 300}; case $x in {'*a' * 20}*b) ;; *) echo ${{x##{'*a' * 20}}}no; esac"
    assert run_script(tmp_path, script).stdout == "no\n"


def test_crlf_and_a_byte_order_mark_are_ignored(tmp_path):
    script = b"\xef\xbb\xbfcat <<E\r\na\r\nE\r\nif true; then\r\necho b \\\r\nc\r\nfi\r\n"
    assert run_script(tmp_path, script) == ("a\nb c\n", 0, "")


def test_a_carriage_return_in_an_lf_script_is_data(tmp_path):
    assert run_script(tmp_path, b"echo a\r\necho '\xff\r'\n").stdout == "a\r\n\udcff\r\n"


def test_python_adds_nothing_to_the_environment(tmp_path):
    result = run([TONGA_SH, "-c", "/usr/bin/env"], tmp_path, environment={})
    assert result.stdout == f"PWD={tmp_path}\n"


@pytest.mark.parametrize("name", ["PIPE", "XFSZ", "INT"])
def test_signals_have_their_default_effect(tmp_path, name):
    number = signal.Signals["SIG" + name]
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN and name == "INT":
        pytest.skip("the test run itself ignores SIGINT")
    script = f"ulimit -c 0; sh -c 'kill -{name} $$'; echo $?; kill -{name} $$; echo no"
    assert run_script(tmp_path, script)[:2] == (f"{128 + number}\n", -number)


def test_a_closed_pipe_ends_the_stage_and_not_the_shell(tmp_path):
    script = "echo a >f; mkfifo p; : <p & exec >p; wait; cat f; echo $? >&2; (echo b); echo $? >&2"
    assert run_script(tmp_path, script) == ("", 0, "141\n141\n")


def process_starts(folder, script, *options):
    """The forks and the programs that the shell starts for `script`."""
    spy = (
        "import os, sys\n"
        "from tonga.sh.main import main\n"
        "log = os.dup2(2, 99)\n"
        "def audit(event, args):\n"
        "    if event in ('os.fork', 'os.posix_spawn'):\n"
        "        os.write(log, f'{args[1][0] if args else event}\\n'.encode())\n"
        "sys.addaudithook(audit)\n"
        "main()"
    )
    (folder / "t.sh").write_text(script)
    result = run([sys.executable, "-c", spy, *options, "-e", "t.sh"], folder)
    assert result.status == 0, result
    return result.stderr.split()


def test_programs_start_without_a_fork(tmp_path):
    script = "echo a >f; cat f | sed p | sort >g; x=$(tr a b <g 2>&1); [ $(echo $x | wc -w) = 2 ]"
    started = process_starts(tmp_path, script, "--real-tools")
    assert started == ["cat", "sed", "sort", "tr", "wc"]


def test_a_subshell_that_ends_in_a_program_needs_no_fork(tmp_path):
    script = "mkdir d; (cd d && touch f); x=$(cd d; export A=1; ls); (cd d && ls) | sort; ls d"
    started = process_starts(tmp_path, script, "--real-tools")
    assert started == ["mkdir", "touch", "ls", "ls", "sort", "ls"]


def test_builtins_and_functions_need_no_process(tmp_path):
    script = 'f() { local a=$1; echo "$a"; }; x=$(f 1); (x=2); f $x | while read y; do :; done'
    assert process_starts(tmp_path, script) == []


@pytest.mark.skipif(not os.path.exists("/etc/debian_version"), reason="needs the GNU programs")
def test_shortcuts_need_no_process(tmp_path):
    script = 'mkdir d; cat >d/f <<E\na\nE\ncat d/f | grep -q a; [ "$(wc -l <d/f)" -eq 1 ]; rm -r d'
    assert process_starts(tmp_path, script) == []
