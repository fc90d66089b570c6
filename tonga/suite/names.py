"""Matches test names against the patterns of -t, ! and exclude lists."""

import fnmatch
import re
from collections.abc import Callable, Mapping

from tonga.model import Entry


def matching_names(pattern: str, entries: Mapping[str, Entry], *, deep: bool) -> list[str]:
    """An exact name first, else a file, a folder prefix or a glob."""
    if pattern in entries:
        return [pattern]
    matches = matcher(pattern, deep=deep)
    return [name for name, entry in entries.items() if matches(entry)]


def matcher(pattern: str, *, deep: bool) -> Callable[[Entry], bool]:
    """A test for entries. If `deep`, a * matches across folders too."""
    pattern = pattern.removeprefix("./").rstrip("/")
    if not re.search(r"[*?[]", pattern):
        prefixes = (pattern + "/", pattern + "#")
        return lambda e: pattern in (e.name, e.source) or e.name.startswith(prefixes)
    parts = [re.compile(fnmatch.translate(part)) for part in pattern.split("/")]
    whole = re.compile(fnmatch.translate(pattern.replace("**/", "*")))
    if deep or "**" in pattern:
        return lambda e: any(whole.match(form) for form in _forms(e))
    return lambda e: any(_matches_by_part(parts, form.split("/")) for form in _forms(e))


def _forms(entry: Entry) -> set[str]:
    return {entry.name, entry.name.partition("#")[0], entry.source}


def _matches_by_part(patterns: list[re.Pattern[str]], parts: list[str]) -> bool:
    return len(parts) >= len(patterns) and all(
        pattern.match(part) for pattern, part in zip(patterns, parts, strict=False)
    )
