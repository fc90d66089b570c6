"""`tonga compare`."""

from collections.abc import Iterator

import click

from tonga.cli import status
from tonga.cli.display import duration
from tonga.cli.saving import STANDARD_OUTPUT, refuse_inputs, refuse_results, save
from tonga.cli.streams import say, uses_colour
from tonga.model import PASSED, UserError
from tonga.results.comparison import (
    FIXED,
    NEW_FAILURE,
    SLOWER,
    TITLES,
    Change,
    Comparison,
    Outcome,
    compare,
)
from tonga.results.comparison_page import Side, comparison_page
from tonga.results.formats.evidence import cause
from tonga.results.records import Record, Records, title_of
from tonga.results.shards import missing_shards
from tonga.results.text import counted, one_line

_CHANGES_SHOWN = 50
_COLOURS = {NEW_FAILURE: "red", FIXED: "green"}


def compare_results(
    old_path: str, new_path: str, output: str | None, ignore_labels: bool, verbose: bool
) -> int:
    if output and output != STANDARD_OUTPUT:
        refuse_inputs(output, [old_path, new_path])
        refuse_results(output)
    old_records, new_records = Records(old_path), Records(new_path)
    old = _side(old_path, old_records, ignore_labels)
    new = _side(new_path, new_records, ignore_labels)
    gaps = _gaps(old_records, new_records)
    comparison = compare(old.outcomes, new.outcomes, not gaps)
    notes = [
        *(f"The new run is incomplete: {gap}." for gap in gaps),
        *(f"The old run is incomplete: {gap}." for gap in old_records.gaps),
        *_label_hint(old, new),
    ]
    page = ""
    if output:
        page = save([comparison_page(old, new, comparison, _verdict(comparison), notes)], output)
    if output != STANDARD_OUTPUT:
        say(_console(comparison, notes + [f"page: {page}"] * bool(page), verbose))
    return status.ALL_WELL if comparison.all_well else status.TESTS_FAILED


def _side(path: str, records: Records, ignore_labels: bool) -> Side:
    outcomes = list(map(_outcome, records))
    if ignore_labels:
        if len({test.label for test in outcomes}) > 1:
            raise UserError(f"--ignore-labels: {path} has several, so its names aren't unique")
        outcomes = [test._replace(label="") for test in outcomes]
    return Side(path, records.root.get("started", ""), outcomes)


def _outcome(test: Record) -> Outcome:
    message = cause(test) if test.status != PASSED and test.message else ""
    return Outcome(
        test.label, test.name, test.status, test.seconds, test.quarantined, test.flaky, message
    )


def _gaps(old: Records, new: Records) -> list[str]:
    """One shard is a whole only beside the same shard."""
    absent_before = missing_shards(old.root.iterfind("selection"))
    absent = [s for s in missing_shards(new.root.iterfind("selection")) if s not in absent_before]
    return list(dict.fromkeys(absent + new.gaps))


def _label_hint(old: Side, new: Side) -> list[str]:
    before, now = ({test.label for test in side.outcomes} for side in (old, new))
    if len(before) == len(now) == 1 and before != now:
        return ["The runs' labels differ, so no test matches. --ignore-labels matches by name."]
    return []


def _verdict(comparison: Comparison) -> str:
    count = len(comparison.changes[NEW_FAILURE])
    failures = counted(count, "new failure")
    if comparison.complete:
        return failures if count else "No new failures"
    return f"{failures}, and the new run is incomplete" if count else "The new run is incomplete"


def _console(comparison: Comparison, notes: list[str], verbose: bool) -> str:
    lines = [
        line
        for kind, changes in comparison.changes.items()
        if changes
        for line in _section(kind, changes, len(changes) if verbose else _CHANGES_SHOWN)
    ]
    changed = sum(map(len, comparison.changes.values()))
    verdict = _painted(_verdict(comparison), "green" if comparison.all_well else "red")
    last = f"{verdict} ({counted(changed, 'test')} listed, {comparison.unchanged:,} unchanged)"
    return "\n".join([*lines, *map(one_line, notes), last, ""])


def _section(kind: str, changes: list[Change], most: int) -> Iterator[str]:
    yield _painted(f"{TITLES[kind]} ({len(changes):,})", _COLOURS.get(kind))
    for change in changes[:most]:
        yield one_line(f"  {title_of(change.label, change.name)}: {_transition(kind, change)}")
        if change.new and change.new.message:
            yield one_line(f"    {change.new.message}")
    if len(changes) > most:
        yield f"  and {len(changes) - most:,} more, which -v lists"
    yield ""


def _transition(kind: str, change: Change) -> str:
    sides = (change.old, change.new)
    if kind == SLOWER:
        return " -> ".join(duration(test.seconds) for test in sides if test)
    return " -> ".join(dict.fromkeys(test.status if test else "absent" for test in sides))


def _painted(text: str, colour: str | None) -> str:
    return click.style(text, fg=colour, bold=True) if uses_colour() else text
