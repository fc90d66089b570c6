"""The one loop that owns a run's state and orders its events."""

import os
import select
import signal
import time
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Protocol

from tonga.events import Event, Fault, Finished, FixtureEnded, Traced
from tonga.model import BAD, ERROR, Result, Verdict
from tonga.run.explain import ending
from tonga.run.interrupts import Interrupts
from tonga.run.pool import Member, Pool
from tonga.run.schedule import Schedule
from tonga.run.services import Services
from tonga.run.system import adopt_orphans
from tonga.run.worker import FAULT, FINISHED, TRACED, UNCONFIRMED, Render
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.run.fixtures.instance import Instance
    from tonga.run.fixtures.manager import Fixtures

_EVENTS = {FINISHED: Finished, TRACED: Traced, FAULT: Fault}
_QUEUED_PER_WORKER = 64
_MOST_QUEUED = 2000
"""Their tickets fit in a pipe."""
_NAP = 0.005
_TICK_MILLISECONDS = 100
_CHUNK = 2**16
_MOST_IDLE_DEATHS = 10


class Listener(Protocol):
    def hear(self, events: list[Event]) -> None: ...

    def tick(self, running: list[int]) -> None:
        """Called several times a second, with the positions of the running tests."""


class Dispatcher:
    def __init__(
        self, plan: Plan, render: Render, services: Services, interrupts: Interrupts, lock: int
    ) -> None:
        """Forks the workers at once, while this process is still light."""
        self._plan = plan
        self._render = render
        self._interrupts = interrupts
        self._services = services
        self._pool = Pool(plan, services.compile_server, render, [lock])
        self._poll = select.poll()
        self._poll.register(interrupts.wakeup, select.POLLIN)
        self._events: list[Event] = []
        self._idle_deaths = 0
        self._schedule = Schedule([], [])
        self._fixtures: Fixtures | None = None
        adopt_orphans()
        for _ in range(min(plan.policy.jobs, len(plan.entries))):
            self._add_worker()
        if plan.fixtures:
            from tonga.run.fixtures import manager

            self._fixtures = manager.Fixtures(plan, self, lock)

    def run(self, order: list[int], listener: Listener) -> None:
        """Return when nothing runs any more. Tests without a result by then were not run."""
        obstacle = self._fixtures.obstacle if self._fixtures else None
        self._schedule = schedule = Schedule(self._plan.entries, order, obstacle)
        received = 0
        while True:
            self._feed()
            if self._events:
                events, self._events = self._events, []
                listener.hear(events)
            if not (self._pool.members or self._keepers()):
                return
            running = [member.position for member in self._pool.members.values()]
            listener.tick([position for position in running if position in schedule.active])
            # Waking for each result would take time from the workers, which have plenty queued.
            if 0 < received < _CHUNK // 2 and len(schedule.active) > 16 * len(running) > 0:
                time.sleep(_NAP)
            received = self._receive()

    def _feed(self) -> None:
        pool, schedule = self._pool, self._schedule
        if self._interrupts.received:
            pool.stop()
        # Each round may conclude tests whose fixture is broken, and so make room for more.
        while self._hand_out() | self._advance_fixtures():
            pass
        if pool.halted or schedule.is_over:
            pool.halt()

    def _hand_out(self) -> bool:
        """Fill the queue, and say whether the fixtures' manager got a test."""
        pool, schedule, fixtures = self._pool, self._schedule, self._fixtures
        if pool.halted:
            return False
        # A queued test holds its locks and fixtures, so with those none waits in the queue.
        depth = len(pool.members) * (1 if schedule.has_locks or fixtures else _QUEUED_PER_WORKER)
        taken = schedule.take(min(depth, _MOST_QUEUED) - len(schedule.active))
        plain = [position for position in taken if not (fixtures and fixtures.admit(position))]
        pool.enqueue(plain)
        return len(plain) < len(taken)

    def _advance_fixtures(self) -> bool:
        """Whether that changed what may be handed out."""
        if not self._fixtures:
            return False
        pool, before = self._pool, self._schedule.changes
        is_hungry = len(self._schedule.active) < len(pool.members)
        self._fixtures.advance(is_hungry, pool.halted, bool(pool.members))
        return self._schedule.changes != before

    def _receive(self) -> int:
        """Wait for news. Returns the size of the largest batch that a worker had sent."""
        largest = 0
        for fd, _ in self._poll.poll(_TICK_MILLISECONDS):
            if fd == self._interrupts.wakeup:
                os.read(fd, _CHUNK)
                self._continue_stopped_workers()
            elif self._fixtures and fd in self._fixtures.living:
                self._fixtures.receive(fd)
            elif data := os.read(fd, _CHUNK):
                largest = max(largest, len(data))
                for kind, *facts in self._pool.members[fd].inbox.receive(data):
                    self._hear(kind, facts)
            else:
                self._bury(self._pool.members[fd])
        return largest

    def _hear(self, kind: int, facts: list[Any]) -> None:
        if kind == UNCONFIRMED:
            import pickle

            self._settle(facts[0], pickle.loads(facts[1]))
            return
        event = _EVENTS[kind](*facts)
        self._events.append(event)
        if isinstance(event, Finished) and event.final:
            self.release(event.position)
        elif isinstance(event, Fault):
            self._pool.stop()

    def _settle(self, position: int, result: Result) -> None:
        if self._fixtures and self._fixtures.wanted(position):
            self._fixtures.confirm(position, result)
        else:
            self.conclude(position, result)
            self.release(position)

    # What the fixtures' manager asks for

    def begin(self, position: int, exports: dict[str, str]) -> None:
        self._pool.enqueue([position], exports)

    def conclude(self, position: int, result: Result) -> None:
        entry, status = self._plan.entries[position], result.verdict.status
        rendered = self._render(entry, result, True)
        self._events.append(Finished(position, True, status, result.seconds, *rendered))
        if status in BAD and self._plan.stops_at_failure_of(entry):
            self._pool.halt()

    def release(self, position: int) -> None:
        self._schedule.finish(position)

    def wake(self, obstacle: Hashable) -> None:
        self._schedule.wake(obstacle)

    def started(self, instance: "Instance") -> None:
        self._poll.register(instance.events, select.POLLIN)
        self._trace(f"fixture {instance.fixture.name} starts, from {instance.fixture.path}")

    def ended(self, instance: "Instance", test: str) -> None:
        self._poll.unregister(instance.events)
        name = instance.fixture.name
        self._events.append(FixtureEnded(name, test, instance.start_seconds, instance.result))
        self._trace(f"fixture {name} has stopped")
        if instance.was_killed:
            self._sweep()

    # Workers

    def _continue_stopped_workers(self) -> None:
        for member in self._pool.members.values():
            os.kill(member.pid, signal.SIGCONT)

    def _add_worker(self) -> None:
        member = self._pool.add_worker()
        self._poll.register(member.events, select.POLLIN)
        self._trace(f"worker {member.pid} starts")

    def _bury(self, member: Member) -> None:
        self._poll.unregister(member.events)
        code = self._pool.remove(member)
        self._trace(f"worker {member.pid} {ending(code)}")
        if code:
            self._sweep()
        if self._interrupts.received or (self._pool.halted and not code):
            return
        position = member.position
        if position in self._schedule.active and (
            not self._fixtures or self._fixtures.is_running(position)
        ):
            message = f"its worker, the test's parent process, {ending(code)}"
            self._settle(position, Result(Verdict(ERROR, "worker", message)))
        self._idle_deaths += position < 0
        if self._idle_deaths > _MOST_IDLE_DEATHS:
            self._hear(
                FAULT, [f"workers keep dying before their first test: the last {ending(code)}"]
            )
        if not self._pool.halted:
            self._add_worker()

    def _keepers(self) -> list["Instance"]:
        return (
            [instance for instance, _ in self._fixtures.living.values()] if self._fixtures else []
        )

    def _sweep(self) -> None:
        """End what a dead worker or keeper left: every descendant that has no other owner."""
        from tonga.run.processes import kill_descendants, reap_children

        spare = self._services.spared() + [member.pid for member in self._pool.members.values()]
        spare += [instance.pid for instance in self._keepers()]
        kill_descendants(spare)
        reap_children(spare)

    def close(self) -> None:
        """Stop whatever still runs, as after an error in the listener."""
        self._pool.stop()
        codes = [self._pool.remove(member) for member in list(self._pool.members.values())]
        for instance in reversed(self._keepers()):
            instance.finish()
            codes.append(instance.was_killed)
        if any(codes):
            self._sweep()

    def _trace(self, text: str) -> None:
        if self._plan.policy.trace:
            self._events.append(Traced(time.time(), "dispatcher", text))
