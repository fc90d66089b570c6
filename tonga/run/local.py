"""This machine's workers and fixtures: starts them, replaces them, and sweeps after them."""

import os
import signal
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tonga.events import AgentState, Fault, Finished, Traced
from tonga.model import ERROR, Result, Verdict
from tonga.run.crew import Chief
from tonga.run.explain import ending
from tonga.run.interrupts import Interrupts
from tonga.run.polling import Poller
from tonga.run.pool import Member, Pool
from tonga.run.services import Services
from tonga.run.system import adopt_orphans
from tonga.run.worker import FAULT, FINISHED, TRACED, UNRENDERED, Render
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.run.fixtures.instance import Instance, LocalInstance
    from tonga.suite.fixtures import Fixture

_QUEUED_PER_WORKER = 256
MOST_QUEUED = 2000
"""Their tickets fit in a pipe."""

_EVENTS = {FINISHED: Finished, TRACED: Traced, FAULT: Fault}
_NAP_PER_QUEUED_TEST = 0.0001
"""Well under the time of the quickest test, so that no queue runs dry during a nap."""
_CHUNK = 2**16
_MOST_IDLE_DEATHS = 10


class LocalCrew:
    _chief: Chief

    def __init__(
        self,
        plan: Plan,
        render: Render | None,
        services: Services,
        interrupts: Interrupts,
        lock: int,
    ) -> None:
        """Forks the workers at once, while this process is still light."""
        self.poller = Poller()
        self.poller.add(interrupts.wakeup, self._wake_up)
        self._plan = plan
        self._services = services
        self._interrupts = interrupts
        self._held = [lock, services.presence]
        self._pool = Pool(plan, services.compile_server, render, self._held)
        self._instances: list[LocalInstance] = []
        self._idle_deaths = self._backlog = self._largest_batch = 0
        adopt_orphans()
        for _ in range(min(plan.policy.jobs, len(plan.entries))):
            self._add_worker()

    @property
    def slots(self) -> int:
        return len(self._pool.members)

    @property
    def halted(self) -> bool:
        return self._pool.halted

    def begin(self, chief: Chief) -> None:
        self._chief = chief

    def wait(self) -> None:
        # Waking for each result would take time from the workers, which have plenty queued.
        if 0 < self._largest_batch < _CHUNK // 2 and self._backlog > 16 * self.slots > 0:
            time.sleep(_NAP_PER_QUEUED_TEST * self._backlog / self.slots)
        self._largest_batch = 0
        self.poller.turn()

    def room(self, active: int, queueing: bool) -> int:
        return min(self.slots * (_QUEUED_PER_WORKER if queueing else 1), MOST_QUEUED) - active

    def obstacle(self, position: int) -> None:
        return None

    def place(self, position: int) -> None:
        self._backlog += 1

    def enqueue(self, positions: Sequence[int], exports: dict[str, str] | None = None) -> None:
        self._pool.enqueue(positions, exports)

    def vacate(self, position: int) -> None:
        self._backlog -= 1

    def running(self) -> list[int]:
        return [member.position for member in self._pool.members.values()]

    def agents(self) -> list[AgentState]:
        return []

    def halt(self) -> None:
        self._pool.halt()

    def stop(self) -> None:
        self._pool.stop()

    def close(self) -> None:
        self._pool.stop()
        codes = [self._pool.remove(member) for member in list(self._pool.members.values())]
        while self._instances:
            self._instances[-1].finish()
            codes.append(self._instances.pop().was_killed)
        if any(codes):
            self._sweep()

    def start_fixture(
        self, fixture: "Fixture", needs: Sequence["Instance"], near: int
    ) -> "Instance":
        from tonga.run.fixtures.instance import LocalInstance

        instance = LocalInstance(self._plan, fixture, needs, self._held)
        self._instances.append(instance)
        self.poller.add(instance.events, lambda: self._hear_fixture(instance))
        return instance

    def _hear_fixture(self, instance: "LocalInstance") -> None:
        instance.receive()
        if instance.is_gone:
            self.poller.remove(instance.events)
            self._instances.remove(instance)
        if instance.was_killed:
            self._sweep()
        self._chief.fixture_changed(instance)

    def _wake_up(self) -> None:
        """A signal has come. It may be SIGCHLD, for a worker that a test has stopped."""
        os.read(self._interrupts.wakeup, _CHUNK)
        for member in self._pool.members.values():
            os.kill(member.pid, signal.SIGCONT)

    def _add_worker(self) -> None:
        member = self._pool.add_worker()
        self.poller.add(member.events, lambda: self._hear_worker(member))

    def _hear_worker(self, member: Member) -> None:
        data = os.read(member.events, _CHUNK)
        self._largest_batch = max(self._largest_batch, len(data))
        for kind, *facts in member.inbox.receive(data):
            self._pass_on(kind, facts)
        if not data:
            self._bury(member)

    def _pass_on(self, kind: int, facts: list[Any]) -> None:
        if kind == UNRENDERED:
            import pickle

            self._chief.settle(facts[0], facts[1], pickle.loads(facts[2]))
        else:
            self._chief.note(_EVENTS[kind](*facts))

    def _bury(self, member: Member) -> None:
        self.poller.remove(member.events)
        code = self._pool.remove(member)
        if self._plan.policy.trace:
            self._chief.note(Traced(time.time(), f"worker {member.pid}", ending(code)))
        if code:
            self._sweep()
        if self._interrupts.received or (self.halted and not code):
            return
        message = f"its worker, the test's parent process, {ending(code)}"
        result = Result(Verdict(ERROR, "worker", message), host=self._plan.machine.name)
        self._chief.lose(member.position, result, False)
        self._idle_deaths += member.position < 0
        if self._idle_deaths > _MOST_IDLE_DEATHS:
            self._chief.note(Fault(f"workers keep dying before any test: the last {ending(code)}"))
        if not self.halted:
            self._add_worker()

    def _sweep(self) -> None:
        """End what a dead worker or keeper left: every descendant that has no other owner."""
        from tonga.run.processes import kill_descendants, reap_children

        spare = self._services.spared() + [member.pid for member in self._pool.members.values()]
        spare += [instance.pid for instance in self._instances]
        kill_descendants(spare)
        reap_children(spare)
