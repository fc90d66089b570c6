"""The messages that the runner sends to whatever records or shows a run."""

from typing import NamedTuple

from tonga.model import Result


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
    seconds: float
    attributes: bytes
    body: bytes
    display: str


class FixtureEnded(NamedTuple):
    name: str
    test: str
    """The test that it served, if it has SCOPE=test."""
    start_seconds: float
    result: Result
    """Its log is the result's stdout, and its exports are the variables."""


class AgentJoined(NamedTuple):
    environment: str
    """Its element for the results."""


class Notice(NamedTuple):
    """Something for the console, such as a lost agent."""

    text: str


class Traced(NamedTuple):
    """The harness did something that --trace shows."""

    time: float
    actor: str
    text: str


class Fault(NamedTuple):
    """The harness can't go on."""

    text: str


class FixtureState(NamedTuple):
    name: str
    state: str
    """starting, up, broken or stopping."""
    test: str
    """The test that it serves, if it has SCOPE=test."""


class AgentState(NamedTuple):
    name: str
    slots: int | None
    """None once it is lost."""
    running: list[int]


class Activity(NamedTuple):
    """What goes on at one moment. It is sampled, so a quick test may never be in one."""

    running: list[int]
    fixtures: list[FixtureState]
    agents: list[AgentState]


Event = Finished | FixtureEnded | AgentJoined | Notice | Traced | Fault
