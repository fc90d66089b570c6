"""A test is kept away from the user's files and variables, and from what other tests changed."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from tests.conftest import own_mounts, require


@pytest.fixture
def temporary(suite):
    """The system's temporary folder, as this suite's runs see it."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        suite.env["TMPDIR"] = folder
        yield Path(folder)


@pytest.mark.parametrize("ending", ["true", "false"])
@pytest.mark.parametrize(
    "place", ["$WORKDIR", "$WORKDIR/a b/c", "$HOME/x", "$TMPDIR", "$ATTACHMENTS/x"]
)
def test_nothing_is_removed_across_a_mount(suite, temporary, place, ending):
    mounts = f'mkdir -p "{place}"; touch own; mount --bind "$TESTBASE/data" "{place}"; {ending}'
    later = 'test -z "$(ls -A "$WORKDIR")$(ls -A "$HOME")$(ls -A "$TMPDIR")"'
    suite.shell_tests({"mounts": mounts, "then": later}).write({"data/sub/precious": "mine"})
    run = suite.run("-j", "1", before=own_mounts())
    assert run.statuses == {"mounts": "passed" if ending == "true" else "failed", "then": "passed"}
    assert "was left in place: something is mounted there" in run.out + run.err
    assert not list(run.folder.glob("work/**/precious"))
    # The mount has ended with its namespace, so the next run can finish the job.
    suite.run("-t", "then")
    assert not list(temporary.iterdir())
    assert (suite.root / "data/sub/precious").read_text() == "mine"


def test_a_fixtures_mount_and_one_in_an_old_run_are_spared(suite, temporary):
    fixture = 'start() { mkdir in; mount --bind "$TESTBASE/data" in; }'
    suite.shell_tests({"t": "mkdir in; false"}, "FIXTURES=f")
    suite.write({"fixtures/f.sh": fixture, "data/precious": "mine"})
    script = """
        "$@"
        mount --bind data tonga-results/work/t-*/in || exit 9
        for _ in 1 2 3 4 5 6 7 8 9 10 11; do "$@" -D X=1 >/dev/null; done
    """
    run = suite.run(before=[*own_mounts(), "sh", "-c", script, "sh"])
    assert run.status == 1 and "something is mounted there" in run.err
    assert (suite.root / "data/precious").read_text() == "mine"


@pytest.mark.parametrize("ending", ["true", "false"])
def test_nothing_is_removed_or_changed_through_a_link(suite, temporary, ending):
    scripts = {
        "inside": 'ln -s "$TESTBASE/data" link; ln "$TESTBASE/data/precious" hard || :',
        "itself": 'for f in "$WORKDIR" ~; do rmdir "$f"; ln -s "$TESTBASE/data" "$f"; done',
        "then": 'test -z "$(ls -A "$WORKDIR/")$(ls -A "$HOME/")"; exit',
    }
    suite.shell_tests({name: f"{script}; {ending}" for name, script in scripts.items()})
    precious = suite.write({"data/precious": "mine"}).root / "data/precious"
    precious.chmod(0o400)
    assert suite.run("-j", "1").statuses["then"] == "passed"
    assert (precious.read_text(), precious.stat().st_mode & 0o777) == ("mine", 0o400)
    assert not list(temporary.iterdir())


def test_workdir_is_short_and_outside_the_checkout(suite, temporary):
    bind = "import socket; socket.socket(socket.AF_UNIX).bind('$WORKDIR/server.socket')"
    name = "deep/" * 30 + "socket"
    scripts = {"reset": "touch made; git reset --hard", name: f'{sys.executable} -c "{bind}"'}
    suite.shell_tests(scripts).write({"source": "old"}).commit().write({"source": "unsaved"})
    (suite.root / "tmp").mkdir()
    for caller in (temporary, suite.root / "tmp"):
        run = suite.run("-o", "deep/" * 30 + "results", env={"TMPDIR": str(caller)})
        assert run.statuses == {"reset": "failed", name: "passed"}
        assert (suite.root / "source").read_text() == "unsaved"
        assert run["reset"].get("folder").startswith("work/")
        assert (run.folder / run["reset"].get("folder") / "made").exists()
        assert not list(caller.iterdir())


