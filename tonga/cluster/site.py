"""One agent, as the dispatcher sees it."""

from collections.abc import Sequence
from typing import Any

from tonga.cluster import talk
from tonga.cluster.links import Link
from tonga.model import Result, Verdict
from tonga.run.fixtures.instance import Instance, exports_of
from tonga.run.local import MOST_QUEUED
from tonga.run.messages import Inbox
from tonga.suite.fixtures import Fixture

_MOST_QUEUED_PER_WORKER = 400
_QUEUED_SECONDS = 0.3
"""Enough work to hide a round trip, and too little to leave one agent with the run's tail."""


class Site:
    def __init__(self, link: Link) -> None:
        self.name = link.name
        self.inbox = Inbox()
        self.is_ready = False
        self.slots = 0
        self.running: list[int] = []
        self.placed: set[int] = set()
        self.instances: dict[int, RemoteInstance] = {}
        self._link = link
        self._unsent: list[talk.Message] = []
        self._usual_seconds = _QUEUED_SECONDS * 2

    def room(self, queueing: bool) -> int:
        extra = int(_QUEUED_SECONDS / self._usual_seconds) if queueing else 0
        depth = self.slots * min(1 + extra, _MOST_QUEUED_PER_WORKER)
        return min(depth, MOST_QUEUED) - len(self.placed)

    def learn(self, seconds: float) -> None:
        """Follow how long its tests take."""
        self._usual_seconds = max((self._usual_seconds + seconds) / 2, 1e-4)

    def say(self, *message: Any) -> None:
        self._unsent.append(message)

    def enqueue(self, position: int, exports: dict[str, str] | None) -> None:
        if not exports and self._unsent and self._unsent[-1][::2] == ("enqueue", None):
            self._unsent[-1][1].append(position)
        else:
            self.say("enqueue", [position], exports or None)

    def say_at_once(self, order: str) -> None:
        """Safe in a signal handler, which may have interrupted any other method."""
        self._link.send(talk.packed([(order,)]))

    def flush(self) -> None:
        if self._unsent:
            self._link.send(talk.packed(self._unsent))
            self._unsent = []


class RemoteInstance(Instance):
    def __init__(self, site: Site, fixture: Fixture, needs: Sequence[Instance]) -> None:
        super().__init__(fixture, needs)
        self._site = site
        site.instances[id(self)] = self
        site.say("start_fixture", id(self), fixture, list(map(id, needs)), exports_of(needs))

    def update(
        self,
        exports: dict[str, str] | None,
        fault: tuple[Verdict, str] | None,
        answered: int,
        ending: tuple[Result, float] | None,
    ) -> None:
        self.exports, self.own_fault, self.answered = exports, fault, answered
        if ending:
            self.result, self.start_seconds = ending
            self.is_stopping = self.is_gone = True
            del self._site.instances[id(self)]

    def _send_question(self, patiently: bool) -> None:
        self._site.say("ask_fixture", id(self), patiently)

    def _send_stop(self) -> None:
        self._site.say("stop_fixture", id(self))
