"""Chooses among a catalogue's tests, by keyword, name and shard."""

import heapq
from collections.abc import Mapping, Sequence

from tonga.model import Entry, NothingSelected, UserError
from tonga.suite.keywords import normal, parse_expression
from tonga.suite.loading import Catalogue
from tonga.suite.names import matching_names
from tonga.suite.spelling import suggestion

NONCONCURRENT = "nonconcurrent"


def select(
    catalogue: Catalogue, expressions: Sequence[str], patterns: Sequence[str], types: Sequence[str]
) -> list[Entry]:
    entries = list(catalogue.entries.values())
    if not entries:
        raise NothingSelected("nothing selected: there are no tests")
    if expressions:
        entries = _by_keywords(entries, expressions, _declared_keywords(catalogue, types))
    if patterns:
        names = _by_patterns(catalogue.entries, patterns)
        entries = [entry for entry in entries if entry.name in names]
    if not entries:
        filters = [f"-k '{e}'" for e in expressions] + [f"-t '{p}'" for p in patterns]
        total = len(catalogue.entries)
        raise NothingSelected(f"nothing selected: no test of {total} matches {' '.join(filters)}")
    return entries


def _declared_keywords(catalogue: Catalogue, types: Sequence[str]) -> set[str]:
    declared = " ".join(c.variables.get("KEYWORDS", "") for c in catalogue.configurations.values())
    words = [*declared.replace(",", " ").split(), *catalogue.keywords, *types, NONCONCURRENT]
    return set(map(normal, words))


def _by_keywords(entries: list[Entry], expressions: Sequence[str], known: set[str]) -> list[Entry]:
    # Thousands of tests share a few sets of keywords, so each set is judged once.
    groups = {
        (kind, keywords): {normal(word) for word in (kind, *keywords)}
        for kind, keywords in {(entry.kind, entry.keywords) for entry in entries}
    }
    known = known.union(*groups.values())
    predicates = [parse_expression(text, known) for text in expressions]
    chosen = {group for group, words in groups.items() if all(p(words) for p in predicates)}
    return [entry for entry in entries if (entry.kind, entry.keywords) in chosen]


def _by_patterns(entries: Mapping[str, Entry], patterns: Sequence[str]) -> set[str]:
    matches = {pattern: matching_names(pattern, entries, deep=True) for pattern in patterns}
    misses = [
        f"-t '{pattern}' matches no test{suggestion(pattern, entries)}"
        for pattern, names in matches.items()
        if not names
    ]
    if misses:
        raise (NothingSelected if len(misses) == len(matches) else UserError)(*misses)
    return {name for names in matches.values() for name in names}


def shard(entries: list[Entry], number: int, count: int, times: Mapping[str, float]) -> list[Entry]:
    """One of `count` disjoint parts. It depends on names alone, so every machine agrees."""
    known = [times[entry.name] for entry in entries if entry.name in times]
    usual = sum(known) / len(known) if known else 1.0
    # A floor, so that tests recorded as taking no time are still spread out.
    costs = sorted((-max(times.get(entry.name, usual), 1e-4), entry.name) for entry in entries)
    loads = [(0.0, part) for part in range(1, min(count, len(entries)) + 1)]
    mine = set()
    for negative_cost, name in costs:
        load, part = loads[0]
        heapq.heapreplace(loads, (load - negative_cost, part))
        if part == number:
            mine.add(name)
    return [entry for entry in entries if entry.name in mine]
