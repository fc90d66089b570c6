"""What a harness and a node say to each other. Each message is a method's name and arguments."""

import pickle
from collections.abc import Iterator
from typing import Any, NamedTuple

from tonga.model import Entry
from tonga.run.messages import Inbox, framed
from tonga.suite.plan import Policy

PING_SECONDS = 2
LOST_SECONDS = 30
SILENCE_SECONDS = 20
"""A node gives up on a silent harness before the harness gives its tests to others."""

Message = tuple[Any, ...]


class Item(NamedTuple):
    """A file, link or folder of a suite."""

    path: str
    mode: int
    content: str
    """A file's digest, or a link's target."""
    size: int
    modified: int


class Briefing(NamedTuple):
    """All that a node needs to make the plan for itself."""

    run_id: str
    entries: list[Entry]
    suites: dict[str, list[Item]]
    """By their roots on the harness's machine."""
    defines: dict[str, str]
    quarantined: frozenset[str]
    policy: Policy


def packed(messages: list[Message]) -> bytes:
    return framed(pickle.dumps(messages, protocol=5))


def unpacked(inbox: Inbox, data: bytes) -> Iterator[Message]:
    for batch in inbox.receive(data):
        yield from pickle.loads(batch)
