"""What goes into an export, what stays out, and where it may be written."""

import os
import random
import re
import subprocess
import tarfile

import pytest

from tests.conftest import PROJECT, own_mounts, require
from tonga.export.words import Words

SECRET = "s3cret-'value'"


def test_only_what_the_test_may_need_travels(suite, export):
    suite.write(
        {
            "all.testlist": "a/one shell\na/two shell\na/three shell\nb/far shell",
            "a/one.sh": '. "$TESTBASE/common.sh"; cat "$TESTDIR/three.sh" "$TESTDIR/link"',
            "common.sh": b'cat "$TESTBASE/data/my file.txt"\r\n',
            **dict.fromkeys(["a/two.sh", "a/two.gold", "a/three.sh", "b/far.sh", "a/.env"], ""),
            **dict.fromkeys(["a/input", "data/my file.txt", "notes", "extra/x", "target"], ""),
        }
    )
    (suite.root / "a/link").symlink_to(suite.root / "target")
    suite.run("-t", "a/two", "-o", "a/results")
    export.make("-t", "a/one", "--with", "extra")
    assert export.names() == {
        *("a/one.sh", "a/three.sh", "a/input", "a/link", "target"),
        *("common.sh", "data/my file.txt", "extra/x"),
    }
    suite.root.rename(suite.root.with_name("gone"))
    assert export.run() == 0, export.out
    assert export.run(shell="bash") == 0, export.out
    assert export.run("a/two") == 2
    assert len((export.folder / "run.sh").read_text().splitlines()) < 20


def test_secrets_become_inputs(suite, export):
    suite.write(
        {
            "tonga.sh": "ask PIN 'Pin?' --secret\nexport URL=db://u:$PIN@host/$API_TOKEN",
            "tonga.local.sh": f'PIN="{SECRET}"',
            "all.testlist": "t shell DB_PASSWORD=k9x2",
            "t.sh": 'echo "$URL"; test ${#DB_PASSWORD} = 4 ${CI_TOKEN:+}  # not tonga.local.sh',
            "t.gold": "db://u:$PIN@host/$API_TOKEN\n",
        }
    )
    export.make("-D", "API_TOKEN=0123456789abc", env={"CI_TOKEN": "from the caller"})
    assert export.names() == {"t.sh", "t.gold"}
    for value in (b"s3cret", b"0123456789abc", b"k9x2", b"from the caller"):
        assert value not in export.content()
    assert export.run() == 2 and not export.verdicts
    inputs = {"PIN": "another value", "API_TOKEN": "another token", "DB_PASSWORD": "abcd"}
    inputs["CI_TOKEN"] = "yet another"
    assert all(f"set {name} in the environment" in export.out for name in inputs)
    assert export.run(env=inputs) == 0, export.out


def test_a_path_outside_the_suite_becomes_an_input(suite, export, tmp_path):
    (tmp_path / "tool").write_text("private")
    suite.shell_tests({"t": 'test -f "$TOOL"'})
    suite.write({"tonga.sh": "export TOOL=$TESTBASE/../tool PATH=$TESTBASE/..:$PATH"})
    assert "PATH has" in export.make().err
    assert export.run() == 2 and "set TOOL" in export.out
    assert export.run(env={"TOOL": "/bin/sh"}) == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"all.testlist": "t tap", "t.t": ""}, "can't export t: a tap test"),
        ({"all.testlist": "t pytest", "t.py": ""}, "can't export t: a pytest test"),
        ({"t.sh": 'cp report "$SUBTESTS"'}, "$SUBTESTS"),
        ({"all.testlist": "absent shell"}, "no file absent.sh"),
        ({"t.cfg": "CWD=.."}, "CWD is outside the suite"),
        ({"t.cfg": "false"}, "t.cfg:1"),
        ({"t.cfg": "A=1 B=2"}, "one assignment or two"),
        ({"tonga.sh": f'MY_TOKEN="{SECRET}"', "data": SECRET}, "suite/data would hold"),
    ],
)
def test_refusals_write_nothing(suite, tmp_path, files, cause):
    suite.shell_tests({"t": ""}).write(files)
    before = set(tmp_path.iterdir())
    refused = suite.tonga("export", "-o", tmp_path / "new" / "out")
    assert refused.status == 2 and cause in refused.err, refused
    assert SECRET not in refused.err and set(tmp_path.iterdir()) == before


def test_only_an_untouched_export_is_replaced(suite):
    suite.shell_tests({"one": "", "two": ""}).write({"mine/notes": "keep", "mine.tar.gz": "keep"})
    for taken in ("mine", "mine.tar.gz", "mine/notes", "."):
        assert suite.tonga("export", "-o", taken).status == 2
    assert suite.tonga("export", "-t", "one", "-o", "out").status == 0
    assert suite.tonga("export", "-t", "two", "-o", "out").status == 0
    assert sorted(os.listdir(suite.root / "out/suite")) == ["mine", "mine.tar.gz", "two.sh"]
    (suite.root / "out/suite/two.sh").write_text("edited")
    assert suite.tonga("export", "-o", "out").status == 2
    assert (suite.root / "out/suite/two.sh").read_text() == "edited"
    assert (suite.root / "mine.tar.gz").read_text() == "keep"


