"""The commands that choose tests and run them."""

from typing import Any

import click

from tonga.cli import options
from tonga.cli.request import Request


@click.command()
@options.selection_options
@options.jobs_option
@click.option("--html", is_flag=True, help="Also write the results as a page.")
@click.option("--junit", metavar="FILE", help="Also write them as JUnit XML.")
@click.option("--label", metavar="NAME", help="Name this configuration, such as a JDK.")
@click.option("--fail-fast", is_flag=True, help="Start no more tests after a failure.")
@click.option(
    "--retries", type=click.IntRange(0, 10**5), metavar="N", help="Tries after a failure."
)
@click.option("--repeat", type=click.IntRange(1), metavar="N", help="Run each test N times.")
@click.option(
    "--timeout-factor", type=float, callback=options.factor, metavar="X", help="Scale timeouts."
)
@click.option("--update-gold", is_flag=True, help="Rewrite the gold files that differ.")
@click.option("--same-vm", is_flag=True, help="Reuse JVMs, and fork Python from a warm one.")
@click.option("--debug", is_flag=True, help="Run one test in the foreground, for a debugger.")
@click.option("--real-tools", is_flag=True, help="Start cat, grep and the like as programs.")
@click.option(
    "--max-output",
    metavar="SIZE",
    callback=options.size,
    help="How much of each stream the results keep.  [default: 64K]",
)
@click.option("-v", "--verbose", is_flag=True, help="Print a line for every test that runs.")
@click.option("--trace", is_flag=True, help="Log what the harness does, with times.")
@click.option(
    "--listen", metavar="HOST:PORT", callback=options.address, help="Run the tests on agents."
)
@click.option("--cluster", metavar="ADDRESS", help="Run them on an existing Dask cluster.")
@click.option("--agents", type=click.IntRange(1), metavar="N", help="Wait for N agents first.")
@click.option("--keys", metavar="DIR", help="The folder that `tonga keys` made.")
@click.option(
    "--wait",
    type=float,
    callback=options.factor,
    metavar="SECONDS",
    help="How long to wait for agents.  [default: 180]",
)
def run(**given: Any) -> int:
    """Run tests.

    Each LIST is a testlist, a test file or a folder. With none, every *.testlist here or in
    testlists/ runs.

    \b
      tonga run -k 'quick & !net' --html
      tonga run -t cli/version -D JAVA_HOME=/opt/jdk21
      tonga run --failed
    """
    from tonga.cli.running import run_tests

    return run_tests(Request(**given))


@click.command("list")
@options.selection_options
@click.option("--json", "as_json", is_flag=True, help="Everything about each test, as JSON.")
def list_(as_json: bool, **given: Any) -> int:
    """Print the names of the selected tests.

    \b
      tonga list -k 'quick & !net'
      tonga list -t 'cli/*' --json
      tonga list --failed
    """
    from tonga.cli.listing import list_tests

    return list_tests(Request(**given), as_json)


@click.command()
@options.choice_options
@click.option(
    "-o", "--output", required=True, metavar="DIR", help="The folder to make, or a .tar.gz file."
)
@click.option(
    "--with", "extras", multiple=True, metavar="PATH", help="Add this file or folder of the suite."
)
def export(output: str, extras: tuple[str, ...], **given: Any) -> int:
    """Write tests as a folder whose run.sh needs no tonga.

    \b
      tonga export -t cli/version -o bug-1234
      tonga export -k net -o bug-1234.tar.gz --with data/hosts
    """
    from tonga.cli.exporting import export_tests

    return export_tests(Request(**given), output, extras)


COMMANDS = [run, list_, export]
