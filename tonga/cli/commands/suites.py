"""The commands for working on a suite."""

import click

from tonga.cli import options
from tonga.cli.request import DEFAULT_FOLDER, Request
from tonga.cli.streams import say


@click.command()
@click.argument("folder", default=".")
def init(folder: str) -> None:
    """Start a suite, listing the tests that the folder already has."""
    from tonga.results.text import visible
    from tonga.suite.starter import start_suite

    say(visible(start_suite(folder, DEFAULT_FOLDER)))


@click.command()
@click.argument("suite", default=".")
@options.define_option
def configure(suite: str, define: tuple[str, ...]) -> int:
    """Ask the questions in tonga.sh, and save the answers.

    SUITE is a folder or a testlist. Answers can be piped in, one a line.
    """
    from tonga.cli.configuring import configure_suite

    return configure_suite(suite, Request(define=define))


@click.command()
@click.argument("name")
@options.define_option
def fixture(name: str, define: tuple[str, ...]) -> int:
    """Start a fixture, print its variables, and hold it until Ctrl-C."""
    from tonga.cli.holding import hold_fixture

    return hold_fixture(name, Request(define=define))


@click.command(add_help_option=False)
def sh() -> None:
    """Run the embedded shell, called as sh is."""
    raise click.UsageError("write `tonga sh` with nothing between the two words")


COMMANDS = [init, configure, fixture, sh]
