"""Completion, by pressing Tab in real shells."""

import os
import pty
import subprocess
from contextlib import suppress

import pytest

from tests.conftest import require

AWKWARD = 'odd $(touch ran) `touch ran` it\'s "a,b" * !x \\ é'
LIST = """
cli/version  command  quick,long-run
cli/parse/a  mine
sort#huge    command
a:b=c        command
'odd $(touch ran) `touch ran` it'\\''s "a,b" * !x \\ é'  command
"""
# What is typed, and the arguments that the command then gets.
CASES = {
    "comple\t fi\t": ["completion", "fish"],
    "run --fail-f\t": ["run", "--fail-fast"],
    "run -k qu\t": ["run", "-k", "quick"],
    "run -k 'quick & !lo\t": ["run", "-k", "quick & !long-run"],
    "list -k mi\t": ["list", "-k", "mine"],
    "run -t cl\tp\t\t": ["run", "-t", "cli/parse/a"],
    "run --test=so\t": ["run", "--test=sort#huge"],
    "run -t a:\t": ["run", "-t", "a:b=c"],
    "run -t od\t": ["run", "-t", AWKWARD],
    "run -t 'od\t": ["run", "-t", AWKWARD],
    'run -t "od\t': ["run", "-t", AWKWARD],
    "run oth\t -t el\t": ["run", "other.list", "-t", "elsewhere"],
    "run -t oth\t": ["run", "-t", "oth"],
    "run broken.list -t zz\t": ["run", "broken.list", "-t", "zz"],
}
SHELLS = {
    "bash": ("--norc -i", 'eval "$(tonga completion bash)"'),
    "zsh": ("-f -i", 'autoload compinit; compinit -u -D; eval "$(tonga completion zsh)"'),
    "fish": ("--no-config -i", "tonga completion fish | source"),
}


@pytest.fixture
def listed(suite):
    suite.write({"all.testlist": LIST, "tonga.sh": "touch ran; type_mine() { :; }"})
    return suite.write({"other.list": "elsewhere command", "broken.list": "'open\ninclude gone"})


def type_into(suite, command, text):
    ours, theirs = pty.openpty()
    env = suite.env | {"HOME": str(suite.root.parent), "TERM": "dumb", "LC_ALL": "C.UTF-8"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    shell = subprocess.Popen(command, cwd=suite.root, env=env, **streams)
    os.close(theirs)
    os.write(ours, text.encode())
    screen = b""
    with suppress(OSError):
        while data := os.read(ours, 4096):
            screen += data
    os.close(ours)
    shell.wait()
    return screen.decode(errors="replace")


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_words_and_runs_nothing(listed, shell):
    options, setup = SHELLS[shell]
    # Ctrl-A goes to the line's start, to make its words the arguments of a recorder.
    lines = [f"tonga {keys}\x01./record " for keys in CASES]
    listed.write({"record": "#!/bin/sh\nshift; printf '%s\\n' \"$@\" end >>typed\n"})
    command = [require("setsid"), "--ctty", require(shell), *options.split()]
    screen = type_into(listed, command, "\n".join([setup, *lines, "exit\n"]))
    typed = (listed.root / "typed").read_text().split("\nend\n")[:-1]
    assert dict(zip(CASES, map(str.splitlines, typed), strict=False)) == CASES, screen
    assert not (listed.root / "ran").exists() and "tonga:" not in screen


@pytest.mark.parametrize("lists", ["broken.list", "gone.list", "wide.list"])
def test_a_broken_list_gets_no_message(listed, lists):
    listed.write({"wide.list": "a shell".encode("utf-16")})
    asked = listed.tonga("completion", "bash", "--line", f"tonga run {lists} -k ")
    assert (asked.status, asked.out, asked.err) == (0, "", "")


def test_names_with_control_characters_are_not_offered(suite):
    suite.write({"t/a\x1b[2J.sh": "", "t/a\nplain\tb.sh": "", "t/ab.sh": ""})
    asked = suite.tonga("completion", "zsh", "--line", "tonga run t -t a")
    assert asked.out == "plain\tab\t\n"
