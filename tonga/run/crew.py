"""The dispatcher's view of whatever runs its tests: this machine's workers, or agents."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Protocol

from tonga.events import AgentState, Event
from tonga.model import Result

if TYPE_CHECKING:
    from tonga.run.fixtures.instance import Instance
    from tonga.suite.fixtures import Fixture


class Chief(Protocol):
    """Whom a crew reports to."""

    def note(self, event: Event) -> None: ...

    def settle(self, position: int, final: bool, result: Result) -> None:
        """An attempt's result, not yet rendered."""

    def lose(self, position: int, result: Result, may_run_again: bool) -> None:
        """A test's worker or agent has gone, unless the test had already reported."""

    def fixture_changed(self, instance: "Instance") -> None: ...

    def wake(self, obstacle: Hashable, most: int | None = None) -> None: ...


class Crew(Protocol):
    @property
    def slots(self) -> int:
        """How many tests it can run at once."""

    @property
    def halted(self) -> bool: ...

    def begin(self, chief: Chief) -> None: ...

    def wait(self) -> None:
        """Report one round of news to the chief, or return soon without any."""

    def room(self, active: int, queueing: bool) -> int:
        """How many tests to take now. Without `queueing`, none may wait for a worker."""

    def obstacle(self, position: int) -> Hashable:
        """What a test must wait for to get a place, or None."""

    def place(self, position: int) -> Result | None:
        """Keep a place for a test. Returns its result instead, if it can run nowhere."""

    def enqueue(self, positions: Sequence[int], exports: dict[str, str] | None = None) -> None: ...

    def vacate(self, position: int) -> None: ...

    def start_fixture(
        self, fixture: "Fixture", needs: Sequence["Instance"], near: int
    ) -> "Instance":
        """`near` is the test that it is for, or -1 if it is shared."""

    def running(self) -> list[int]:
        """The tests that its workers took last."""

    def agents(self) -> list[AgentState]: ...

    def halt(self) -> None:
        """Let no further test start. Each worker leaves when its test ends."""

    def stop(self) -> None:
        """Stop the running tests too."""

    def close(self) -> None:
        """Stop whatever still runs, and wait for it."""
