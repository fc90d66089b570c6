"""The messages that the runner sends to whatever records or shows a run."""

from typing import NamedTuple


class Rendered(NamedTuple):
    """A result in the forms that its readers need. Workers make these, in parallel."""

    attributes: bytes
    body: bytes
    display: str
    """What the console prints."""


class Finished(NamedTuple):
    """An attempt ended."""

    position: int
    """The test's position in the plan."""
    final: bool
    """Whether this is the test's result, rather than one of its other attempts."""
    status: str
    flaky: bool
    seconds: float
    attributes: bytes
    body: bytes
    display: str


class Traced(NamedTuple):
    """The harness did something that --trace shows."""

    time: float
    actor: str
    text: str


class Fault(NamedTuple):
    """The harness can't go on."""

    text: str


Event = Finished | Traced | Fault
