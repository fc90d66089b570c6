"""A summary in Markdown. Users' text is always code, so it can't be markup, a link or a mention."""

import re
from collections.abc import Iterable

from tonga.model import BAD, NOT_RUN
from tonga.results.formats.evidence import cause, evidence, shortened
from tonga.results.records import Record, Records
from tonga.results.text import counted, one_line

_EVIDENCE_PART = 1_200
_EVIDENCE_BUDGET = 32_000
_FAILURES_BUDGET = 48_000
_LIST_BUDGET = 4_000
"""In bytes. Together they stay under the 65,536 that GitHub allows a comment."""


class _Section:
    """Counts all its items, and keeps those that fit."""

    def __init__(self, title: str, budget: int) -> None:
        self._title = title
        self._budget = budget
        self._items: list[str] = []
        self.count = self.size = 0

    def add(self, item: str) -> None:
        self.count += 1
        size = len(item.encode())
        if self.size + size <= self._budget:
            self._items.append(item)
            self.size += size

    def __str__(self) -> str:
        more = self.count - len(self._items)
        items = "".join(self._items) + f"- and {more:,} more\n" * bool(more)
        return f"\n### {self._title} ({self.count:,})\n\n{items}" if self.count else ""


def convert(records: Records) -> Iterable[bytes]:
    failures = _Section("Failures", _FAILURES_BUDGET)
    missing, not_run, quarantined, flaky = (
        _Section(title, _LIST_BUDGET) for title in ("Missing", "Not run", "In quarantine", "Flaky")
    )
    for test in records:
        if test.status == NOT_RUN:
            not_run.add(_item(test.title))
        elif test.fails_the_run:
            failures.add(_failure(test, _EVIDENCE_BUDGET - failures.size))
        elif test.status in BAD:
            quarantined.add(_item(test.title, cause(test)))
        elif test.flaky:
            flaky.add(_item(test.title, *map(cause, test.failed_attempts[:1])))
    for sentence in records.missing:
        missing.add(_item(sentence))
    top = f"## {_headline(records, failures.count)}\n\n{_table(records)}"
    return ["".join(map(str, [top, missing, failures, not_run, quarantined, flaky])).encode()]


def _headline(records: Records, failures: int) -> str:
    total = counted(sum(records.counts.values()), "test")
    if failures:
        aside = ", and the run is incomplete" if records.gaps else ""
        return f"❌ {failures:,} of {total} failed{aside}"
    return "❌ The run is incomplete" if records.gaps else f"✅ {total}, and all is well"


def _table(records: Records) -> str:
    cells = {status: f"{count:,}" for status, count in records.counts.items() if count}
    if carried := records.root[-1].get("carried"):
        cells["carried from earlier runs"] = f"{int(carried):,}"
    cells["seconds"] = f"{float(records.root.get('time', 0)):,.1f}"
    rows = [list(cells), ["---:"] * len(cells), list(cells.values())]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _failure(test: Record, room: int) -> str:
    if room > _EVIDENCE_PART:
        text = evidence(test, _EVIDENCE_PART)
        fence = "``" + _backticks(text)
        # At the margin, where tabs and blank lines in the text can't end the block.
        full = f"- {_code(test.title)}: {test.status}\n\n{fence}text\n{text}\n{fence}\n\n"
        if len(full.encode()) <= room:
            return full
    return _item(test.title, cause(test))


def _item(*texts: str) -> str:
    return f"- {': '.join(map(_code, texts))}\n"


def _code(text: str) -> str:
    text = one_line(shortened(text))
    marks = _backticks(text)
    return f"{marks} {text} {marks}" if len(marks) > 1 or not text else f"`{text}`"


def _backticks(text: str) -> str:
    """A run longer than any in the text."""
    return max(re.findall("`+", text), key=len, default="") + "`"
