"""A parsed script, as plain values."""

from dataclasses import dataclass, field
from typing import NamedTuple

MOST_BYTES = 2**20
MOST_BRACKETS = 100
MOST_THREADS = 100
# The sequences share one Java method, as do the calls of a sequence, and a method holds 64 KB.
MOST_SEQUENCES = 500
MOST_CALLS = 1000


class ScriptError(Exception):
    def __init__(self, line: int, problem: str) -> None:
        self.line, self.problem = line, problem


class Java(NamedTuple):
    """Code from the script, without its comments but with its line breaks."""

    line: int
    parts: list[str]
    """The pieces between the `or`s that join alternatives."""

    @property
    def text(self) -> str:
        return "or".join(self.parts)


@dataclass
class Call:
    thread: str
    code: Java
    completes: list[int]
    """The ticks in which it may complete. None are allowed if it never should."""
    checks: dict[str, int] = field(default_factory=dict)
    """The line of each check, by its keyword."""
    returns: Java | None = None
    throws: Java | None = None


class Interrupt(NamedTuple):
    line: int
    thread: str


class Tick(NamedTuple):
    line: int
    number: int
    actions: list[Call | Interrupt]


@dataclass
class Scope:
    """What a script and a sequence both have."""

    line: int = 0
    name: str = ""
    setup: Java | None = None
    teardown: Java | None = None
    timed_waits_block: bool = False


@dataclass
class Sequence(Scope):
    covers: dict[str, int] = field(default_factory=dict)
    """The line that names each condition."""
    ticks: list[Tick] = field(default_factory=list)

    def calls(self) -> list[Call]:
        return [each for tick in self.ticks for each in tick.actions if isinstance(each, Call)]


@dataclass
class Script(Scope):
    package: str = ""
    heading: list[Java] = field(default_factory=list)
    """The package and import declarations."""
    conditions: dict[str, str] = field(default_factory=dict)
    sequences: list[Sequence] = field(default_factory=list)

    def uncovered(self) -> list[str]:
        covered = {name for sequence in self.sequences for name in sequence.covers}
        return [name for name in self.conditions if name not in covered]
