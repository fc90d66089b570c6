"""A comparison as a standalone page: a row for each changed test, a column for each label."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from tonga.data import data_path
from tonga.results.comparison import TITLES, Comparison, Outcome
from tonga.results.page import transform
from tonga.results.reading import Element
from tonga.results.text import counted, one_line

_ROWS_SHOWN = 1000


class Side(NamedTuple):
    """The old or the new run."""

    path: str
    started: str
    outcomes: Sequence[Outcome]


def comparison_page(
    old: Side, new: Side, comparison: Comparison, verdict: str, notes: Sequence[str]
) -> bytes:
    root = _element(None, "comparison", verdict=verdict, well=comparison.all_well)
    for tag, side in (("old", old), ("new", new)):
        tests = counted(len(side.outcomes), "test")
        _element(root, tag, path=side.path, started=side.started, tests=tests)
    for note in notes:
        _element(root, "note", text=note)
    table = _Table(old, new, comparison)
    for label in table.labels:
        _element(root, "label", name=label)
    for kind in TITLES:
        if comparison.changes[kind]:
            table.add_section(root, kind)
    return transform(root, data_path("xslt", "comparison.xsl"))


class _Table:
    def __init__(self, old: Side, new: Side, comparison: Comparison) -> None:
        self.labels = list(dict.fromkeys(test.label for test in (*old.outcomes, *new.outcomes)))
        self._changes = comparison.changes
        self._sides = {
            tag: {(test.label, test.name): test for test in side.outcomes}
            for tag, side in (("old", old), ("new", new))
        }

    def add_section(self, root: Element, kind: str) -> None:
        changes = self._changes[kind]
        names = list(dict.fromkeys(change.name for change in changes))
        more = max(len(names) - _ROWS_SHOWN, 0)
        section = _element(root, "section", kind=kind, title=TITLES[kind], total=len(changes))
        section.set("more", str(more))
        by_label = Counter(change.label for change in changes)
        for label in self.labels:
            _element(section, "count", value=by_label[label])
        changed = {(change.label, change.name) for change in changes}
        for name in names[:_ROWS_SHOWN]:
            row = _element(section, "row", name=name)
            for label in self.labels:
                self._add_cell(row, (label, name), (label, name) in changed)

    def _add_cell(self, row: Element, identity: tuple[str, str], changed: bool) -> None:
        cell = _element(row, "cell", changed=changed)
        for tag, tests in self._sides.items():
            if test := tests.get(identity):
                facts = {"flaky": test.flaky, "quarantined": test.quarantined}
                _element(
                    cell, tag, status=test.status, time=test.seconds, cause=test.message, **facts
                )


def _element(parent: Element | None, tag: str, **values: object) -> Element:
    """An attribute whose value is False is left out."""
    texts = {name: one_line(str(value)) for name, value in values.items() if value is not False}
    return etree.Element(tag, texts) if parent is None else etree.SubElement(parent, tag, texts)
