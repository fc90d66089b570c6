"""The Test Anything Protocol, version 13: the newest that Perl's prove accepts everywhere."""

import json
from collections.abc import Iterable

from tonga.model import BAD, EXCLUDED, PASSED, SKIPPED
from tonga.results.formats.evidence import cause, evidence
from tonga.results.records import Record, Records
from tonga.results.spool import Spool
from tonga.results.text import one_line

_EVIDENCE_PART = 4_000


def convert(records: Records) -> Iterable[bytes]:
    points, count = Spool(), 0
    for count, test in enumerate(records, 1):
        points.add(("\n".join(_lines(count, test)) + "\n").encode())
    for sentence in records.missing:
        count += 1
        points.add(f"not ok {count} - {_escaped(sentence)}\n".encode())
    plan = f"1..{count}" if count else "1..0 # SKIP no tests"
    return points.between(f"TAP version 13\n{plan}\n", "")


def _lines(number: int, test: Record) -> list[str]:
    lines = [*_subtests(test), _point(number, test)] if test.subtests else [_point(number, test)]
    if test.status in BAD:
        lines += [*_facts(test), *_comments(evidence(test, _EVIDENCE_PART))]
    elif test.flaky:
        lines += [f"# flaky: an attempt gave {cause(each)}" for each in test.failed_attempts[:1]]
    return lines


def _subtests(test: Record) -> list[str]:
    """Indented as in version 14. Older readers pass over them."""
    points = [_point(number, subtest) for number, subtest in enumerate(test.subtests, 1)]
    indented = [f"    {line}" for line in (*points, f"1..{len(points)}")]
    return [f"# Subtest: {_escaped(test.title)}", *indented]


def _point(number: int, record: Record) -> str:
    point = f"ok {number} - {_escaped(record.title)}"
    if record.status == PASSED:
        return point
    if record.status in (SKIPPED, EXCLUDED):
        return f"{point} # SKIP {_escaped(cause(record))}"
    if not record.fails_the_run:
        return f"not {point} # TODO {_escaped(cause(record))}"
    return f"not {point}" if record.status in BAD else f"not {point} (not run)"


def _escaped(text: str) -> str:
    """A bare # could begin a directive, and so turn a failure into a TODO."""
    return one_line(text).replace("\\", "\\\\").replace("#", "\\#")


def _facts(test: Record) -> list[str]:
    facts = {"message": cause(test), "status": test.status, "reason": test.reason}
    pairs = [f"  {name}: {json.dumps(text, ensure_ascii=False)}" for name, text in facts.items()]
    return ["  ---", *pairs, f"  duration_ms: {test.seconds * 1000:.1f}", "  ..."]


def _comments(text: str) -> list[str]:
    # With a bar, so that output such as "Subtest: x" means nothing to a reader.
    return [f"# | {line}".rstrip() for line in text.splitlines()]