def test_a_failed_attempts_folders_are_kept_from_another_file_system(suite, temporary):
    script = """
        mkdir -p a/b; ln -s b a/l; mkfifo pipe
        echo 1 > a/b/f; echo 2 > "$TMPDIR/t"; echo 3 > ~/h
        false
    """
    mount = 'mount -t tmpfs none "$TMPDIR" && "$@"; ls -A "$TMPDIR"'
    run = suite.shell_tests({"t": script}).run(before=[*own_mounts(), "sh", "-c", mount, "sh"])
    kept = run.folder / run["t"].get("folder")
    files = (f"{kept}/a/l/f", f"{kept}+tmp/t", f"{kept}+home/h")
    assert [Path(file).read_text() for file in files] == ["1\n", "2\n", "3\n"]
    assert "1 failed" in run.out.splitlines()[-1]


def test_a_setting_moves_workdir(suite):
    suite.shell_tests({"t": 'echo "$WORKDIR"'}).write({"tonga.sh": "WORKDIR_BASE=../large"})
    assert suite.run().text("t", "stdout").startswith(f"{suite.root.parent}/large/tonga-")
    assert not list((suite.root.parent / "large").iterdir())
    refused = suite.run("-D", "WORKDIR_BASE=t.sh/below")
    assert refused.status == 2 and "WORKDIR_BASE" in refused.err


def test_a_test_under_a_git_hook_cannot_reach_the_repository(suite):
    own_repository = (
        "git init -q; touch other; git add other; git -c user.name=B -c user.email=b commit -qm x"
    )
    hook = '#!/bin/sh\nGIT_DIR="$PWD/.git" GIT_WORK_TREE="$PWD" exec tonga run >said 2>&1'
    suite.shell_tests({"t": f"{own_repository}; git log --format=%an"}).write({"t.gold": "B\n"})
    suite.commit().write({".git/hooks/pre-commit": hook, "t.cfg": ""})
    suite.git("add", "t.cfg")
    suite.git("commit", "-qam", "second")
    assert "1 passed" in (suite.root / "said").read_text()
    assert suite.git("log", "--format=%s").split() == ["second", "all"]
    assert "other" not in suite.git("ls-files")


def test_a_test_under_make_is_no_part_of_it(suite):
    suite.write(
        {
            "Makefile": "all:\n\t@+$(TONGA) run\ninner:\n\t@echo $(MAKELEVEL) $(CC) $(MAKEFLAGS)\n",
            "all.testlist": "t command COMMAND='make -f $TESTBASE/Makefile inner'",
            "t.gold": "0 cc\n",
        }
    )
    make = f'exec {require("make")} -j2 -k TONGA="$0"'
    run = suite.run(before=["env", "-u", "CC", "sh", "-c", make])
    assert run.statuses == {"t": "passed"}, run


def test_home_and_tmpdir_are_private_and_empty(suite, tmp_path):
    check = (
        'test -z "$(ls -A ~)$(ls -A "$TMPDIR")"; touch ~/made; mktemp; mkdir -p "$XDG_CONFIG_HOME"'
    )
    program = (
        "import os, tempfile\nassert not os.listdir(tempfile.gettempdir())\ntempfile.mkstemp()"
    )
    lines = f"a shell\nb shell\nc command COMMAND='{check}'\nd python\ne python\n"
    suite.write({"all.testlist": lines, "a.sh": check, "b.sh": f"#!/bin/sh -e\n{check}"})
    suite.write({"d.py": program, "e.py": program, "../home/.profile": ""})
    home = tmp_path / "home"
    run = suite.run("-j", "1", env={"HOME": str(home), "XDG_CONFIG_HOME": f"{home}/config"})
    assert run.statuses == dict.fromkeys("abcde", "passed"), run
    assert os.listdir(home) == [".profile"]


def test_a_failure_for_want_of_the_real_home_names_the_setting(suite):
    commit = "git init -q; git -c user.useConfigOnly=true commit --allow-empty -m x"
    suite.shell_tests({"file": "cat ~/.toolrc", "git": commit, "other": "false"})
    suite.env = {name: value for name, value in suite.env.items() if not name.startswith("GIT_")}
    run = suite.run(env={"GIT_CONFIG_NOSYSTEM": "1"})
    hinted = [name for name in run.statuses if "HOME_MODE=real" in run.text(name, "diagnostics")]
    assert hinted == ["file", "git"]


