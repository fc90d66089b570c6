"""The commands for working on a suite."""

import click

from tonga.cli import options
from tonga.cli.request import DEFAULT_FOLDER, Request
from tonga.cli.streams import say


@click.command()
@click.argument("folder", default=".")
def init(folder: str) -> None:
    """Start a suite, listing the tests that the folder already has.

    \b
      tonga init
      tonga init tests
    """
    from tonga.results.text import visible
    from tonga.suite.starter import start_suite

    say(visible(start_suite(folder, DEFAULT_FOLDER)))


@click.command()
@click.argument("suite", default=".")
@options.define_option
def configure(suite: str, define: tuple[str, ...]) -> int:
    """Ask the questions in tonga.sh, and save the answers.

    SUITE is a folder or a testlist. Answers can be piped in, one a line.

    \b
      tonga configure
      tonga configure tests -D TARGET=local
    """
    from tonga.cli.configuring import configure_suite

    return configure_suite(suite, Request(define=define))


@click.command()
@click.argument("name")
@options.define_option
def fixture(name: str, define: tuple[str, ...]) -> int:
    """Start a fixture, print its variables, and hold it until Ctrl-C.

    \b
      tonga fixture postgres
      tonga fixture http -D HTTP_ROOT=site
    """
    from tonga.cli.holding import hold_fixture

    return hold_fixture(name, Request(define=define))


@click.command(add_help_option=False)
def sh() -> None:
    """Run the embedded shell, called as sh is."""
    raise click.UsageError("write `tonga sh` with nothing between the two words")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.option("--line", hidden=True)
@click.option("--word", hidden=True, default="")
@click.pass_context
def completion(context: click.Context, shell: str, line: str | None, word: str) -> None:
    """Print the script that makes Tab complete tonga's words.

    It completes commands, options, keywords after -k and test names after -t.

    \b
      eval "$(tonga completion bash)"    # in ~/.bashrc
      eval "$(tonga completion zsh)"     # in ~/.zshrc, after compinit
      tonga completion fish | source     # in ~/.config/fish/config.fish
    """
    from tonga.cli.completion import answer
    from tonga.data import data_path

    if line is not None:
        say("".join(answer(context.find_root().command, shell, line, word)))
        return
    with open(data_path("shell", "completion", f"tonga.{shell}"), encoding="utf-8") as script:
        say(script.read())


COMMANDS = [init, configure, fixture, sh, completion]
