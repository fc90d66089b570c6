"""Takes from a results file what the database keeps. No lock is held meanwhile."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tonga.model import BAD, PASSED, STATUSES, UserError
from tonga.results.reading import Element
from tonga.results.records import Record, record_of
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
    origins: dict[str, Origin]
    """By the id that the file gives each."""


def take_in(root: Element, source: str) -> Intake:
    """`root` is valid."""
    intake = Intake(source, {}, [], [], [], [], {})
    for run in root.iterchildren("earlier-run"):
        name, started = run.get("id", ""), _started(run, source)
        intake.origins[name] = Origin(
            _digest(name, str(started)), started, run.get("revision", ""), []
        )
    for number, test in enumerate(root.iterchildren("test")):
        _add_test(intake, number, record_of(test))
    intake.run.update(_description(root, intake), **_counts(intake))
    return intake


def _add_test(intake: Intake, number: int, test: Record) -> None:
    intake.tests.append((test.label, test.name))
    intake.results.append((test.status, test.seconds, test.quarantined, test.flaky))
    if is_bad := test.status in BAD:
        intake.failures.append((number, test.status, test.reason, test.message[:_MESSAGE_LENGTH]))
    if test.flaky or (
        is_bad and any(a.status == PASSED and a.run == test.run for a in test.attempts)
    ):
        intake.wavering.append(number)
    if test.run in intake.origins:
        intake.origins[test.run].numbers.append(number)
    elif test.run:
        raise UserError(f"{intake.source}: {test.title} is from a run that it doesn't describe")


def _counts(intake: Intake) -> dict[str, int]:
    counts = Counter(result[0] for result in intake.results)
    flaky = sum(result[3] for result in intake.results)
    flaky -= sum(intake.results[n][3] for origin in intake.origins.values() for n in origin.numbers)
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
