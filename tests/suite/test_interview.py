"""`ask` and `tonga configure`, with answers from a pipe, -D and the saved file."""

import json
import random
import subprocess

import pytest

from tests.conftest import require
from tonga.model import UserError
from tonga.suite.saved_answers import read_answers, save_answers

SCRIPT = """
    ask TARGET 'Where is the server?' --choices local,remote --default local
    if [ "$TARGET" = remote ]; then
        ask SERVER 'Its host name?'
        ask PIN "Your PIN on $SERVER?" --secret
    fi
"""
AWKWARD = "x; $(touch y) `touch y` 'é\" \\ #"


@pytest.fixture
def asking(suite):
    return suite.write({"tonga.sh": SCRIPT, "all.testlist": "t command COMMAND='printenv SERVER'"})


def configure(suite, lines, *args):
    suite.write({"../lines": lines.encode()})
    with open(suite.root.parent / "lines") as stdin:
        return suite.tonga("configure", *args, stdin=stdin)


def answers(run):
    found = run.xml.iterfind("environment/suite/answer")
    return [(a.get("name"), a.get("question"), a.text, a.get("secret")) for a in found]


def saved(suite):
    return {name: each.value for name, each in read_answers(str(suite.root)).items()}


def test_piped_answers_are_saved_and_stay_text(asking):
    assert configure(asking, f"\ufeffremote\r\n {AWKWARD} \r\n4711").status == 0
    assert (asking.root / "tonga.local.sh").stat().st_mode & 0o777 == 0o600
    run = asking.run()
    assert run.text("t", "stdout") == AWKWARD + "\n" and not (asking.root / "y").exists()
    assert answers(run) == [
        ("TARGET", "Where is the server?", "remote", None),
        ("SERVER", "Its host name?", AWKWARD, None),
        ("PIN", f"Your PIN on {AWKWARD}?", None, "true"),
    ]
    assert asking.run("-D", "SERVER=given").text("t", "stdout") == "given\n"


def test_configure_keeps_comments_and_other_branches(asking):
    mine = "# mine\nexport TARGET=remote # why\nSERVER=\"lab 7\"\nPIN='1'"
    asking.write({"tonga.local.sh": mine})
    assert configure(asking, "", "-D", "TARGET=local").status == 0
    assert (asking.root / "tonga.local.sh").read_text() == mine.replace("remote", "local") + "\n"
    done = configure(asking, "remote\n\n\n")
    assert "[lab 7]" in done.err and "[hidden]" in done.err
    assert saved(asking) == {"TARGET": "remote", "SERVER": "lab 7", "PIN": "1"}


def test_without_a_terminal_a_default_is_taken_and_a_missing_answer_is_named(asking):
    asking.write({"fixtures/f.sh": "start() { :; }"})
    assert [a[2] for a in answers(asking.run(stdin=subprocess.DEVNULL))] == ["local"]
    for command in (["run"], ["list"], ["fixture", "f"], ["configure"]):
        done = asking.tonga(*command, "-D", "TARGET=remote", stdin=subprocess.DEVNULL)
        assert done.status == 2 and "tonga.sh:3: SERVER" in done.err, done
        assert "-D SERVER=VALUE" in done.err
    assert not (asking.root / "tonga.local.sh").exists()