def test_an_archive(suite, export, tmp_path):
    suite.write({"all.testlist": "t command", "t": "#!/bin/sh\nexit 1"})
    for _ in range(2):
        assert suite.tonga("export", "-o", tmp_path / "bug.tar.gz").status == 0
    with tarfile.open(tmp_path / "bug.tar.gz") as archive:
        assert {(member.uid, member.uname) for member in archive} == {(0, "")}
    subprocess.run([require("tar"), "xzf", "bug.tar.gz"], cwd=tmp_path, check=True)
    export.folder = tmp_path / "bug"
    assert (export.run(), export.verdicts) == (1, {"t": "failed"})


def test_any_value_survives_as_a_word():
    chooser, words = random.Random(8), Words({"/my suite": "$BASE"}, {SECRET: "$KEY"})
    pieces = [*"a_ \n'\"\\$`*~{}#!é", "/my suite", SECRET]
    values = ["".join(chooser.choices(pieces, k=chooser.randrange(8))) for _ in range(500)]
    script = words.command(r"printf '%s\0'", values)
    assert "s3cret" not in script
    env = {"BASE": "/my suite", "KEY": SECRET}
    printed = subprocess.check_output([require("dash"), "-c", script], env=env)
    assert printed.decode().split("\0")[:-1] == values


def test_each_command_behind_the_library_has_a_plain_version():
    library = (PROJECT / "shell/library.sh").read_text()
    plain = "".join(path.read_text() for path in (PROJECT / "shell/export").iterdir())
    called = set(re.findall(r"(?<![${])\b_tonga_\w+", library))
    assert "_tonga_complain" in called
    assert called <= set(re.findall(r"(?m)^(\w+)\(\)", library + plain))


def test_run_sh_prints_no_secret_of_two_lines(suite, export):
    secret = {"SIGNING_KEY": "s3cret one\ns3cret two"}
    suite.shell_tests(
        {
            "gold": 'echo "<$SIGNING_KEY>"',
            "fails": 'echo "$SIGNING_KEY" $SIGNING_KEY; assert_equal "$SIGNING_KEY" x',
        }
    )
    suite.write({"gold.gold": "<$SIGNING_KEY>\n"})
    export.agrees({"gold": "passed", "fails": "failed"}, env=secret)
    assert "s3cret" not in export.out and b"s3cret" not in export.content()


@pytest.mark.parametrize("password", ["qz", "qz-long-one"])
@pytest.mark.parametrize("where", ["tonga.sh", "t.cfg"])
def test_the_password_in_a_url_becomes_an_input(suite, export, where, password):
    suite.shell_tests({"t": 'echo "$URL"'}).write({where: f"export URL='db://u:{password}@h'"})
    suite.write({"t.gold": "db://u:$URL_PASSWORD@h\n"})
    assert "needs URL_PASSWORD" in export.make().out and b":qz" not in export.content()
    assert export.run(env={"URL_PASSWORD": password}) == 0, export.out


def test_run_sh_keeps_tests_from_the_users_things(suite, export, tmp_path):
    scripts = {
        "private": 'test -z "$(ls -A ~)$(ls -A "$TMPDIR")$GIT_DIR$MAKEFLAGS"; echo ~ "$TMPDIR"',
        "real": 'test "$HOME" = /real',
    }
    suite.shell_tests(scripts).write(
        {"private.gold": "$HOME $TMPDIR\n", "real.cfg": "HOME_MODE=real"}
    )
    caller = {"HOME": "/real", "GIT_DIR": "/theirs", "MAKEFLAGS": "-k"}
    export.agrees(dict.fromkeys(scripts, "passed"), env=caller)


def test_run_sh_removes_nothing_across_a_mount(suite, export):
    suite.shell_tests({"t": 'mkdir in; mount --bind "$DATA" in'}).write({"../data/precious": ""})
    export.make()
    data = suite.root.parent / "data"
    assert export.run(env={"DATA": str(data)}, before=own_mounts()) == 0
    assert "something is mounted" in export.out and (data / "precious").exists()


def test_exporting_removes_nothing_that_a_cfg_has_mounted(suite, export):
    suite.shell_tests({"t": ""}).write({"../data/precious": ""})
    suite.write({"t.cfg": 'mkdir -p in; mount --bind "$TESTBASE/../data" in'})
    made = export.make(before=own_mounts())
    assert "something is mounted" in made.err and (suite.root.parent / "data/precious").exists()
