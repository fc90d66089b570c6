"""Tells from a file's selections which shards it lacks."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from tonga.results.reading import Element

_SHARD = re.compile(r"([0-9]{1,9})/([0-9]{1,9})")
_SHARDS_NAMED = 10


class _Split(NamedTuple):
    """Only shards of the same split add up to a whole."""

    label: str
    parts: int
    checksum: str


def _shard_of(selection: Element) -> tuple[_Split, int] | None:
    named = {each.get("name", ""): each.text or "" for each in selection.iterfind("option")}
    match = _SHARD.fullmatch(named.get("shard", ""))
    # A run that continues another has all of that run's tests, whichever it ran again.
    if not match or "failed" in named or "resume" in named:
        return None
    return _Split(named.get("label", ""), int(match[2]), named.get("split", "")), int(match[1])


def missing_shards(selections: Iterable[Element]) -> list[str]:
    """A sentence for each split that isn't whole."""
    present: dict[_Split, set[int]] = {}
    for split, number in filter(None, map(_shard_of, selections)):
        present.setdefault(split, set()).add(number)
    look_alike = Counter((split.label, split.parts) for split in present)
    return [
        sentence + _explanation(look_alike[split.label, split.parts])
        for split, numbers in present.items()
        if (sentence := _sentence(split, numbers))
    ]


def _sentence(split: _Split, present: set[int]) -> str:
    every = range(1, split.parts + 1)
    count = split.parts - sum(number in every for number in present)
    if not count:
        return ""
    absent = islice((number for number in every if number not in present), _SHARDS_NAMED)
    names = ", ".join(f"{number}/{split.parts}" for number in absent)
    if count > _SHARDS_NAMED:
        names += f" and {count - _SHARDS_NAMED:,} more"
    if split.label:
        names += f" of {split.label}"
    return f"shard {names} is missing" if count == 1 else f"shards {names} are missing"


def _explanation(splits_alike: int) -> str:
    return ": the shards didn't all split the same tests by the same timings" * (splits_alike > 1)
