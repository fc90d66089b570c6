"""Runs the examples in the manual."""

import socket
import subprocess
from pathlib import Path

import pytest

from tests.conftest import PROJECT, require
from tests.docs.examples import blocks, problems, script

PAGES = {p.name: blocks(p.read_text()) for p in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]}
PRELUDE = Path(__file__).with_name("prelude.bash").read_text()
FRAGMENTS = 6


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def follow(suite, found):
    """Do as a reader of the page would."""
    assert not list(problems(found))
    for program in " ".join(block.text for block in found if block.mark == "needs").split():
        require(program)
    home = suite.root.parent
    (home / "page.bash").write_text(PRELUDE + script(found))
    given = {"PROJECT": PROJECT, "HOME": home, "OUTPUT": home / "output", "PORT": str(free_port())}
    return subprocess.run(
        [require("bash"), home / "page.bash"],
        cwd=suite.root,
        env=suite.env | given,
        input="",
        capture_output=True,
        text=True,
        timeout=240,
    )


@pytest.mark.parametrize("page", sorted(name for name, found in PAGES.items() if found))
def test_the_examples_work(suite, page):
    followed = follow(suite, PAGES[page])
    assert followed.returncode == 0, f"{page}, {followed.stderr}"


def test_few_blocks_are_left_unrun():
    assert sum(b.mark == "fragment" for found in PAGES.values() for b in found) <= FRAGMENTS


@pytest.mark.parametrize(
    "page",
    ["```sh\ntrue\n```", "    true", "```sh file a\n```", "```sh run old=new\ntrue\n```"],
)
def test_an_example_that_would_not_run_is_noticed(page):
    assert list(problems(blocks(page)))


@pytest.mark.parametrize(
    "page",
    [
        "```sh run\nfalse\ntrue\n```",
        "<!-- run exits 1 true -->",
        "<!-- run echo one -->\n```text output\ntwo\n```",
        "```sh ci\nmake nothing\n```",
    ],
)
def test_a_wrong_example_fails(suite, page):
    followed = follow(suite, blocks(page))
    assert followed.returncode != 0 and "in the block at line" in followed.stderr
