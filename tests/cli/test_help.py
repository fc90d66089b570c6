import re
import shlex

import click
import pytest

from tonga.cli.commands import tonga

SHOWN = [name for name in tonga.list_commands(None) if not tonga.commands[name].hidden]


@pytest.mark.parametrize("name", sorted(set(SHOWN) - {"sh"}))
def test_each_command_has_examples_that_it_accepts(name, suite, monkeypatch):
    runs = ("", "runs/1/", "runs/2/")
    monkeypatch.chdir(suite.write({f"tonga-results/{run}results.xml": "" for run in runs}).root)
    command = tonga.commands[name]
    shown = command.get_help(click.Context(command))
    examples = re.findall(rf"^ {{4}}.*?tonga {name}\b((?:'.*?'|[^'>|)#\n])*)", shown, re.MULTILINE)
    assert examples, shown
    for example in examples:
        command.make_context(name, shlex.split(example))


def test_starting_loads_no_completion_code(suite):
    listed = suite.shell_tests({"t": ""}).tonga("list", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "tonga.cli.listing" in listed.err and "completion" not in listed.err
