import random
import re
import subprocess

from tests.conftest import own_mounts, require
from tonga.run.gold import unified_diff


def test_output_must_equal_the_gold_file(suite):
    suite.write(
        {
            "all.testlist": """
                d/paths shell DB_PASSWORD=correct-horse
                differs python
                crlf command COMMAND='echo a'
                sorted command COMMAND='printf "b\\na\\n"' GOLD_FILTER='sort | tr a A'
                sorted#broken command COMMAND=true GOLD_FILTER=no-such-filter
                v#1 command COMMAND='echo shared'
                v#2 command COMMAND='echo own'
                v#3 command COMMAND='echo shared; false'
                needs command COMMAND=true GOLD=required
                long command COMMAND='seq 100000'
                long#middle command COMMAND='seq 100000 | sed s/^50000$/x/'
            """,
            "d/paths.sh": 'echo "$PWD/x $TESTDIR $TESTBASE $TESTDIR/y $DB_PASSWORD"',
            "d/paths.gold": "$WORKDIR/x $TESTDIR $TESTBASE $TESTBASE/d/y $DB_PASSWORD\n",
            "differs.py": "print('a\\nc')",
            "differs.gold": "a\nb\n",
            "crlf.gold": b"a\r\n",
            "sorted.gold": "A\nb\n",
            "v.gold": "shared\n",
            "v#2.gold": "own\n",
            "long.gold": "".join(f"{n}\n" for n in range(1, 100_001)),
        }
    )
    run = suite.run()
    assert {name: run.verdict(name) for name in run.statuses if run.statuses[name] != "passed"} == {
        "differs": ("failed", "gold"),
        "crlf": ("failed", "gold"),
        "sorted#broken": ("error", "gold"),
        "v#3": ("failed", "exit"),
        "needs": ("error", "gold"),
        "long#middle": ("failed", "gold"),
    }
    assert (
        run.text("differs", "diff") == "--- differs.gold\n+++ output\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"
    )
    assert "only the line ends differ" in run.text("crlf", "message")
    assert "@@ -49997,7 +49997,7 @@" in run.text("long#middle", "diff")


def test_update_gold_rewrites_only_what_passed_otherwise(suite):
    suite.write(
        {
            "all.testlist": """
                old command COMMAND='echo "new $WORKDIR"'
                made command COMMAND='echo made' GOLD=required
                none command COMMAND='echo none'
                broken command COMMAND='echo wrong; false'
                known command COMMAND='echo wrong' EXPECT=fail
                v#same command COMMAND='echo old'
                v#other command COMMAND='echo other'
            """
        }
        | {f"{name}.gold": "old\n" for name in ("old", "broken", "known", "v")}
    )
    assert "updated old.gold" in suite.run("--update-gold").out
    assert {path.stem: path.read_text() for path in suite.root.glob("*.gold")} == {
        "old": "new $WORKDIR\n",
        "made": "made\n",
        "broken": "old\n",
        "known": "old\n",
        "v": "old\n",
        "v#other": "other\n",
    }
    assert [name for name, s in suite.run().statuses.items() if s == "failed"] == ["broken"]


def test_assert_gold_on_files_and_folders(suite):
    make = 'mkdir -p out/sub; echo "$PWD" > out/a; echo b > out/sub/b\n'
    suite.shell_tests(
        {
            "file": make + "assert_gold out/a want/a",
            "folder": make + "assert_gold out want",
            "itself": make + "assert_gold out/a out/a",
        }
    )
    suite.write({"want/a": "$WORKDIR\n", "want/sub/b": "c\n", "want/extra": ""})
    run = suite.run()
    assert run.statuses == {"file": "passed", "folder": "failed", "itself": "failed"}
    assert "out/extra is missing" in run.text("folder", "message")
    assert "-c\n+b\n" in run.text("folder", "diff")

    assert suite.run("--update-gold", "-t", "folder").status == 0
    assert sorted(path.name for path in (suite.root / "want").rglob("*")) == ["a", "b", "sub"]
    assert suite.run("-t", "folder").status == 0


def test_update_gold_never_empties_the_tests_own_folder(suite):
    run = suite.shell_tests({"t": 'mkdir out; assert_gold out "$TESTDIR"'}).run("--update-gold")
    assert run.statuses == {"t": "failed"} and (suite.root / "t.sh").exists()


def test_patch_accepts_the_diffs(tmp_path):
    patch, chance = require("patch"), random.Random(3)
    for _ in range(60):
        old, new = (
            b"same\n" * 9 + bytes(chance.choices(b"ab\n\n", k=chance.randrange(40))) for _ in "12"
        )
        (tmp_path / "old").write_bytes(old)
        diff = unified_diff(old, new, "old", "new").encode()
        if old != new:
            subprocess.run([patch, "-s", "--fuzz=0", "old"], input=diff, cwd=tmp_path, check=True)
            assert (tmp_path / "old").read_bytes() == new


def test_an_updated_gold_file_keeps_its_permissions(suite):
    suite.write({"t.sh": "echo new >made; assert_gold made tool", "tool": "old\n"})
    (suite.root / "tool").chmod(0o750)
    assert suite.run("t.sh", "--update-gold").statuses == {"t": "passed"}
    assert (suite.root / "tool").read_text() == "new\n"
    assert (suite.root / "tool").stat().st_mode & 0o777 == 0o750


def test_update_gold_changes_nothing_for_a_test_that_fails_in_another_way(suite):
    scripts = {
        "before": "mkdir out; subtest fill false; assert_gold out want",
        "after": "mkdir out; echo new > out/a; assert_gold out want; false",
        "hangs": "mkdir out; assert_gold out want; sleep 600",
        "file": "echo new > out; assert_gold out want",
    }
    suite.shell_tests(scripts).write({"want/a": "old\n", "hangs.cfg": "TIMEOUT=1"})
    run = suite.run("--update-gold")
    assert run.statuses == dict.fromkeys(scripts, "failed") | {"hangs": "error"}
    assert (suite.root / "want/a").read_text() == "old\n"
    assert "no gold file was updated" in run.text("after", "diagnostics")


def test_update_gold_prints_every_change(suite):
    make = (
        "mkdir -p out/new; echo 2 > out/changed; touch out/same out/new/added; ln -s same out/link"
    )
    suite.shell_tests({"t": f"{make}; assert_gold out want"})
    suite.write({"want/changed": "1\n", "want/same": "", "want/gone": "", "want/old/file": ""})
    run = suite.run("--update-gold")
    named = set(re.findall(r"want/[\w/]+", run.out))
    assert named >= {f"want/{name}" for name in ("changed", "new/added", "link", "gone", "old")}
    assert "want/same" not in named and suite.run().status == 0


def test_a_suite_at_a_very_short_path_is_still_named_in_gold_files(suite):
    suite.shell_tests({"t": 'echo "$TESTBASE/data"'}).write({"t.gold": ""})
    moved = 'mount --bind . /mnt && cd /mnt && exec "$@"'
    suite.run("--update-gold", before=[*own_mounts(), "sh", "-c", moved, "sh"])
    assert (suite.root / "t.gold").read_text() == "$TESTDIR/data\n"
