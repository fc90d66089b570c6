"""The commands of the results database and its web application."""

from typing import Any

import click

from tonga.cli import options
from tonga.cli.request import DEFAULT_FOLDER
from tonga.model import DEFAULT_DATABASE

_database_option = click.option(
    "--db",
    default=DEFAULT_DATABASE,
    envvar="TONGA_DB",
    metavar="URL",
    help="An SQLite file, or postgresql://USER@HOST/NAME.  [default: $TONGA_DB, else tonga.db]",
)
_token_option = click.option(
    "--token-file", metavar="FILE", help="A file with the token.  [default: $TONGA_TOKEN]"
)


@click.command("import")
@click.argument("results", nargs=-1, required=True, callback=options.kept_run)
@_database_option
def import_(results: tuple[str, ...], db: str) -> None:
    """Store results files or folders in a database: all of them, or none.

    \b
      tonga import tonga-results
      tonga import nightly/*.xml --db postgresql://ci@db1/tests
    """
    from tonga.cli.publishing import import_results

    import_results(results, db)


@click.command()
@_database_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    metavar="N",
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    show_default=True,
    help="Where to listen. On any but loopback, reading needs the token.",
)
@click.option("--public", is_flag=True, help="Let anyone read without the token.")
@click.option(
    "--allow-host", multiple=True, metavar="NAME", help="Another name that it is reached by."
)
@_token_option
@click.option(
    "--max-upload",
    type=click.IntRange(1, 2000),
    default=128,
    metavar="MB",
    show_default=True,
    help="The largest results file that it takes.",
)
@click.option(
    "--live",
    multiple=True,
    metavar="DIR",
    help=f"A results folder to follow.  [default: {DEFAULT_FOLDER}, on loopback]",
)
def serve(**given: Any) -> None:
    """Show a database, and runs in progress, in a browser.

    With a token, it also takes the runs that `tonga submit` sends.

    \b
      tonga serve
      tonga serve --db runs.db --port 8000 --token-file token
    """
    from tonga.cli.publishing import Hosting, serve_results

    serve_results(Hosting(**given))


@click.command()
@click.argument("results", callback=options.kept_run)
@click.argument("url")
@_token_option
def submit(results: str, url: str, token_file: str | None) -> None:
    """Send a results file or folder to the `tonga serve` at URL.

    \b
      tonga submit tonga-results https://tests.example.org --token-file token
    """
    from tonga.cli.publishing import submit_results

    submit_results(results, url, token_file)


COMMANDS = [import_, serve, submit]
