"""An agent's part in one run: this machine's crew, with the harness's dispatcher as its chief."""

import os
from collections import deque
from collections.abc import Hashable
from time import monotonic
from typing import Any

from tonga.cluster import talk
from tonga.cluster.evidence import pieces_of
from tonga.events import Event
from tonga.model import Result
from tonga.run.fixtures.instance import Instance
from tonga.run.interrupts import Interrupts
from tonga.run.local import LocalCrew
from tonga.run.messages import Inbox
from tonga.run.services import Services
from tonga.sh.environment import write_all
from tonga.suite.fixtures import Fixture
from tonga.suite.plan import Plan
from tonga.trees import remove_tree

_RUNNING_SECONDS = 0.5


class HarnessLost(Exception):
    pass


class Line:
    """The node's standard input and output, which its relay connects to the harness."""

    def __init__(self) -> None:
        # Moved aside, so that nothing that a fork prints can get among the messages.
        self.input, self._output = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.heard: deque[talk.Message] = deque()
        self.heard_at = monotonic()
        self._inbox = Inbox()
        self._unsent: list[talk.Message] = []

    def say(self, *message: Any) -> None:
        self._unsent.append(message)

    def flush(self) -> None:
        messages, self._unsent = self._unsent, []
        try:
            if messages:
                write_all(self._output, talk.packed(messages))
        except BrokenPipeError:
            raise HarnessLost from None

    def receive(self) -> None:
        data = os.read(self.input, 2**20)
        if not data:
            raise HarnessLost
        self.heard += talk.unpacked(self._inbox, data)
        self.heard_at = monotonic()

    def ask(self, *message: Any) -> Any:
        """Before the run begins: say something, and wait for the answer."""
        self.say(*message)
        self.flush()
        while True:
            while not self.heard:
                self.receive()
            name, *facts = self.heard.popleft()
            if name == "answer":
                return facts[0]


class Node:
    def __init__(self, plan: Plan, crew: LocalCrew, line: Line, roots: dict[str, str]) -> None:
        """`roots` gives this machine's root for each of the harness's."""
        self._plan = plan
        self._crew = crew
        self._line = line
        self._roots = roots
        self._fixtures = {
            (f.root, f.name): f for closure in plan.fixtures.values() for f in closure
        }
        self._instances: dict[int, Instance] = {}
        self._unfinished: set[int] = set()
        self._is_dismissed = False
        self._slots, self._state_at = crew.slots, 0.0

    def serve(self, interrupts: Interrupts, services: Services) -> None:
        """Until it is dismissed. Raises HarnessLost."""
        crew, line = self._crew, self._line
        self._services = services
        crew.begin(self)
        crew.poller.add(line.input, line.receive)
        line.heard_at = monotonic()
        while not self._is_dismissed:
            self._report_state()
            line.flush()
            crew.wait()
            if interrupts.received or monotonic() > line.heard_at + talk.SILENCE_SECONDS:
                raise HarnessLost
            while line.heard:
                name, *facts = line.heard.popleft()
                getattr(self, f"_on_{name}")(*facts)

    def _report_state(self) -> None:
        """Also shows the harness that this node is alive."""
        if self._crew.slots != self._slots or monotonic() > self._state_at + _RUNNING_SECONDS:
            self._slots, self._state_at = self._crew.slots, monotonic()
            self._line.say("state", self._crew.slots, self._crew.running())

    # The harness's orders

    def _on_ping(self) -> None:
        pass

    def _on_enqueue(self, positions: list[int], exports: dict[str, str] | None) -> None:
        self._unfinished.update(positions)
        for position in positions:
            self._crew.place(position)
        self._crew.enqueue(positions, exports)

    def _on_halt(self) -> None:
        self._crew.halt()

    def _on_stop(self) -> None:
        self._crew.stop()

    def _on_pause(self) -> None:
        """The harness is stopped by Ctrl-Z, so it will be silent for any length of time."""
        line = self._line
        with self._services.paused():
            while ("go_on",) not in line.heard:
                line.receive()

    def _on_go_on(self) -> None:
        pass

    def _on_dismiss(self) -> None:
        self._is_dismissed = True

    def _on_start_fixture(
        self, number: int, theirs: Fixture, needs: list[int], given: dict[str, str]
    ) -> None:
        fixture = self._fixtures[self._roots[theirs.root], theirs.name]
        elsewhere = Instance(fixture, [])
        elsewhere.exports = given
        here = [self._instances[need] for need in needs if need in self._instances]
        self._instances[number] = self._crew.start_fixture(fixture, [*here, elsewhere], -1)

    def _on_ask_fixture(self, number: int, patiently: bool) -> None:
        if number in self._instances:
            self._instances[number].ask(patiently)

    def _on_stop_fixture(self, number: int) -> None:
        if number in self._instances:
            self._instances[number].stop()

    # What the crew reports

    def note(self, event: Event) -> None:
        self._line.say("note", event)

    def settle(self, position: int, final: bool, result: Result) -> None:
        self._send_evidence(result)
        self._line.say("settle", position, final, result)
        if final:
            self._unfinished.remove(position)
            self._crew.vacate(position)

    def lose(self, position: int, result: Result, may_run_again: bool) -> None:
        if position in self._unfinished:
            self.settle(position, True, result)

    def fixture_changed(self, instance: Instance) -> None:
        number = next(number for number, each in self._instances.items() if each is instance)
        ending = None
        if instance.is_gone:
            del self._instances[number]
            self._send_evidence(instance.result)
            ending = instance.result, instance.start_seconds
        state = instance.exports, instance.own_fault, instance.answered, ending
        self._line.say("fixture", number, *state)

    def wake(self, obstacle: Hashable, most: int | None = None) -> None:
        """Nothing waits here: the harness has the schedule."""

    def _send_evidence(self, result: Result) -> None:
        for piece in pieces_of(result, self._plan.folder):
            self._line.say("evidence", *piece)
            self._line.flush()
            # Sending can take long, during which the harness's pings wait unread.
            self._line.heard_at = monotonic()
        for name in filter(None, (result.stdout.log, result.stderr.log)):
            remove_tree(f"{self._plan.folder}/{name}")
