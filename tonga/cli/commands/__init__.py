"""The commands. Each imports what it needs when it runs, so that all start quickly."""

import click

from tonga import __version__
from tonga.cli.commands import cluster, results, suites, tests, web


@click.group(
    commands=[each for area in (tests, results, suites, cluster, web) for each in area.COMMANDS],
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
