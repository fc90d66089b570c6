"""What a new run takes from an earlier one."""

from collections.abc import Callable
from typing import NamedTuple

from lxml import etree

from tonga.model import BAD, NOT_RUN, STATUSES, UserError
from tonga.results.journal import Journal
from tonga.results.reading import Element, stream_results
from tonga.results.shards import is_shard
from tonga.results.text import attribute

IDENTITY = ("name", "type", "keywords", "label", "bug", "quarantined", "quarantine-reason")


class Earlier(NamedTuple):
    statuses: dict[str, str]
    times: dict[str, float]
    lists: list[str]
    options: list[tuple[str, str]]
    labels: set[str]
    missing: list[str]
    """What a merged file lacks."""

    def failed(self) -> list[str]:
        return [name for name, status in self.statuses.items() if status in BAD]


def read_earlier(path: str) -> Earlier:
    earlier = Earlier({}, {}, [], [], set(), [])
    known = {status: status for status in STATUSES}
    for element in stream_results(path):
        if element.tag == "missing":
            earlier.missing.append(element.text or "")
        if element.tag == "selection" and not (earlier.lists or earlier.options):
            earlier.lists.extend(child.text or "" for child in element.iterfind("list"))
            options = element.iterfind("option")
            earlier.options.extend((o.get("name", ""), o.text or "") for o in options)
        if element.tag != "test":
            continue
        name = element.get("name", "")
        earlier.labels.add(element.get("label", ""))
        try:
            earlier.statuses[name] = known[element.get("status", "")]
            if (seconds := float(element.get("time", 0))) or element.get("started"):
                earlier.times[name] = seconds
        except (KeyError, ValueError):
            raise UserError(
                f"{path}:{element.sourceline}: a test has a bad status or time"
            ) from None
    return earlier


def carry_over(
    path: str, journal: Journal, new_identity: Callable[[str], bytes | None]
) -> dict[str, int]:
    """Copy every earlier test into a new journal. Returns the numbers of those that run again.

    `new_identity` knows just those. Their earlier results become attempts.
    """
    numbers = {}
    for test in stream_results(path):
        if test.tag == "environment" and test.get("agent"):
            journal.add_environment(
                b"  %s\n" % etree.tostring(test, encoding="utf-8", with_tail=False)
            )
        # A shard must stay known as one, or a merge would take it for the whole suite. What is
        # added as a fixture goes right after the new selection.
        if test.tag == "fixture" or (test.tag == "selection" and is_shard(test)):
            journal.add_fixture(etree.tostring(test, encoding="utf-8", with_tail=False))
        if test.tag != "test":
            continue
        name = test.get("name", "")
        identity = new_identity(name)
        number = journal.add_test(identity or _attributes(test, IDENTITY))
        if identity:
            numbers[name] = number
        for attempt in test.iterfind("attempt"):
            journal.add_attempt(number, False, *_outcome(attempt))
        if test.get("status") != NOT_RUN:
            journal.add_attempt(number, not identity, *_outcome(test))
    return numbers


def _attributes(element: Element, names: tuple[str, ...]) -> bytes:
    present = [name for name in names if name in element.attrib]
    return " ".join(f'{name}="{attribute(element.get(name, ""))}"' for name in present).encode()


def _outcome(element: Element) -> tuple[bytes, bytes]:
    # The journal finds the status by its place.
    others = [str(name) for name in element.attrib if name not in (*IDENTITY, "status")]
    body = [
        etree.tostring(child, encoding="utf-8", with_tail=False)
        for child in element
        if child.tag != "attempt"
    ]
    return _attributes(element, ("status", *others)), b"".join(body)