def test_an_answer_outside_the_choices_is_refused_from_any_source(asking):
    refusals = {
        "-D TARGET": asking.run("-D", "TARGET=remot"),
        "standard input": configure(asking, "remot\nlocal\n"),
        "tonga.local.sh:2": asking.write({"tonga.local.sh": "#\nTARGET=remot"}).run(),
    }
    for source, done in refusals.items():
        assert done.status == 2 and f"{source}: 'remot' is not one of the choices" in done.err
    assert configure(asking, "local\n").status == 0 and saved(asking) == {"TARGET": "local"}


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("ask A Which one || :", "tonga.sh:1: ask: it takes a name and one question"),
        ("ask 'Which?' A", "'Which?' is no variable's name"),
        ("ask A 'Which?' --choice a", "did you mean '--choices'?"),
        ("ask A 'Which?' --default --secret", "--default needs a value"),
        ("ask A 'Which?' --choices=a,b --default=c", "--default: 'c' is not one of"),
        ("echo | ask A 'Which?' --default a || :", "lost with this subshell"),
        (": $(ask A 'Which?' --default a)", "lost with this subshell"),
        ("while ask A 'Which?' --default a; do :; done", "is it in a loop?"),
    ],
)
def test_a_wrong_ask_stops_everything(asking, script, message):
    run = asking.write({"tonga.sh": script}).run(stdin=subprocess.DEVNULL)
    assert (run.status, message in run.err, run.xml) == (2, True, None), run


def test_a_secret_answer_is_recorded_nowhere_whatever_its_name(suite):
    values = {"LONG": "open-sesame-77", "SHORT": "q7zx", "UNASKED": "never-asked-for"}
    suite.write(
        {
            "tonga.sh": """
                echo "early $UNASKED"
                for name in LONG SHORT; do ask $name 'Well?' --secret; done
                ask PLAIN "It's \\"plain\\"?" --default shown # it isn't --secret
                if false; then ask UNASKED 'Well; what?' \\
                    --secret; fi
                ask URL "And with $LONG?" --default "db://$LONG"
                echo "late $URL"
            """,
            "all.testlist": "t shell SHORT=z9qw COPY=open-sesame-77 FIXTURES=f",
            "fixtures/f.sh": 'start() { echo "$LONG"; export SHORT; }',
            "t.sh": 'echo "$URL $UNASKED"; test "$LONG" = no',
        }
    )
    defines = [f"-D{name}={value}" for name, value in values.items()]
    listed = suite.tonga("list", "--json", *defines, stdin=subprocess.DEVNULL)
    run = suite.run("--trace", "--html", *defines, stdin=subprocess.DEVNULL)
    assert json.loads(listed.out)[0]["variables"]["SHORT"] is None
    assert run.text("t", "stdout") == "db://$LONG $UNASKED\n" and 'SHORT="${SHORT:?}"' in run.out
    assert ("PLAIN", 'It\'s "plain"?', "shown", None) in answers(run)
    assert "early $UNASKED\nlate db://$LONG\n" in run.err
    files = [path.read_text("latin-1") for path in run.folder.rglob("*") if path.is_file()]
    everything = "".join([*files, run.out, run.err, listed.out, listed.err])
    assert [value for value in [*values.values(), "z9qw"] if value in everything] == []


def test_what_tonga_sh_prints_is_masked_and_a_failing_trap_is_reported(asking):
    script = """
        clean_up() { echo "bye $KEPT"; test "$KEPT" = x; }
        trap clean_up EXIT
        A_TOKEN=$(echo first-secret); printf first-; sleep 0.1; echo secret >&2
        KEPT=$A_TOKEN; unset A_TOKEN
        (set -x; export B_TOKEN="second secret")
        printenv C_TOKEN
        export SERVER=1
    """
    run = asking.write({"tonga.sh": script}).run(env={"C_TOKEN": "third-secret"})
    assert run.status == 0 and "secret" not in run.err, run
    assert run.err.startswith("$A_TOKEN\n+ export B_TOKEN=$B_TOKEN\n$C_TOKEN\nbye $A_TOKEN\n")
    assert "warning: the EXIT trap failed: tonga.sh:1: test $A_TOKEN = x" in run.err


def test_a_saved_line_that_nothing_asks_for_is_pointed_out(asking):
    asking.write({"tonga.local.sh": "SERVER=other-branch\nTARGTE=remote\n"})
    (warning,) = asking.tonga("list", stdin=subprocess.DEVNULL).err.splitlines()
    assert "tonga.local.sh:2: TARGTE is ignored" in warning and "'TARGET'" in warning


