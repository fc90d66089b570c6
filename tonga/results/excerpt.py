"""As much of a run's tests as xslt/page.xsl shows or counts, so that it needs no whole tree."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import islice

from lxml import etree

from tonga.model import BAD, EXCLUDED
from tonga.results.reading import Element

# The limits of the lists in xslt/page-lists.xsl and xslt/page-test.xsl.
_MOST_CAUSES, _MOST_WHOLE, _MOST_ROWS, _MOST_SUBTESTS = 30, 25, 500, 20
_SHOWN_PARTS = ("message", "command", "stdout", "stderr", "diff", "diagnostics", "rerun")
_COUNTED_BY = ("status", "reason", "quarantined")


class Excerpt:
    def __init__(self) -> None:
        self._tests = etree.Element("tests")
        self._causes: Counter[str] = Counter()
        self._exclusions = 0
        self._labels: set[str] = set()
        self._runs: set[str] = set()

    def add(self, test: Element) -> None:
        is_bad = test.get("status") in BAD
        is_exclusion = test.get("status") == EXCLUDED or test.get("quarantined") == "true"
        self._exclusions += is_exclusion
        row = self._row_of_failure(test.get("reason", "")) if is_bad else _MOST_ROWS + 1
        is_news = self._has_new_label_or_run(test)
        if row <= _MOST_WHOLE:
            self._keep(test, _shown_parts(test))
        elif is_news or row <= _MOST_ROWS or (is_exclusion and self._exclusions <= _MOST_ROWS):
            self._keep(test, test.findall("message"))
        elif is_bad or is_exclusion:
            counted = {name: value for name in _COUNTED_BY if (value := test.get(name))}
            # Without its label it would pass for a test with another.
            if len(self._labels) == 1 and test.get("label"):
                counted["label"] = test.get("label", "")
            etree.SubElement(self._tests, "test", counted)

    def _row_of_failure(self, reason: str) -> int:
        if reason not in self._causes and len(self._causes) == _MOST_CAUSES:
            return _MOST_ROWS + 1
        self._causes[reason] += 1
        return self._causes[reason]

    def _has_new_label_or_run(self, test: Element) -> bool:
        """The page tells whether there are several labels, and names each earlier run."""
        before = len(self._labels) + len(self._runs)
        if len(self._labels) < 2:
            self._labels.add(test.get("label", ""))
        self._runs.add(test.get("run", ""))
        return len(self._labels) + len(self._runs) > before

    def _keep(self, test: Element, parts: list[Element]) -> None:
        kept = etree.SubElement(self._tests, "test")
        kept.attrib.update(test.attrib)
        kept.extend(map(deepcopy, parts))

    @contextmanager
    def put_into(self, rest: Element) -> Iterator[None]:
        """Lend the tests to a root that has none. This uses the excerpt up."""
        rest.append(self._tests)
        etree.strip_tags(rest, "tests")
        try:
            yield
        finally:
            etree.strip_elements(rest, "test")


def _shown_parts(test: Element) -> list[Element]:
    bad = (each for each in test.iterchildren("subtest") if each.get("status") in BAD)
    return [*test.iterchildren(*_SHOWN_PARTS), *islice(bad, _MOST_SUBTESTS)]
