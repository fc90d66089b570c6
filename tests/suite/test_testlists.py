import json
import random
import shlex

import pytest

from tonga.suite.lines import PLAIN_LINE, parse_line, split_keywords
from tonga.suite.words import literal_assignments

LIST = """
# name         type     keywords    variables
cli/version    shell    quick,cli
cli/parse/*.sh shell    cli
cli/parse/big  shell    cli stress  TIMEOUT=10m
!cli/parse/lib
sort#small     python   quick       TEST_ARGS='-n 10'   # a comment \\
usage          command  quick \\
    COMMAND='git --help | grep -q "usage: #"'
'two words.sh' shell    café
include sub/more.list
"""
FILES = {
    "tonga.sh": "",
    "sub/more.list": "sub/extra shell\n",
    **{f"cli/parse/{name}.sh": "" for name in ("big", "lib", "small")},
}
NAMES = [
    "cli/version",
    "cli/parse/big",
    "cli/parse/small",
    "sort#small",
    "usage",
    "two words",
    "sub/extra",
]


def described(suite):
    return {test["name"]: test for test in json.loads(suite.tonga("list", "--json").out)}


def test_every_form_of_line(suite):
    tests = described(suite.write(FILES | {"all.testlist": LIST}))
    assert list(tests) == NAMES
    assert tests["cli/version"]["keywords"] == ["quick", "cli"]
    assert tests["cli/parse/big"]["variables"] == {"TIMEOUT": "10m"}
    assert tests["sort#small"]["variables"] == {"TEST_ARGS": "-n 10"}
    assert tests["usage"]["variables"] == {"COMMAND": 'git --help | grep -q "usage: #"'}


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.lstrip(),
        lambda text: text.replace("  ", "\t").rstrip(),
        lambda text: text.replace("\n", " \n").replace("shell", "Shell"),
        lambda text: text.replace("include", "  INCLUDE").replace("quick,cli", "quick, cli"),
    ],
)
def test_a_list_as_other_editors_save_it(suite, resave):
    def essence():
        return [(n, t["type"], t["keywords"], t["variables"]) for n, t in described(suite).items()]

    suite.write(FILES | {"all.testlist": LIST})
    clean = essence()
    suite.write({"all.testlist": resave(LIST).encode()})
    assert essence() == clean


def test_all_errors_come_at_once_and_nothing_runs(suite):
    suite.write(
        {
            "all.testlist": """
                ok command COMMAND='touch "$TESTBASE/ran"'
                a shel
                b command COMMAND='oops
                ok shell
                ../outside shell
                /etc/passwd shell
                lonely
                c shell TIMEOUT = 3
                d shell TIMEOUT=soon
                none/*.sh shell
                e command COMMAND=a|b
                include mroe.list
                include more.list
            """,
            "more.list": "include all.testlist\n",
        }
    )
    run = suite.run()
    assert run.status == 2
    for expected in [
        "all.testlist:2: unknown type 'shel'; did you mean 'shell'?",
        "all.testlist:3: unclosed quote",
        "all.testlist:4: duplicate name 'ok', first given at all.testlist:1",
        "all.testlist:5: '../outside' leaves the suite",
        "all.testlist:6: '/etc/passwd' leaves the suite",
        "all.testlist:7: 'lonely' has no type",
        "all.testlist:8: '=' is no variable",
        "all.testlist:9: TIMEOUT=soon",
        "all.testlist:10: 'none/*.sh' matches no test",
        "all.testlist:11: '|' in column",
        "all.testlist:12: can't read mroe.list: No such file or directory; did you mean 'more.l",
        "more.list:1: include cycle: all.testlist -> more.list -> all.testlist",
    ]:
        assert expected in run.err
    assert sorted(path.name for path in suite.root.iterdir()) == ["all.testlist", "more.list"]


def test_utf16_is_named(suite):
    run = suite.write({"all.testlist": "a shell\n".encode("utf-16")}).run()
    assert run.status == 2
    assert "all.testlist:1" in run.err and "UTF-16" in run.err


def test_a_list_reached_twice_counts_once_and_keeps_its_removals(suite):
    suite.write(
        {
            "all.testlist": "include b.testlist\ninclude ./b.testlist\n!b2\n",
            "b.testlist": "b1 shell\nb2 shell\n",
        }
    )
    assert suite.names() == ["b1"]
    assert suite.names("b.testlist", "./b.testlist") == ["b1", "b2"]


def test_a_removal_does_not_reach_another_list(suite):
    suite.write({"a.testlist": "slow shell\n", "b.testlist": "*.sh shell\n!slow\n"})
    suite.write({"slow.sh": "", "quick.sh": ""})
    assert suite.names() == ["slow", "quick"]


def test_globs_find_tests_and_not_what_goes_with_them(suite):
    suite.write({"all.testlist": "**/*.sh shell\nvm/* execute_positive\n", "tonga.sh": ""})
    suite.write(dict.fromkeys(("a.sh", "d/e/b.sh", ".hidden/c.sh", "fixtures/web.sh"), ""))
    suite.write(dict.fromkeys(("vm/t1/t1.cfg", "vm/T2.java", "vm/T2.gold", "vm/data/x"), ""))
    suite.write({"old/.tonga": "", "old/work/kept.sh": ""})
    (suite.root / "d/loop").symlink_to("..")
    assert suite.names() == ["a", "d/e/b", "vm/T2", "vm/t1"]


def test_files_and_folders_stand_for_lists(suite):
    suite.write({"t/a.sh": "true", "t/a.py": "", "t/b/b.sh": "false", "t/__init__.py": ""})
    suite.write({"tool": "#!/bin/sh\nexit 77\n"})
    assert suite.run("t").statuses == {"a": "passed", "a#shell": "passed", "b": "failed"}
    assert suite.run("tool", "t/a.sh").statuses == {"tool": "skipped", "t/a": "passed"}


def test_lists_are_found_in_testlists(suite):
    assert "tonga init" in suite.tonga("list").err
    assert suite.write({"testlists/x.testlist": "a shell\n"}).names() == ["a"]


def test_a_setting_in_the_wrong_case_is_pointed_out(suite):
    listed = suite.write({"all.testlist": "a shell timeout=3\n"}).tonga("list")
    assert "all.testlist:1: timeout is an ordinary variable; the setting is TIMEOUT" in listed.err


def random_line(chance):
    atoms = ["a", "b/c", ".", "..", "#", "v", "shell", ",", "X=", "'p q'", '"r"', "=", "-", "é"]
    atoms += ["*", "!", "$", "\\", "'", "include", "(", "~", "/"] + [" "] * 8
    start = chance.choice(["", "a shell ", "b/c#v python k X="])
    return start + "".join(chance.choices(atoms, k=chance.randrange(8)))


def test_the_quick_reading_of_a_line_equals_the_full_one():
    chance = random.Random(1)
    plain = [m for _ in range(30_000) if (m := PLAIN_LINE.fullmatch(random_line(chance)))]
    assert len(plain) > 1000
    for match in plain:
        source, variant, kind, keywords, assignments = match.groups("")
        full = parse_line(match.string)
        assert full[:5] == (source, False, variant, kind, split_keywords(keywords)), match.string
        words = dict(word.split("=", 1) for word in shlex.split(full.assignments))
        assert literal_assignments(assignments) == words, match.string