def test_configure_finds_the_suite_as_run_does(suite):
    assert "no tonga.sh" in configure(suite, "").err
    suite.write({"testlists/tonga.sh": "ask A 'Which?'", "testlists/sub/x.testlist": ""})
    for args in ([], ["testlists/sub"], ["testlists/sub/x.testlist"]):
        assert "in testlists/tonga.local.sh" in configure(suite, "a\n", *args).out


def test_configure_warns_if_git_would_add_the_answers(asking):
    subprocess.run([require("git"), "init", "-q", asking.root], check=True)
    assert "git doesn't ignore tonga.local.sh" in configure(asking, "").err
    assert "git" not in configure(asking.write({".gitignore": "tonga.local.sh"}), "").err


@pytest.mark.parametrize(
    "text",
    [
        # As the first release wrote it, which every later one must read.
        b"# Answers to the questions in tonga.sh.\nA='it'\"'\"'s \xc3\xa9'\nB=''\n",
        b'\xef\xbb\xbf\r\n\texport A="it\'s \xc3\xa9"  # note\r\n\r\nB=\r\n# end',
        b'A=old\rA=it\\\'s\\ \xc3\xa9;\rB=""',
    ],
)
def test_the_saved_file_is_read_as_people_write_it(suite, text):
    assert saved(suite.write({"tonga.local.sh": text})) == {"A": "it's é", "B": ""}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("A = hush", "no spaces around ="),
        ("A=hush now", "a space or a special character"),
        ("A=hush B=2", "a space or a special character"),
        ("A=$(hush)", "nothing is expanded"),
        ('A="$HOME/hush"', "nothing is expanded"),
        ("A=~/hush", "nothing is expanded"),
        ("A='hush", "a quote with no end"),
        ("A=\u2018hush\u2019", "a curly quote"),
    ],
)
def test_a_saved_line_that_could_be_misread_is_refused_and_not_shown(suite, line, cause):
    with pytest.raises(UserError, match=f"tonga.local.sh:4: .*{cause}") as caught:
        saved(suite.write({"tonga.local.sh": f"Z='two\nlines'\n\n{line}\n"}))
    assert "hush" not in caught.value.args[0].partition("tonga.local.sh:")[2]


def test_saved_answers_mean_to_tonga_what_they_mean_to_sh(suite):
    chance, expected = random.Random(8), {}
    for _ in range(60):
        value = "".join(
            chance.choices([*"a '\"\\$`#;~=\n\té\u2018", "\udcff"], k=chance.randrange(9))
        )
        change = {f"V{chance.randrange(20)}": value}
        save_answers(str(suite.root), change)
        expected |= change
        assert saved(suite) == expected
    script = ". ./tonga.local.sh; printf '%s\\0' " + " ".join(f'"${name}"' for name in expected)
    shown = subprocess.check_output(["sh", "-c", script], cwd=suite.root)
    assert shown.decode(errors="surrogateescape").split("\0")[:-1] == list(expected.values())


def test_a_misspelt_setting_is_pointed_out_and_users_own_names_are_not(suite):
    slips = {"TIMOUT=5": "TIMEOUT", "RETRY=2": "RETRIES", "FIXTURE=http": "FIXTURES"}
    slips |= {"LOCK=db": "LOCKS", "A=1\tTIEMOUT=$T": "TIMEOUT", "TEST_ARG=x": "TEST_ARGS"}
    own = "BLOCKS=1 HOLD=1 CMD=1 OS=1 PYTHON3=1 EXPECTED=1 TEST_TAGS=1 COMMAND='make LOCK=1'"
    lines = [f"t{n} shell {variables}\n" for n, variables in enumerate([*slips, own])]
    warnings = suite.write({"all.testlist": "".join(lines)}).tonga("list").err.splitlines()
    assert [warning.split()[-1] for warning in warnings] == list(slips.values())
