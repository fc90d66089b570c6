"""The one loop that owns a run's state and orders its events."""

import time
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Protocol

from tonga.events import Activity, Event, Fault, Finished, FixtureEnded, Traced
from tonga.model import BAD, Result
from tonga.run.crew import Crew
from tonga.run.interrupts import Interrupts
from tonga.run.schedule import Schedule
from tonga.run.worker import Render
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.run.fixtures.instance import Instance
    from tonga.run.fixtures.manager import Fixtures
    from tonga.suite.fixtures import Fixture

_SAMPLE_SECONDS = 0.25


class Listener(Protocol):
    def hear(self, events: list[Event]) -> None: ...

    def tick(self, running: list[int]) -> None:
        """Called several times a second, with the positions of the running tests."""

    def observe(self, activity: Activity) -> None:
        """Called a few times a second at most, however quick the tests are."""


class Dispatcher:
    def __init__(self, plan: Plan, order: list[int], render: Render, crew: Crew) -> None:
        self._plan = plan
        self._render = render
        self._crew = crew
        self._events: list[Event] = []
        self._again: set[int] = set()
        self._sampled_at = time.monotonic()
        self._schedule = Schedule(plan.entries, order, self._obstacle)
        self._fixtures: Fixtures | None = None
        if plan.fixtures:
            from tonga.run.fixtures import manager

            self._fixtures = manager.Fixtures(plan, self)

    def run(self, listener: Listener, interrupts: Interrupts) -> None:
        """Return when nothing runs any more. Tests without a result by then were not run."""
        crew, schedule = self._crew, self._schedule
        crew.begin(self)
        while True:
            if interrupts.received:
                crew.stop()
            # A round may conclude tests that can't run, and so make room for more.
            while self._hand_out() | self._advance_fixtures():
                pass
            if crew.halted or schedule.is_over:
                crew.halt()
            if self._events:
                events, self._events = self._events, []
                listener.hear(events)
            if crew.halted and not crew.slots and not (self._fixtures and self._fixtures.living):
                return
            self._tick(listener)
            crew.wait()

    def _tick(self, listener: Listener) -> None:
        running = [each for each in self._crew.running() if each in self._schedule.active]
        listener.tick(running)
        if time.monotonic() > self._sampled_at + _SAMPLE_SECONDS:
            self._sampled_at = time.monotonic()
            fixtures = self._fixtures.states() if self._fixtures else []
            listener.observe(Activity(running, fixtures, self._crew.agents()))

    def _obstacle(self, position: int) -> Hashable:
        waits_for = self._fixtures.obstacle(position) if self._fixtures else None
        return waits_for or self._crew.obstacle(position)

    def _hand_out(self) -> bool:
        """Give the crew what it has room for, and say whether there was anything."""
        crew, schedule, fixtures = self._crew, self._schedule, self._fixtures
        # A queued test holds its locks and fixtures, so with those none waits in a queue.
        queueing = not (schedule.has_locks or fixtures)
        plain, took_any = [], False
        while not crew.halted and (
            taken := schedule.take(crew.room(len(schedule.active), queueing))
        ):
            took_any = True
            for position in taken:
                if refusal := crew.place(position):
                    self._end(position, refusal)
                elif not (fixtures and fixtures.admit(position)):
                    plain.append(position)
        crew.enqueue(plain)
        return took_any

    def _advance_fixtures(self) -> bool:
        """Whether that changed what may be handed out."""
        if not self._fixtures:
            return False
        crew, before = self._crew, self._schedule.changes
        is_hungry = len(self._schedule.active) < crew.slots
        self._fixtures.advance(is_hungry, crew.halted, bool(crew.slots))
        return self._schedule.changes != before

    def _end(self, position: int, result: Result) -> None:
        self.record(position, True, result)
        self.release(position)

    # What the crew reports

    def note(self, event: Event) -> None:
        self._events.append(event)
        if isinstance(event, Finished) and event.final:
            self.release(event.position)
        elif isinstance(event, Fault):
            self._crew.stop()

    def settle(self, position: int, final: bool, result: Result) -> None:
        if not final:
            self.record(position, False, result)
        elif self._fixtures and self._fixtures.wanted(position):
            self._fixtures.confirm(position, result)
        else:
            self._end(position, result)

    def lose(self, position: int, result: Result, may_run_again: bool) -> None:
        fixtures = self._fixtures
        if position not in self._schedule.active or (
            fixtures and not fixtures.is_running(position)
        ):
            return
        if not may_run_again:
            self.settle(position, True, result)
            return
        self._again.add(position)
        if not (fixtures and fixtures.withdraw(position)):
            self.release(position)

    def fixture_changed(self, instance: "Instance") -> None:
        assert self._fixtures is not None
        if instance.is_gone:
            name, test = instance.fixture.name, self._fixtures.living[instance]
            self._events.append(FixtureEnded(name, test, instance.start_seconds, instance.result))
            self._trace(f"fixture {name} has stopped")
        self._fixtures.reconsider(instance)

    def wake(self, obstacle: Hashable, most: int | None = None) -> None:
        self._schedule.wake(obstacle, most)

    # What the fixtures' manager asks for

    def start_fixture(
        self, fixture: "Fixture", needs: Sequence["Instance"], near: int
    ) -> "Instance":
        self._trace(f"fixture {fixture.name} starts, from {fixture.path}")
        return self._crew.start_fixture(fixture, needs, near)

    def begin_test(self, position: int, exports: dict[str, str]) -> None:
        self._crew.enqueue([position], exports)

    def record(self, position: int, final: bool, result: Result) -> None:
        if final and result.gold_changes:
            from tonga.run.gold_update import with_gold_updated

            result = with_gold_updated(result)
        entry, status = self._plan.entries[position], result.verdict.status
        rendered = self._render(entry, result, final)
        self._events.append(Finished(position, final, status, result.seconds, *rendered))
        if final and status in BAD and self._plan.stops_at_failure_of(entry):
            self._crew.halt()

    def release(self, position: int) -> None:
        """A test no longer holds its place and its locks."""
        self._crew.vacate(position)
        self._schedule.finish(position, again=position in self._again)
        self._again.discard(position)

    def _trace(self, text: str) -> None:
        if self._plan.policy.trace:
            self._events.append(Traced(time.time(), "dispatcher", text))
