"""The crew of a distributed run: places tests and fixtures, and makes up for lost agents."""

import os
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tonga.cluster import evidence
from tonga.cluster.links import Mailbox
from tonga.cluster.roster import Roster
from tonga.cluster.shipping import Cargo
from tonga.cluster.site import RemoteInstance, Site
from tonga.cluster.talk import Briefing
from tonga.events import AgentJoined, AgentState, Event, Fault, Notice, Traced
from tonga.model import ERROR, Result, UserError, Verdict
from tonga.run.clock import now
from tonga.run.crew import Chief
from tonga.run.fixtures.instance import Instance
from tonga.run.interrupts import Interrupts
from tonga.run.keeper import TEARDOWN_SECONDS
from tonga.run.polling import Poller
from tonga.suite.fixtures import Fixture
from tonga.suite.plan import Plan
from tonga.suite.settings import literal_values

_SENDING_SECONDS = 0.3
_MOST_LOSSES = 3
"""A test or fixture that was on so many agents when they were lost may be what kills them."""


class Agents:
    _chief: Chief

    def __init__(
        self,
        plan: Plan,
        mailbox: Mailbox,
        briefing: Briefing,
        cargo: Cargo,
        interrupts: Interrupts,
        patience: float,
    ) -> None:
        """`patience` is how many seconds the run waits while it lacks agents."""
        self.halted = False
        self.early_events: list[Event] = []
        """What happened before the run began."""
        self._plan = plan
        self._interrupts = interrupts
        self._patience = patience
        self._roster = Roster(mailbox, briefing, cargo, self)
        self._poller = Poller()
        self._poller.add(mailbox.wakeup, self._roster.read_mail)
        self._poller.add(interrupts.wakeup, self._wake_up)
        self._pins = {
            position: name
            for position, entry in enumerate(plan.entries)
            if "ON=" in entry.assignments and (name := literal_values(entry.assignments).get("ON"))
        }
        self._places: dict[int, Site] = {}
        self._losses: Counter[int | Fixture] = Counter()
        self._joined: set[str] = set()
        self._stillborn: list[Instance] = []
        self._has_begun = self._is_stopped = self._is_closing = False
        self._queueing = False
        self._manned_at = now()

    @property
    def names(self) -> list[str]:
        return list(self._roster.ready)

    def check_pins(self) -> None:
        """Raise UserError if an ON names an agent that isn't here."""
        places = {name: self._plan.entries[p].place for p, name in self._pins.items()}
        places |= {
            f.on: f.path for closure in self._plan.fixtures.values() for f in closure if f.on
        }
        problems = [
            f"{place}: ON={name} names no agent; those here are {', '.join(self.names)}."
            f" Start one with --name {name}, and count it in --agents"
            for name, place in places.items()
            if name not in self._roster.ready
        ]
        if problems:
            raise UserError(*problems)

    @contextmanager
    def paused(self) -> Iterator[None]:
        sites = list(self._roster.ready.values())
        for site in sites:
            site.say_at_once("pause")
        # Dask's thread must send that before it is stopped with the rest of this process.
        time.sleep(_SENDING_SECONDS)
        try:
            yield
        finally:
            for site in sites:
                site.say_at_once("go_on")

    def _wake_up(self) -> None:
        os.read(self._interrupts.wakeup, 256)

    def _note(self, event: Event) -> None:
        (self._chief.note if self._has_begun else self.early_events.append)(event)

    # What the roster reports

    def joined(self, site: Site, environment: str) -> None:
        self._joined.add(site.name)
        self._note(AgentJoined(environment))
        self._note(Notice(f"agent {site.name} has joined, to run {site.slots} at once"))
        if self.halted:
            site.say("dismiss" if self._is_closing else "stop")

    def heard(self, site: Site, name: str, facts: list[Any]) -> None:
        if name == "settle":
            site.learn(facts[2].seconds)
            self._chief.settle(*facts)
        elif name == "state":
            site.slots, site.running = facts
        elif name == "evidence":
            evidence.store(self._plan.folder, *facts)
        elif name == "fixture":
            instance = site.instances[facts[0]]
            instance.update(*facts[1:])
            self._chief.fixture_changed(instance)
        elif isinstance(facts[0], Traced):
            self._note(facts[0]._replace(actor=f"{site.name}, {facts[0].actor}"))
        else:
            self._note(Fault(f"agent {site.name}: {facts[0].text}"))

    def left(self, site: Site, cause: str, is_broken: bool) -> None:
        if self._is_closing:
            return
        if is_broken and not self._has_begun:
            raise UserError(f"agent {site.name}: {cause}")
        self._note(
            Notice(f"agent {site.name} {'was lost' if site.is_ready else 'is refused'}: {cause}")
        )
        for instance in reversed(site.instances.values()):
            self._losses[instance.fixture] += 1
            is_blameless = self._losses[instance.fixture] < _MOST_LOSSES
            instance.vanish(f"died: its agent {site.name} was lost", is_blameless)
            self._chief.fixture_changed(instance)
        self._losses.update(site.placed)
        for position in sorted(site.placed, reverse=True):
            message = f"{_MOST_LOSSES} agents were lost while it ran; the last was {site.name}"
            may_run_again = self._losses[position] < _MOST_LOSSES
            self._chief.lose(position, Result(Verdict(ERROR, "agent", message)), may_run_again)
        if self._has_begun:
            self._chief.wake(site.name)

    # What the dispatcher asks for

    @property
    def slots(self) -> int:
        return sum(site.slots for site in self._roster.ready.values())

    def begin(self, chief: Chief) -> None:
        self._chief, self._has_begun = chief, True
        while self.early_events:
            chief.note(self.early_events.pop(0))

    def wait(self) -> None:
        self._roster.flush()
        if len(self._interrupts.received) > 1:
            self._roster.drop_all("the run was stopped twice")
        self._roster.drop_silent()
        if not self._stillborn:
            self._poller.turn()
        while self._stillborn:
            self._chief.fixture_changed(self._stillborn.pop())
        if self._roster.ready:
            self._manned_at = now()
        elif self._has_begun and not self.halted and now() > self._manned_at + self._patience:
            self._note(Fault(f"every agent was lost, and none has joined in {self._patience:g} s"))
        if self._pins and self._has_begun:
            for site in self._roster.ready.values():
                self._chief.wake(site.name, max(0, site.room(self._queueing)))

    def room(self, active: int, queueing: bool) -> int:
        """One at a time, since where a test goes decides whether the next has a place."""
        self._queueing = queueing
        return any(site.room(queueing) > 0 for site in self._roster.ready.values())

    def obstacle(self, position: int) -> Hashable:
        site = self._roster.ready.get(self._pins.get(position, ""))
        return site.name if site and site.room(self._queueing) <= 0 else None

    def place(self, position: int) -> Result | None:
        ready = self._roster.ready
        if position in self._pins:
            site = ready.get(self._pins[position])
        else:
            site = max(ready.values(), key=lambda site: site.room(self._queueing))
        if site is None:
            return Result(Verdict(ERROR, "agent", f"its agent {self._pins[position]} was lost"))
        site.placed.add(position)
        self._places[position] = site
        return None

    def enqueue(self, positions: Sequence[int], exports: dict[str, str] | None = None) -> None:
        for position in positions:
            self._places[position].enqueue(position, exports)

    def vacate(self, position: int) -> None:
        if site := self._places.pop(position, None):
            site.placed.remove(position)

    def start_fixture(self, fixture: Fixture, needs: Sequence[Instance], near: int) -> Instance:
        ready = self._roster.ready
        site = ready.get(fixture.on) if fixture.on else self._places.get(near)
        if site is None and not fixture.on and ready:
            site = min(ready.values(), key=lambda site: len(site.instances))
        if site:
            return RemoteInstance(site, fixture, needs)
        instance = Instance(fixture, needs)
        instance.vanish(f"did not start: its agent {fixture.on} was lost")
        self._stillborn.append(instance)
        return instance

    def running(self) -> list[int]:
        return [position for site in self._roster.ready.values() for position in site.running]

    def agents(self) -> list[AgentState]:
        sites = {name: self._roster.ready.get(name) for name in sorted(self._joined)}
        return [
            AgentState(name, site.slots, site.running) if site else AgentState(name, None, [])
            for name, site in sites.items()
        ]

    def halt(self) -> None:
        if not self.halted:
            self.halted = True
            self._roster.tell_all("halt")

    def stop(self) -> None:
        if not self._is_stopped:
            self.halted = self._is_stopped = True
            self._roster.tell_all("stop")

    def close(self) -> None:
        """Wait for the agents to run their EXIT traps, unless the user is in a hurry."""
        self.halted = self._is_closing = True
        self._roster.welcomes = False
        self._roster.tell_all("dismiss")
        deadline = now() + TEARDOWN_SECONDS
        while self._roster.ready and now() < deadline and len(self._interrupts.received) < 2:
            self._roster.flush()
            self._poller.turn()
