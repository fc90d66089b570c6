"""A results file's tests as plain values, for everything that reports on them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tonga.model import BAD, EXCLUDED, FAILED, KNOWN_FAILURE, NOT_RUN, PASSED, SKIPPED, STATUSES
from tonga.results.reading import Element, ValidStream
from tonga.results.text import counted


class Record(NamedTuple):
    """A test, one of its subtests, or another attempt at it."""

    label: str
    name: str
    status: str
    reason: str
    seconds: float
    texts: dict[str, str]
    """The text of its message, stdout, diff and so on, by their elements' names."""
    quarantined: bool = False
    flaky: bool = False
    excuse: str = ""
    """The bugs and the reason that an exclude or quarantine list gives."""
    subtests: Sequence["Record"] = ()
    attempts: Sequence["Record"] = ()
    run: str = ""
    """The id of the earlier run that it is carried from, if it is."""

    @property
    def message(self) -> str:
        return self.texts.get("message", "")

    @property
    def title(self) -> str:
        return title_of(self.label, self.name)

    @property
    def fails_the_run(self) -> bool:
        return self.status == NOT_RUN or (self.status in BAD and not self.quarantined)

    @property
    def failed_attempts(self) -> list["Record"]:
        return [attempt for attempt in self.attempts if attempt.status in BAD]


def title_of(label: str, name: str) -> str:
    return f"{name} [{label}]" if label else name


def record_of(element: Element) -> Record:
    get = element.get
    status, reason = get("status", ""), get("reason", "")
    quarantined = get("quarantined") == "true"
    texts, subtests, attempts = {}, [], []
    for child in element:
        tag = child.tag
        if tag == "subtest":
            subtests.append(_subtest(record_of(child), status, quarantined))
        elif tag == "attempt":
            attempts.append(record_of(child))
        else:
            texts[tag] = child.text or ""
    # tonga never records this, but the schema can't forbid it, and it mustn't look like a pass.
    if subtests and status in (PASSED, SKIPPED) and any(s.status in BAD for s in subtests):
        status, reason = FAILED, "subtest"
    return Record(
        get("label", ""),
        get("name", ""),
        status,
        reason,
        float(get("time", 0)),
        texts,
        quarantined,
        get("flaky") == "true",
        _excuse(element) if quarantined or status == EXCLUDED else "",
        subtests,
        attempts,
        get("run", ""),
    )


def _excuse(test: Element) -> str:
    return ", ".join(filter(None, [test.get("bug"), test.get("quarantine-reason")]))


def _subtest(subtest: Record, status_of_test: str, quarantined: bool) -> Record:
    """Whatever excuses a test's failure excuses its subtests' too."""
    if status_of_test == KNOWN_FAILURE and subtest.status in BAD:
        return subtest._replace(status=KNOWN_FAILURE)
    return subtest._replace(quarantined=True) if quarantined else subtest


class Records:
    """One pass over a results file or folder. All else here is known once the pass has ended."""

    def __init__(self, path: str) -> None:
        self._stream = ValidStream(path)
        self.counts = dict.fromkeys(STATUSES, 0)

    def __iter__(self) -> Iterator[Record]:
        return (record for record, _ in self.with_elements())

    def with_elements(self) -> Iterator[tuple[Record, Element]]:
        for element in self._stream.tests():
            record = record_of(element)
            self.counts[record.status] += 1
            yield record, element

    @property
    def root(self) -> Element:
        """It holds everything but the tests."""
        return self._stream.rest

    @property
    def missing(self) -> list[str]:
        """What the file lacks, beyond the results of its not-run tests."""
        said = [missing.text or "" for missing in self.root.iterfind("missing")]
        if said or self.counts[NOT_RUN] or self.root.get("complete") == "true":
            return said
        return ["some results are marked incomplete"]

    @property
    def gaps(self) -> list[str]:
        return gaps_of(self.missing, self.counts[NOT_RUN])


def gaps_of(missing: list[str], not_run: int) -> list[str]:
    """Every reason why some results are incomplete."""
    return missing + [f"{counted(not_run, 'test')} did not run"] * bool(not_run)
