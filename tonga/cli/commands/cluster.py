"""The commands for distributed runs."""

import click

from tonga.cli import options
from tonga.cli.streams import say


@click.command()
@click.argument("folder", metavar="DIR")
def keys(folder: str) -> None:
    """Make the certificates that a harness and its agents share.

    \b
      tonga keys ~/lab-keys
    """
    from tonga.cli.extras import require_extra

    require_extra("cluster")
    from tonga.cluster.keys import make_keys

    make_keys(folder)
    say("Copy the folder to each machine. Whoever has it can run commands on all of them.\n")


@click.command()
@click.argument("address", metavar="HOST:PORT", callback=options.address)
@click.option("--keys", required=True, metavar="DIR", help="The folder that `tonga keys` made.")
@click.option("--name", help="The name for ON= and the results.  [default: the host's]")
@options.jobs_option
def agent(address: str, keys: str, name: str | None, jobs: int | None) -> None:
    """Run tests for each harness that listens at HOST:PORT.

    \b
      tonga agent lab1:8786 --keys ~/lab-keys
      tonga agent lab1:8786 --keys ~/lab-keys --name server1 -j 4
    """
    from tonga.cli.distributing import run_agent

    run_agent(address, keys, name, jobs)


@click.command(hidden=True)
@click.argument("name")
@click.argument("address")
@click.argument("slots", type=int)
def node(name: str, address: str, slots: int) -> None:
    """An agent's part in one run."""
    from tonga.cli.serving import serve_run

    serve_run(name, address, slots)


COMMANDS = [keys, agent, node]
