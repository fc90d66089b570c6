"""The options that several commands share, and the checks on their values."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from tonga.cli.request import DEFAULT_FOLDER

Command = TypeVar("Command", bound=Callable[..., Any])

_UNITS = {"": 1, "k": 2**10, "m": 2**20}
_OUTPUT_RANGE = range(2**8, 2**26 + 1)


def _defines(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
    for value in values:
        if not re.match(r"[A-Za-z_][A-Za-z0-9_]*=", value):
            raise click.BadParameter(f"{value.partition('=')[0]!r}: write NAME=VALUE")
    return values


def _shard(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", value or "")
    if value is not None and not (match and 1 <= int(match[1]) <= int(match[2])):
        raise click.BadParameter(f"{value!r}: write I/N with I from 1 to N, such as 2/5")
    return value


def address(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    match = re.fullmatch(r"(?:[\w.-]+|\[[0-9A-Fa-f:]+]):([0-9]{1,5})", value or "")
    if value is not None and not (match and 0 < int(match[1]) < 2**16):
        raise click.BadParameter(f"{value!r}: write HOST:PORT, such as lab1.example.org:8786")
    return value


def size(context: click.Context, option: click.Parameter, value: str | None) -> int | None:
    if value is None:
        return None
    match = re.fullmatch(r"([0-9]{1,12}) ?([km]?)(?:i?b)?", value.lower())
    if not match or int(match[1]) * _UNITS[match[2]] not in _OUTPUT_RANGE:
        raise click.BadParameter(f"{value!r}: give a size from 256 bytes to the limit of 64M")
    return int(match[1]) * _UNITS[match[2]]


def factor(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value <= 1e6:
        raise click.BadParameter("give a number above zero, such as 4 or 0.5")
    return value


def kept_run(context: click.Context, option: click.Parameter, value: Any) -> Any:
    """Turns @2 and FOLDER@2 into the folders of those runs."""
    from tonga.results.kept_runs import resolve

    if isinstance(value, tuple):
        return tuple(resolve(each, DEFAULT_FOLDER) for each in value)
    return value and resolve(value, DEFAULT_FOLDER)


def _keywords(context: click.Context, option: click.Parameter, typed: str) -> Any:
    from tonga.cli.completion import keywords

    return keywords(context, typed)


def _names(context: click.Context, option: click.Parameter, typed: str) -> Any:
    from tonga.cli.completion import names

    return names(context, typed)


jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="Tests to run at once.  [default: the usable CPUs]",
)
define_option = click.option(
    "-D",
    "--define",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_defines,
    help="Set a variable, overriding tonga.sh.",
)

_CHOICE = [
    click.argument("lists", nargs=-1, metavar="[LIST]..."),
    click.option(
        "-k",
        "--keywords",
        multiple=True,
        metavar="EXPR",
        shell_complete=_keywords,
        help="Tests whose keywords satisfy EXPR, such as 'quick & !net'.",
    ),
    click.option(
        "-t",
        "--test",
        multiple=True,
        metavar="PATTERN",
        shell_complete=_names,
        help="Tests with this name, in this folder, or matching this glob.",
    ),
    click.option(
        "-x",
        "--exclude",
        multiple=True,
        metavar="FILE",
        help="Leave out the tests in a ProblemList or .jtx file.",
    ),
    define_option,
]
_OF_RUNS = [
    click.option(
        "--quarantine",
        multiple=True,
        metavar="FILE",
        help="Run the tests in such a file, but don't let them fail the run.",
    ),
    click.option("--shard", metavar="I/N", callback=_shard, help="Only part I of N."),
    click.option("--timings", metavar="RESULTS", help="Balance the shards by an earlier run."),
    click.option("--failed", is_flag=True, help="What failed when it last ran, or never ran."),
    click.option("--resume", is_flag=True, help="What the last run didn't finish."),
    click.option(
        "-o",
        "--output",
        default=DEFAULT_FOLDER,
        metavar="DIR",
        show_default=True,
        help="The results folder.",
    ),
]


def choice_options(command: Command) -> Command:
    """Those that choose tests without an earlier run's results."""
    return _with(_CHOICE, command)


def selection_options(command: Command) -> Command:
    return _with(_CHOICE + _OF_RUNS, command)


def _with(options: list[Callable[[Any], Any]], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
