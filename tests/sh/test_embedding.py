"""The `Shell` class, used as the runner uses it: in a fork that reports back."""

import os
import pickle
import sys
import textwrap
import traceback

import pytest

from tests.sh.harness import ENVIRONMENT, run
from tonga.sh.errors import ShellExit
from tonga.sh.position import Position
from tonga.sh.shell import Shell

LIBRARY = """\
check() {
    helper "$@" || return 4
}
helper() { [ "$1" = good ]; }
cat() { echo library; }
give_up() { exit 5; }
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shell(in_scratch_folder):
    return Shell(ENVIRONMENT)


def in_fork(work):
    """The result of `work`, or None if its process did not live to give one."""
    pid = os.fork()
    if pid == 0:
        try:
            result = pickle.dumps(work())
            with open(f"result-{os.getpid()}", "wb") as file:
                file.write(result)
        except BaseException:
            os.write(2, traceback.format_exc().encode())
        finally:
            os._exit(0)
    os.waitpid(pid, 0)
    if not os.path.exists(f"result-{pid}"):
        return None
    with open(f"result-{pid}", "rb") as file:
        return pickle.load(file)


def write(path, text):
    with open(path, "w") as file:
        file.write(textwrap.dedent(text))
    return path


def life(shell, path, **options):
    try:
        return shell.finish(shell.run_file(path, **options))
    except ShellExit as end:
        return shell.finish(end.status)


def outcome(shell, script, look=Shell.explain, **options):
    """The status of `script` under `set -e`, and what `look` then sees."""
    shell.set_options("e")
    path = write("t.sh", script)
    return in_fork(lambda: (life(shell, path, **options), look(shell)))


def test_variables_functions_and_arguments(shell):
    shell.set("kept", "1")
    shell.set("shared", "2", export=True)
    shell.set_arguments("zero", ["a b"])
    assert shell.run_text('f() { got="$0 $1 $kept"; }; f "$@"; return 3; got=no', "t") == 3
    assert shell.get("got") == "zero a b 1"
    assert shell.exported() == ENVIRONMENT | {"PWD": os.getcwd(), "shared": "2"}
    assert shell.function_names() == ["f"] and shell.has_function("f")
    shell.unset("kept")
    assert shell.call(["f", "$literal"]) == 0
    assert shell.get("got") == "zero $literal "


def test_assignments_are_recorded_even_if_nothing_changes(shell):
    shell.run_text("same=1 gone=1 marked=1 untouched=1", "t")
    shell.record_assignments()
    script = """
        same=1; unset gone; export marked; : $((sum = 2))
        f() { local own=1 same; }; f; temporary=1 true; x=$(inner=1); (inner=1)
    """
    shell.run_text(script, "t")
    assert shell.assigned() == {"same": "1", "gone": None, "marked": "1", "sum": "2", "x": ""}


def test_saved_state_has_functions_and_marks_but_no_options(shell):
    script = "export a=1; readonly b=2; unset LC_ALL; alias g=f; set -u\n"
    script += "f() {\n cat <<E >out; false; }\n$a$b$c\nE"
    shell.run_text(script, "tonga.sh")
    other = Shell(ENVIRONMENT)
    other.restore(shell.save())
    status, failure = outcome(other, "g")
    assert (status, failure.path, failure.line) == (1, "tonga.sh", 3)
    with open("out") as file:
        assert file.read() == "12\n"
    assert other.exported() == shell.exported()
    assert outcome(other, "b=3")[1].message == "b: is read only"


def test_entering_a_process_refreshes_its_identity(shell):
    def work():
        top = os.getcwd()
        os.chdir("/")
        shell.enter_process()
        shell.run_text('seen="$$ $PPID $PWD"', "t")
        os.chdir(top)
        return shell.get("seen") == f"{os.getpid()} {os.getppid()} /"

    assert in_fork(work)


def test_cfg_joins_the_words_of_an_assignment_at_the_top_level(shell):
    script = """
        HOME=/h
        OPTS=-a
        OPTS=${OPTS}   -Dx=1 "b  c" * ~/d  # comment
        if true; then INNER=one two; fi
        f() { ONLY=here printenv ONLY; }
        FROM=$(f) $(A=1 printenv A)
    """
    _, values = outcome(
        shell, script, lambda sh: [*map(sh.get, ("OPTS", "INNER", "FROM"))], cfg=True
    )
    assert values == ["-a -Dx=1 b  c * /h/d", "one two", "here 1"]


def test_cfg_rejects_two_assignments_and_stops_at_a_failure(shell):
    status, failure = outcome(shell, "\nA=1 B=2\n", cfg=True)
    assert (status, failure.line) == (2, 2)
    assert 'A="1 B=2"' in failure.message and "two lines" in failure.message
    assert outcome(shell, "A=x $(exit 3)\n", cfg=True)[0] == 3
    assert outcome(shell, "A=$(exit 3) $(true)\n", cfg=True)[0] == 3


def test_exec_can_be_refused_outside_subshells(shell):
    shell.allow_exec = False
    status, failure = outcome(shell, "exec 3>f; (exec true)\nexec true")
    assert (status, failure.line) == (2, 2)


@pytest.mark.parametrize(
    ("script", "line", "source", "argv", "status"),
    [
        ('n=3\n[ "$n" -eq 4 ]\ntrue', 2, '[ "$n" -eq 4 ]', ["[", "3", "-eq", "4", "]"], 1),
        ("false || exit 7", 1, "exit 7", ["exit", "7"], 7),
        ("set +e\nsh -c 'exit 3'\nexit", 2, "sh -c 'exit 3'", ["sh", "-c", "exit 3"], 3),
        ("echo a |\n  grep -q b", 2, "grep -q b", ["grep", "-q", "b"], 1),
        ("echo a |\n  sed q5", 2, "sed q5", ["sed", "q5"], 5),
        ("set -o pipefail\nsh -c false |\n  cat", 2, "sh -c false", ["sh", "-c", "false"], 1),
        ("(\n  umask 0\n  sh -c false\n)", 3, "sh -c false", ["sh", "-c", "false"], 1),
        ("x=$(\n  umask 0\n  test -f no\n)", 3, "test -f no", ["test", "-f", "no"], 1),
        ("x=$(cd /\n  sh -c false)", 2, "sh -c false", ["sh", "-c", "false"], 1),
        ("trap 'false || :' EXIT\ntest a = b", 2, "test a = b", ["test", "a", "=", "b"], 1),
        ("trap 'exit 3' EXIT\ntrue", 1, "exit 3", ["exit", "3"], 3),
        ("\n! true", 2, "! true", [], 1),
        ("\neval 'test a = b'", 2, "test a = b", ["test", "a", "=", "b"], 1),
    ],
)
def test_the_command_responsible_is_named(shell, script, line, source, argv, status):
    assert outcome(shell, script) == (status, ("t.sh", line, source, argv, status, [], ""))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("nosuch", "nosuch: not found"),
        ("set -u; (umask 0; echo $u)", "u: parameter not set"),
        ("cat <missing | cat <missing", "cannot open missing: No such file or directory"),
        ("cd missing", "cd: can't cd to missing: No such file or directory"),
        ("fi", 'syntax error: unexpected "fi"'),
    ],
)
def test_a_failure_has_the_shells_own_message(shell, script, message):
    assert outcome(shell, script)[1].message == message


def test_the_call_chain_reaches_through_a_fork(shell):
    script = "inner() {\n  return 2\n}\nouter() {\n  (umask 0; inner)\n}\nouter"
    calls = [("inner", "t.sh", 5), ("outer", "t.sh", 7)]
    assert outcome(shell, script)[1] == ("t.sh", 2, "return 2", ["return", "2"], 2, calls, "")


def test_library_functions_are_fallbacks_that_use_each_other(shell):
    shell.add_library(write("library.sh", LIBRARY))
    script = """
        helper() { false; }
        check good
        seen=$(echo real | cat)
        check() { seen="$seen own"; }
        check
    """
    assert outcome(shell, script, lambda sh: sh.get("seen")) == (0, "real own")


def test_the_library_shows_in_no_trace_or_failure(shell, capfd):
    shell.add_library(write("library.sh", LIBRARY))
    _, failure = outcome(shell, "set -x\nf() {\n  check bad\n}\nf")
    assert failure == ("t.sh", 3, "check bad", ["check", "bad"], 4, [("f", "t.sh", 5)], "")
    assert capfd.readouterr().err == "+ f\n+ check bad\n"


def test_a_trap_is_the_users_even_if_the_library_exits(shell):
    shell.add_library(write("library.sh", LIBRARY))
    script = "helper() { seen=own; }; trap helper EXIT; give_up"
    assert outcome(shell, script, lambda sh: sh.get("seen")) == (5, "own")


def test_an_added_builtin_knows_its_place_and_can_end_the_shell(shell):
    def stop(sh, args):
        sh.write(1, f"{sh.here().line} {sh.here().calls} {args}")
        raise ShellExit(9)

    shell.add_builtin("stop", stop)
    script = "f() {\n  stop now\n}\nseen=$(f) || :\nf >/dev/null"
    status, (seen, failure) = outcome(shell, script, lambda sh: (sh.get("seen"), sh.explain()))
    assert (status, seen, failure.argv) == (9, "2 [('f', 't.sh', 4)] ['now']", ["stop", "now"])


@pytest.mark.parametrize(("errexit", "expected"), [(True, "1 2"), (False, "0 None")])
def test_a_subshell_has_the_errexit_that_it_is_given(shell, errexit, expected):
    def attempt(sh, args):
        status, failure = sh.subshell(args, errexit=errexit)
        sh.set("seen", f"{status} {failure and failure.line}")
        return 0

    shell.add_builtin("attempt", attempt)
    script = "f() {\n  false\n  true\n}\nif attempt f; then :; fi"
    assert outcome(shell, script, lambda sh: sh.get("seen")) == (0, expected)


@pytest.mark.parametrize(
    ("script", "place"),
    [
        ("true\nexec true", ("t.sh", 2)),
        ("\n. ./other.sh", ("./other.sh", 3)),
        ("(\n  umask 0\n  kill -9 $$\n)", ("t.sh", 3)),
        ("mkfifo p\n{\n  exec 3<p\n  kill -9 $$\n} &\nexec 3>p; wait", ("t.sh", 6)),
    ],
)
def test_the_position_outlives_the_shell(shell, script, place):
    position = Position()
    shell.track(position)
    write("other.sh", "\n\nkill -9 $$")
    write("t.sh", script)
    assert in_fork(lambda: (shell.enter_process(), life(shell, "t.sh"))) is None
    assert position.read() == place
    position.clear()
    assert position.read() is None


def test_typical_scripts_import_and_compile_nothing_after_warm_up(tmp_path):
    write(
        "t.sh",
        """
        mkdir -p d; echo 'a b' >d/f; printf '%s\\n' c >>d/f; cat d/f | grep -q a
        sed s/a/x/ d/f >d/g; [ "$(wc -l <d/f)" -eq 2 ]; cp d/f d/h; diff d/f d/h; cmp d/f d/h
        trap 'rm -r d' EXIT; read a b <d/f; case $a in a*) n=$((1 + 1)) ;; esac
        """,
    )
    program = """
        import os, re, sys
        from tonga.sh.shell import Shell, warm_up
        warm_up()
        shell = Shell(os.environ)
        before = set(sys.modules), set(re._cache)
        status = shell.finish(shell.run_file("t.sh"))
        print(status, before == (set(sys.modules), set(re._cache)))
    """
    assert run([sys.executable, "-c", textwrap.dedent(program)], tmp_path).stdout == "0 True\n"
