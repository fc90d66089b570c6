"""The commands that read results files."""

import click

from tonga.cli.streams import say, write


@click.command()
@click.argument("results")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Where to write the page, or - for standard output.  [default: beside RESULTS]",
)
def report(results: str, output: str | None) -> None:
    """Write a results file or folder as one standalone page."""
    from tonga.cli.reporting import write_page

    written = write_page(results, output)
    if written:
        say(f"{written}\n")


@click.command()
def schema() -> None:
    """Print the XML Schema of results.xml."""
    from tonga.data import data_path

    with open(data_path("xslt", "results.xsd"), "rb") as file:
        write(1, file.read())


COMMANDS = [report, schema]
