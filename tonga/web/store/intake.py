"""Takes from a results file what the database keeps. No lock is held meanwhile."""

import hashlib
import sys
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tonga.model import BAD, PASSED, STATUSES, UserError
from tonga.results.reading import Element
from tonga.results.records import Record, record_of, title_of
from tonga.web.store.tables import count_column

_MESSAGE_LENGTH = 1000
"""Of the copy that lists show and search reads. The run's page has all of it."""
_YEARS = range(1970, 3000)


class Origin(NamedTuple):
    """An earlier run whose results a file carries."""

    identity: str
    started: datetime
    revision: str
    numbers: list[int]


class Intake(NamedTuple):
    """Its tests are numbered by their place in the file."""

    source: str
    run: dict[str, Any]
    """Its row, without an id."""
    tests: list[tuple[str, str]]
    """Label and name."""
    results: list[tuple[str, float, bool, bool]]
    """Status, seconds, quarantined and flaky."""
    failures: list[tuple[int, str, str, str]]
    """Number, status, reason and message."""
    wavering: list[int]
    """The tests that both failed and passed within one run."""
    origins: list[Origin]


class IntakeReader:
    """Makes an Intake from a valid file, a few tests at a time."""

    def __init__(self, source: str) -> None:
        self._intake = Intake(source, {}, [], [], [], [], [])
        self._carried: dict[str, list[int]] = {}
        """The numbers of the tests, by the id of the earlier run that gave their results."""

    def add(self, batch: Element) -> None:
        for number, test in enumerate(batch.iterchildren("test"), len(self._intake.tests)):
            record = record_of(test)
            _add_test(self._intake, number, record)
            if record.run:
                self._carried.setdefault(record.run, []).append(number)

    def finish(self, root: Element) -> Intake:
        intake = self._intake
        described = {run.get("id"): run for run in root.iterchildren("earlier-run")}
        for name, numbers in self._carried.items():
            if (run := described.get(name)) is None:
                title = title_of(*intake.tests[numbers[0]])
                raise UserError(f"{intake.source}: {title} is from a run that it doesn't describe")
            started = _started(run, intake.source)
            identity = _digest(name, str(started))
            intake.origins.append(Origin(identity, started, run.get("revision", ""), numbers))
        intake.run.update(_description(root, intake), **_counts(intake))
        return intake


def _add_test(intake: Intake, number: int, test: Record) -> None:
    status = sys.intern(test.status)
    intake.tests.append((test.label, test.name))
    intake.results.append((status, test.seconds, test.quarantined, test.flaky))
    if is_bad := status in BAD:
        intake.failures.append((number, status, test.reason, test.message[:_MESSAGE_LENGTH]))
    if test.flaky or (
        is_bad and any(a.status == PASSED and a.run == test.run for a in test.attempts)
    ):
        intake.wavering.append(number)


def _counts(intake: Intake) -> dict[str, int]:
    counts = Counter(result[0] for result in intake.results)
    flaky = sum(result[3] for result in intake.results)
    flaky -= sum(intake.results[n][3] for origin in intake.origins for n in origin.numbers)
    by_column = {count_column(status): counts[status] for status in STATUSES}
    return by_column | {"total": counts.total(), "flaky": flaky}


def _description(root: Element, intake: Intake) -> dict[str, Any]:
    started = _started(root, intake.source)
    # Of the content, not the bytes, so that a file that was saved again is still the same run.
    digest = _digest(root.get("id"), str(started), intake.tests, intake.results)
    words = {
        "labels": _joined(sorted({label for label, _ in intake.tests})),
        "hosts": _joined(host.get("name") for host in root.iterfind("environment/host")),
        "revision": _joined(each.get("revision") for each in root.iterfind("environment/suite")),
    }
    return words | {
        "folded": "\n".join(words.values()).casefold(),
        "identity": _digest(root.get("id"), str(started)) if root.get("id") else digest,
        "digest": digest,
        "started": started,
        "seconds": float(root.get("time", "")),
        "complete": root.get("complete") == "true",
    }


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _joined(words: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, words)))


def _started(root: Element, source: str) -> datetime:
    """In UTC, which is also what a time without a zone is taken for."""
    text = root.get("started", "").strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = datetime.min
    if moment.year not in _YEARS:
        raise UserError(f'{source}:{root.sourceline}: started="{text}" is no time that a run has')
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
