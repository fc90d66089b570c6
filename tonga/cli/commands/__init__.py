"""The commands. Each imports what it needs when it runs, so that all start quickly."""

import click

from tonga import __version__
from tonga.cli.commands import tests


class _Commands(click.Group):
    """`run` and `list` don't wait for the others' options to be made."""

    def _add_the_rest(self) -> None:
        from tonga.cli.commands import cluster, results, suites, web

        for area in (results, suites, cluster, web):
            for command in area.COMMANDS:
                self.add_command(command)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self._add_the_rest()
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._add_the_rest()
        return super().list_commands(ctx)


@click.group(
    cls=_Commands,
    commands=tests.COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def tonga() -> None:
    """Run tests of programs, runtimes and compilers from plain-text testlists.

    \b
      tonga init                # start a suite, with the tests that are here
      tonga run --html          # run it, and write tonga-results/results.html
      tonga run --help          # each command has options and examples
    """
