"""Keeps track of the agents: briefs those that join, and passes on what they say."""

from typing import Any, Protocol

from tonga.cluster import talk
from tonga.cluster.links import Ended, Link, Mailbox
from tonga.cluster.shipping import Cargo
from tonga.cluster.site import Site
from tonga.run.clock import now


class Follower(Protocol):
    def joined(self, site: Site, environment: str) -> None: ...
    def heard(self, site: Site, name: str, facts: list[Any]) -> None: ...
    def left(self, site: Site, cause: str, is_broken: bool) -> None: ...


class Roster:
    def __init__(
        self, mailbox: Mailbox, briefing: talk.Briefing, cargo: Cargo, follower: Follower
    ) -> None:
        self.ready: dict[str, Site] = {}
        self.welcomes = True
        """Whether an agent whose node has ended gets a new one."""
        self._mailbox = mailbox
        self._briefing = briefing
        self._cargo = cargo
        self._follower = follower
        self._sites: dict[Link, Site] = {}
        self._heard_at: dict[Link, float] = {}
        self._pinged_at = now()

    def tell_all(self, order: str) -> None:
        for site in self.ready.values():
            site.say(order)

    def flush(self) -> None:
        if now() > self._pinged_at + talk.PING_SECONDS:
            # If this process was held up, their silence meanwhile isn't theirs.
            if now() > self._pinged_at + 3 * talk.PING_SECONDS:
                self._heard_at = dict.fromkeys(self._heard_at, now())
            self._pinged_at = now()
            self.tell_all("ping")
        for site in self._sites.values():
            site.flush()

    def drop_silent(self) -> None:
        for link, site in list(self._sites.items()):
            if site.is_ready and now() > self._heard_at[link] + talk.LOST_SECONDS:
                self._drop(link, f"it was silent for {talk.LOST_SECONDS} s", False)

    def drop_all(self, cause: str) -> None:
        self.welcomes = False
        for link in list(self._sites):
            self._drop(link, cause, False)

    def read_mail(self) -> None:
        for link, news in self._mailbox.collect():
            if news == b"":
                self._sites[link] = Site(link)
            elif isinstance(news, Ended):
                self._end(link, news.cause)
            elif link in self._sites:
                for name, *facts in talk.unpacked(self._sites[link].inbox, news):
                    self._hear(link, name, facts)

    def _end(self, link: Link, cause: str) -> None:
        has_worked = self._heard_at.pop(link, None) is not None
        if has_worked and self.welcomes:
            link.renew()
        if link in self._sites:
            self._drop(link, cause, False)

    def _hear(self, link: Link, name: str, facts: list[Any]) -> None:
        site = self._sites[link]
        if name == "ready" or site.is_ready:
            self._heard_at[link] = now()
        if name == "hello":
            site.say("answer", self._briefing)
        elif name == "fetch":
            site.say("answer", [self._cargo.piece(*wanted) for wanted in facts[0]])
        elif name == "broken":
            self._drop(link, facts[0], True)
        elif name == "ready":
            self._admit(site, *facts)
        else:
            self._follower.heard(site, name, facts)

    def _admit(self, site: Site, slots: int, environment: str) -> None:
        # An agent that was restarted can be back before its old self is missed.
        for link in [link for link, old in self._sites.items() if old is self.ready.get(site.name)]:
            self._drop(link, "it has joined again", False)
        site.is_ready, site.slots = True, slots
        self.ready[site.name] = site
        self._follower.joined(site, environment)

    def _drop(self, link: Link, cause: str, is_broken: bool) -> None:
        site = self._sites.pop(link)
        if site.is_ready:
            del self.ready[site.name]
        self._follower.left(site, cause, is_broken)
