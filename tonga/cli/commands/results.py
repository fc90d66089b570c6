"""The commands that read results files."""

import click

from tonga.cli.options import kept_run
from tonga.cli.request import DEFAULT_FOLDER
from tonga.cli.streams import say, write

_FORMATS = ("html", "junit", "tap", "markdown", "github")


@click.command()
@click.argument("results", default=DEFAULT_FOLDER, callback=kept_run)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Where to write it, or - for standard output."
    "  [default: beside RESULTS for the page, else standard output]",
)
@click.option(
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="What to write; github is annotations for GitHub Actions.  [default: html]",
)
@click.option("--xslt", metavar="MINE.xsl", help="Apply your own XSLT 1.0 stylesheet.")
def report(results: str, output: str | None, format: str | None, xslt: str | None) -> None:
    """Write results as one standalone page, or for a CI system.

    RESULTS is a results file or folder, by default tonga-results. @2 is the run before that.

    \b
      tonga report tonga-results -o report.html
      tonga report --format junit -o junit.xml
      tonga report --format markdown >> "$GITHUB_STEP_SUMMARY"
    """
    from tonga.cli.reporting import write_report

    if xslt and format not in (None, "html"):
        raise click.UsageError("give --format or --xslt, not both")
    written = write_report(results, output, format or "html", xslt)
    if written:
        say(f"{written}\n")


@click.command()
@click.argument("results", nargs=-1, required=True, callback=kept_run)
@click.option(
    "-o", "--output", metavar="FILE", required=True, help="The file, or - for standard output."
)
def merge(results: tuple[str, ...], output: str) -> int:
    """Join the results of shards and labels.

    Of several results for one test, the worst counts. The status is 1 if the merge is
    incomplete, as when a shard is missing.

    \b
      tonga merge shard-1 shard-2 shard-3 -o all.xml
    """
    from tonga.cli.merging import merge_results

    return merge_results(results, output)


@click.command()
@click.argument("old", default="@2", callback=kept_run)
@click.argument("new", default=DEFAULT_FOLDER, callback=kept_run)
@click.option("-o", "--output", metavar="FILE", help="Also write the comparison as a page.")
@click.option("--ignore-labels", is_flag=True, help="Match tests by name alone.")
@click.option("-v", "--verbose", is_flag=True, help="List every change, however many.")
def compare(old: str, new: str, output: str | None, ignore_labels: bool, verbose: bool) -> int:
    """Show what changed between two runs.

    OLD and NEW are results files, folders, or kept runs such as @3. By default they are the last
    two runs. The status is 1 if NEW has new failures or is incomplete.

    \b
      tonga compare
      tonga compare baseline.xml tonga-results -o changes.html
      tonga compare --ignore-labels jdk17 jdk21
    """
    from tonga.cli.comparing import compare_results

    return compare_results(old, new, output, ignore_labels, verbose)


@click.command()
@click.argument("folder", default=DEFAULT_FOLDER)
def runs(folder: str) -> None:
    """List the runs that a results folder keeps.

    Other commands take them as @1 for the latest, @2 and so on, or as FOLDER@2.

    \b
      tonga runs
      tonga report @2 -o before.html
    """
    from tonga.cli.runs import list_runs

    list_runs(folder)


@click.command()
def schema() -> None:
    """Print the XML Schema of results.xml.

    \b
      tonga schema > results.xsd
    """
    from tonga.data import data_path

    with open(data_path("xslt", "results.xsd"), "rb") as file:
        write(1, file.read())


COMMANDS = [report, runs, merge, compare, schema]
