"""The commands. Each imports what it needs when it runs, so that all start quickly."""

from typing import Any

import click

from tonga import __version__
from tonga.cli import options
from tonga.cli.request import Request
from tonga.cli.streams import say, write


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="%(prog)s %(version)s")
def tonga() -> None:
    """Run tests of programs, runtimes and compilers from plain-text testlists.

    To begin: tonga init && tonga run --html
    """


@tonga.command()
@options.selection_options
@options.jobs_option
@click.option("--html", is_flag=True, help="Also write the results as a page.")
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


@tonga.command("list")
@options.selection_options
@click.option("--json", "as_json", is_flag=True, help="Everything about each test, as JSON.")
def list_(as_json: bool, **given: Any) -> int:
    """Print the names of the selected tests."""
    from tonga.cli.listing import list_tests

    return list_tests(Request(**given), as_json)


@tonga.command()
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


@tonga.command()
def schema() -> None:
    """Print the XML Schema of results.xml."""
    from tonga.data import data_path

    with open(data_path("xslt", "results.xsd"), "rb") as file:
        write(1, file.read())


@tonga.command()
@click.argument("folder", default=".")
def init(folder: str) -> None:
    """Start a suite, listing the tests that the folder already has."""
    from tonga.results.text import visible
    from tonga.suite.starter import start_suite

    say(visible(start_suite(folder)))


@tonga.command()
@click.argument("name")
@options.define_option
def fixture(name: str, define: tuple[str, ...]) -> int:
    """Start a fixture, print its variables, and hold it until Ctrl-C."""
    from tonga.cli.holding import hold_fixture

    return hold_fixture(name, Request(define=define))


@tonga.command()
@click.argument("folder", metavar="DIR")
def keys(folder: str) -> None:
    """Make the certificates that a harness and its agents share."""
    from tonga.cli.distributing import require_extra

    require_extra()
    from tonga.cluster.keys import make_keys

    make_keys(folder)
    say("Copy the folder to each machine. Whoever has it can run commands on all of them.\n")


@tonga.command()
@click.argument("address", metavar="HOST:PORT", callback=options.address)
@click.option("--keys", required=True, metavar="DIR", help="The folder that `tonga keys` made.")
@click.option("--name", help="The name for ON= and the results.  [default: the host's]")
@options.jobs_option
def agent(address: str, keys: str, name: str | None, jobs: int | None) -> None:
    """Run tests for each harness that listens at HOST:PORT."""
    from tonga.cli.distributing import run_agent

    run_agent(address, keys, name, jobs)


@tonga.command(hidden=True)
@click.argument("name")
@click.argument("address")
@click.argument("slots", type=int)
def node(name: str, address: str, slots: int) -> None:
    """An agent's part in one run."""
    from tonga.cli.serving import serve_run

    serve_run(name, address, slots)


@tonga.command(add_help_option=False)
def sh() -> None:
    """Run the embedded shell, called as sh is."""
    raise click.UsageError("write `tonga sh` with nothing between the two words")
