"""What changed between two runs. It works on plain values, wherever they were stored."""

from collections.abc import Iterable
from typing import NamedTuple

from tonga.model import BAD, EXCLUDED, KNOWN_FAILURE, NOT_RUN, PASSED, SKIPPED

NEW_FAILURE = "new-failure"
UNFINISHED = "not-run"
MISSING = "missing"
QUARANTINED = "quarantined"
SILENCED = "silenced"
FLAKY = "flaky"
SLOWER = "slower"
STILL_FAILING = "still-failing"
FIXED = "fixed"
ADDED = "added"
TITLES = {
    NEW_FAILURE: "New failures",
    UNFINISHED: "Not run",
    MISSING: "Missing",
    QUARANTINED: "New failures in quarantine",
    SILENCED: "Now skipped, excluded or expected to fail",
    FLAKY: "Newly flaky",
    SLOWER: "Slower",
    STILL_FAILING: "Still failing",
    FIXED: "Fixed",
    ADDED: "New tests",
}
"""Each kind of change, the gravest first."""

SLOWER_BY_FACTOR = 1.5
SLOWER_BY_SECONDS = 0.25
"""A slow-down needs both, since a quick test's time is mostly noise."""


class Outcome(NamedTuple):
    """One test in one run. Without a label, `label` is empty."""

    label: str
    name: str
    status: str
    seconds: float
    quarantined: bool = False
    flaky: bool = False
    message: str = ""


class Change(NamedTuple):
    label: str
    name: str
    old: Outcome | None
    new: Outcome | None


class Comparison(NamedTuple):
    changes: dict[str, list[Change]]
    """Every kind in TITLES, in that order. A test is under one kind at most."""
    unchanged: int
    complete: bool
    """Whether the new run has a result for every test that it should have."""

    @property
    def all_well(self) -> bool:
        return self.complete and not self.changes[NEW_FAILURE]


def compare(old: Iterable[Outcome], new: Iterable[Outcome], new_is_complete: bool) -> Comparison:
    """Label and name together identify a test."""
    unmatched = {(test.label, test.name): test for test in old}
    changes: dict[str, list[Change]] = {kind: [] for kind in TITLES}
    unchanged = 0
    for test in new:
        before = unmatched.pop((test.label, test.name), None)
        if kind := kind_of_change(before, test):
            changes[kind].append(Change(test.label, test.name, before, test))
        else:
            unchanged += 1
    changes[MISSING] = [Change(*identity, test, None) for identity, test in unmatched.items()]
    changes[SLOWER].sort(key=_seconds_lost, reverse=True)
    return Comparison(changes, unchanged, new_is_complete and not changes[UNFINISHED])


def kind_of_change(old: Outcome | None, new: Outcome) -> str | None:
    if new.status == NOT_RUN:
        return UNFINISHED
    if new.status in BAD:
        if old and old.status in BAD:
            return STILL_FAILING
        return QUARANTINED if new.quarantined else NEW_FAILURE
    if old is None:
        return ADDED
    if new.status in (SKIPPED, EXCLUDED, KNOWN_FAILURE):
        return SILENCED if old.status in (PASSED, *BAD) else None
    if new.flaky and not old.flaky:
        return FLAKY
    if old.status in (*BAD, KNOWN_FAILURE):
        return FIXED
    return SLOWER if old.status == PASSED and _is_slower(old.seconds, new.seconds) else None


def _is_slower(before: float, now: float) -> bool:
    return now >= before * SLOWER_BY_FACTOR and now - before >= SLOWER_BY_SECONDS


def _seconds_lost(change: Change) -> float:
    return change.new.seconds - change.old.seconds if change.old and change.new else 0.0
