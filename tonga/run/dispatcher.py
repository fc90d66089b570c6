"""The one loop that owns a run's state and orders its events."""

import os
import select
import signal
import time
from typing import Protocol

from tonga.events import Event, Fault, Finished, Traced
from tonga.model import ERROR, Result, Verdict
from tonga.run.explain import signal_name
from tonga.run.interrupts import Interrupts
from tonga.run.pool import Member, Pool
from tonga.run.schedule import Schedule
from tonga.run.services import Services
from tonga.run.system import adopt_orphans
from tonga.run.worker import FAULT, FINISHED, TRACED, Render
from tonga.suite.plan import Plan

_EVENTS = {FINISHED: Finished, TRACED: Traced, FAULT: Fault}
_QUEUED_PER_WORKER = 64
_MOST_QUEUED = 1000
"""Their tickets fit in the one write that a pipe keeps whole."""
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
        self._pool = Pool(plan, services.compile_server, render, [lock])
        self._poll = select.poll()
        self._poll.register(interrupts.wakeup, select.POLLIN)
        self._events: list[Event] = []
        self._idle_deaths = 0
        self._schedule = Schedule([], [])
        self._services = services
        adopt_orphans()
        for _ in range(min(plan.policy.jobs, len(plan.entries))):
            self._add_worker()

    def run(self, schedule: Schedule, listener: Listener) -> None:
        """Return when every worker has gone. Tests without a result by then were not run."""
        self._schedule = schedule
        while self._pool.members:
            self._feed()
            received = self._receive()
            if self._events:
                events, self._events = self._events, []
                listener.hear(events)
            running = [member.position for member in self._pool.members.values()]
            listener.tick([position for position in running if position in schedule.active])
            # Waking for each result would take time from the workers, which have plenty queued.
            if 0 < received < _CHUNK // 2 and len(schedule.active) > 16 * len(running):
                time.sleep(_NAP)

    def _feed(self) -> None:
        pool, schedule = self._pool, self._schedule
        if self._interrupts.received:
            pool.stop()
        elif not pool.halted:
            # A queued test holds its locks, so with locks none waits in the queue.
            depth = len(pool.members) * (1 if schedule.has_locks else _QUEUED_PER_WORKER)
            pool.enqueue(schedule.take(min(depth, _MOST_QUEUED) - len(schedule.active)))
        if pool.halted or not schedule.active:
            pool.halt()

    def _receive(self) -> int:
        """Wait for news. Returns the size of the largest batch that a worker had sent."""
        largest = 0
        for fd, _ in self._poll.poll(_TICK_MILLISECONDS):
            data = os.read(fd, _CHUNK)
            if fd == self._interrupts.wakeup:
                self._continue_stopped_workers()
            elif data:
                largest = max(largest, len(data))
                for kind, *facts in self._pool.members[fd].inbox.receive(data):
                    self._note(_EVENTS[kind](*facts))
            else:
                self._bury(self._pool.members[fd])
        return largest

    def _note(self, event: Event) -> None:
        self._events.append(event)
        if isinstance(event, Finished) and event.final:
            self._schedule.finish(event.position)
        elif isinstance(event, Fault):
            self._pool.stop()

    def _continue_stopped_workers(self) -> None:
        for member in self._pool.members.values():
            os.kill(member.pid, signal.SIGCONT)

    def _add_worker(self) -> None:
        member = self._pool.add_worker()
        self._poll.register(member.events, select.POLLIN)
        self._trace(f"worker {member.pid} starts")

    def _bury(self, member: Member) -> None:
        self._poll.unregister(member.events)
        self._pool.remove(member)
        code = os.waitstatus_to_exitcode(os.waitpid(member.pid, 0)[1])
        ending = f"was killed by {signal_name(-code)}" if code < 0 else f"ended with status {code}"
        self._trace(f"worker {member.pid} {ending}")
        if code:
            self._sweep()
        if self._interrupts.received or (self._pool.halted and not code):
            return
        if member.position in self._schedule.active:
            self._blame(member.position, ending)
        elif member.position < 0:
            self._idle_deaths += 1
        if self._idle_deaths > _MOST_IDLE_DEATHS:
            self._note(Fault(f"workers keep dying before their first test: the last {ending}"))
        if not self._pool.halted:
            self._add_worker()

    def _blame(self, position: int, ending: str) -> None:
        entry = self._plan.entries[position]
        message = f"its worker, the test's parent process, {ending}"
        rendered = self._render(entry, Result(Verdict(ERROR, "worker", message)), True)
        self._note(Finished(position, True, ERROR, False, 0.0, *rendered))
        if self._plan.policy.fail_fast and entry.name not in self._plan.quarantined:
            self._pool.halt()

    def _sweep(self) -> None:
        """End what a dead worker left: every descendant that has no other owner."""
        from tonga.run.processes import kill_descendants, reap_children

        spare = [*self._services.spared(), *(m.pid for m in self._pool.members.values())]
        kill_descendants(spare)
        reap_children(spare)

    def close(self) -> None:
        """Stop whatever still runs, as after an error in the listener."""
        self._pool.stop()
        for member in list(self._pool.members.values()):
            self._pool.remove(member)
            os.kill(member.pid, signal.SIGCONT)
            if os.waitpid(member.pid, 0)[1]:
                self._sweep()

    def _trace(self, text: str) -> None:
        if self._plan.policy.trace:
            self._events.append(Traced(time.time(), "dispatcher", text))