def test_gold_files_name_home_and_tmpdir(suite):
    suite.shell_tests({"t": 'echo ~/a "$TMPDIR/b"'}).write({"t.gold": "$HOME/a $TMPDIR/b\n"})
    assert suite.run().status == 0


@pytest.mark.parametrize("where", ["tonga.sh", "t.cfg", "all.testlist", "-D"])
@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("HOME_MODE=real", "/real "),
        ("HOME=/own", "/own "),
        ("HOME=/real", "/real "),
        ("TMPDIR=/usr", " /usr\n"),
    ],
)
def test_a_suite_may_choose_home_and_tmpdir(suite, where, setting, expected):
    suite.shell_tests({"t": "sh -c 'echo \"$HOME $TMPDIR\"'"}, setting * (where == "all.testlist"))
    if where in ("tonga.sh", "t.cfg"):
        suite.write({where: f"export {setting}"})
    run = suite.run(*["-D", setting] * (where == "-D"), env={"HOME": "/real"})
    assert expected in run.text("t", "stdout")


def test_tests_of_other_runners_get_the_callers_home_and_tmpdir(suite, temporary):
    check = f"""
        from os import environ
        def test_it():
            assert (environ["HOME"], environ["TMPDIR"]) == ("/real", "{temporary}")
    """
    tap = f'#!/bin/sh\necho 1..1; [ "$HOME $TMPDIR" = "/real {temporary}" ] && echo ok'
    suite.write({"all.testlist": "test_a.py pytest\nb.t tap", "test_a.py": check, "b.t": tap})
    assert set(suite.run(env={"HOME": "/real"}).statuses.values()) == {"passed"}


FOLDERS = '"$WORKDIR" "$TMPDIR" "$HOME"'
CHANGES = {
    "acl": ("setfacl", f"setfacl -d -m u:7:rwx {FOLDERS}", f"getfacl -cp {FOLDERS}"),
    "attribute": ("setfattr", f"setfattr -n user.a -v b {FOLDERS}", f"getfattr -d {FOLDERS}"),
    "mode": ("stat", f"chmod g+s {FOLDERS}", f"stat -c %a {FOLDERS}"),
    "own oom": ("cat", "echo 700 > /proc/self/oom_score_adj", "cat /proc/self/oom_score_adj"),
    "oom": ("choom", "choom -n 700 -p $$; choom -n 700 -p $PPID", "cat /proc/self/oom_score_adj"),
    "io": ("ionice", "ionice -c 3 -p $$ $PPID", "ionice"),
    "nice": ("renice", "renice -n 7 -p $$ $PPID", "nice"),
    "limit": ("prlimit", "prlimit -n77 -p $$; prlimit -n77 -p $PPID", "sh -c 'ulimit -n'"),
}


@pytest.mark.parametrize("kind", ["shell", "command"])
@pytest.mark.parametrize("change", CHANGES)
def test_what_one_test_changes_does_not_reach_the_next(suite, change, kind):
    program, make, show = CHANGES[change]
    require(program)
    scripts = {"1": show, "2": f"{{ {make}; }} >/dev/null; {show}", "3": show}
    suite.shell_tests(scripts)
    if kind == "command":
        lines = [
            f"{name} command COMMAND='{shutil.which('sh')} -e {suite.root}/{name}.sh'\n"
            for name in scripts
        ]
        suite.write({"all.testlist": "".join(lines)})
    run = suite.run("-j", "1")
    first, changed, later = (run.text(name, "stdout") for name in scripts)
    assert run.status == 0 and first != changed and first == later, run


@pytest.mark.parametrize(
    ("script", "limit"),
    [("run yes", "64 MiB"), ("run sh -c 'yes >&2'", "64 MiB"), ("x=$(yes)", "256 MiB")],
)
def test_endless_output_stops_at_the_limit(suite, script, limit):
    run = suite.shell_tests({"t": script, "u": 'run echo a; assert_equal a "$stdout"'}).run(
        "-j", "1"
    )
    assert run.statuses["t"] in ("failed", "error") and run.verdict("t")[1] != "timeout"
    assert limit in run.out and run.statuses["u"] == "passed"
