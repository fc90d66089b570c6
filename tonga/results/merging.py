"""Joins the results of shards and labels into one file."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from tonga.model import (
    BAD,
    ERROR,
    EXCLUDED,
    FAILED,
    KNOWN_FAILURE,
    NOT_RUN,
    PASSED,
    SKIPPED,
)
from tonga.results.earlier import IDENTITY
from tonga.results.journal import FORMAT_VERSION, Summary
from tonga.results.reading import Element, parse_own
from tonga.results.records import Record, Records, gaps_of
from tonga.results.shards import missing_shards
from tonga.results.spool import Spool
from tonga.results.text import attributes, content

_WORST_FIRST = (FAILED, ERROR, NOT_RUN, KNOWN_FAILURE, PASSED, SKIPPED, EXCLUDED)
_IDENTITY = frozenset(IDENTITY)


class _Copy(NamedTuple):
    """One part's result for a test. The least of a test's copies gives its verdict."""

    harmless: bool
    mildness: int
    steady: bool
    carried: bool
    offset: int
    size: int

    @property
    def status(self) -> str:
        return _WORST_FIRST[self.mildness]


class Merge:
    """Making one reads every part, or raises UserError."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._spool = Spool()
        self._best: dict[tuple[str, str], _Copy] = {}
        self.repeated: dict[tuple[str, str], list[_Copy]] = {}
        """By label and name, the tests that have several results."""
        self._roots: list[Element] = []
        self._digests: set[bytes] = set()
        missing = [sentence for path in paths for sentence in self._add(Records(path))]
        selections = [each for root in self._roots for each in root.iterfind("selection")]
        self._missing = list(dict.fromkeys(missing_shards(selections) + missing))
        self._forget_identical_copies()
        self.summary = _summarize(self._best.values())
        self.gaps = gaps_of(self._missing, self.summary.counts[NOT_RUN])
        self.seconds = max(float(root.get("time", 0)) for root in self._roots)

    def _add(self, part: Records) -> list[str]:
        """Returns what the part lacks that no other part can supply."""
        digest = hashlib.sha256()
        for record, element in part.with_elements():
            if record.status != element.get("status"):
                element.attrib.update({"status": record.status, "reason": record.reason})
            text = _serialized(element)
            digest.update(text)
            self._keep(record, text)
        digest.update(etree.tostring(part.root))
        self._digests.add(digest.digest())
        self._roots.append(part.root)
        mendable = missing_shards(part.root.iterfind("selection"))
        return [sentence for sentence in part.missing if sentence not in mendable]

    def _keep(self, record: Record, text: bytes) -> None:
        mildness = _WORST_FIRST.index(record.status)
        copy = _Copy(
            not record.fails_the_run,
            mildness,
            not record.flaky,
            bool(record.run),
            self._spool.size,
            len(text),
        )
        self._spool.add(text)
        identity = (record.label, record.name)
        best = self._best.setdefault(identity, copy)
        if best is not copy:
            self.repeated.setdefault(identity, [best]).append(copy)
            self._best[identity] = min(best, copy)

    def _forget_identical_copies(self) -> None:
        """They come from a file given twice, or given beside a merge that holds it."""
        for identity, copies in list(self.repeated.items()):
            if len(set(map(self._text, copies))) == 1:
                del self.repeated[identity]

    def _text(self, copy: _Copy) -> bytes:
        return self._spool.read(copy.offset, copy.size)

    def document(self) -> Iterator[bytes]:
        yield self._start().encode()
        yield from self._distinct("environment")
        yield from self._distinct("selection")
        yield "".join(f"  <missing>{content(each)}</missing>\n" for each in self._missing).encode()
        yield from self._distinct("earlier-run")
        yield from self._distinct("fixture")
        for identity, best in self._best.items():
            copies = self.repeated.get(identity)
            yield _combined(map(self._text, sorted(copies))) if copies else self._text(best)
        yield self.summary.element() + b"</results>\n"

    def _start(self) -> str:
        values: dict[str, object] = {
            "version": FORMAT_VERSION,
            # The same parts give the same id, by which a database knows that it has them.
            "id": hashlib.sha256(b"".join(sorted(self._digests))).hexdigest()[:32],
            "started": min(root.get("started", "").strip() for root in self._roots),
            "time": f"{self.seconds:.3f}",
            "complete": "false" if self.gaps else "true",
        }
        return f'<?xml version="1.0" encoding="UTF-8"?>\n<results{attributes(values)}>\n'

    def _distinct(self, tag: str) -> Iterable[bytes]:
        return dict.fromkeys(_serialized(e) for root in self._roots for e in root.iterfind(tag))


def _summarize(copies: Iterable[_Copy]) -> Summary:
    counts: Counter[str] = Counter()
    flaky = quarantined = carried = 0
    for copy in copies:
        counts[copy.status] += 1
        flaky += not copy.steady
        carried += copy.carried
        quarantined += copy.harmless and copy.status in BAD
    return Summary(counts, flaky, quarantined, carried)


def _serialized(element: Element) -> bytes:
    return b"  %s\n" % etree.tostring(element, encoding="utf-8", with_tail=False)


def _combined(worst_first: Iterable[bytes]) -> bytes:
    """The first copy, with every other execution of the test as an attempt."""
    texts = list(dict.fromkeys(worst_first))
    test, *others = map(parse_own, texts)
    attempts = [attempt for other in others for attempt in _executions(other)]
    # Only among attempts can one execution be in two different copies, as after an earlier merge.
    if any(b"<attempt" in text for text in texts):
        own = set(map(_serialized, _executions(parse_own(texts[0]))))
        by_text = {_serialized(attempt): attempt for attempt in attempts}
        attempts = [attempt for text, attempt in by_text.items() if text not in own]
    test.extend(attempts)
    return _serialized(test)


def _executions(test: Element) -> list[Element]:
    """Takes a test apart into attempts."""
    attempts = list(test.iterchildren("attempt"))
    if test.get("status") in (NOT_RUN, EXCLUDED):
        return attempts
    for attempt in attempts:
        test.remove(attempt)
    values = test.attrib
    for name in _IDENTITY.intersection(values.keys()):
        del values[name]
    test.tag = "attempt"
    return [*attempts, test]
