"""Finds the lines that a suite's lists have for the test files and folders on a command line."""

import os
from collections.abc import Iterable, Iterator, Mapping

from tonga.model import Entry
from tonga.suite.layout import find_root


def home_of(path: str) -> str | None:
    """The folder whose lists may name it: its suite's root, or else the current one, if above."""
    place, current = _place(path), os.getcwd()
    folder = place if os.path.isdir(place) else os.path.dirname(place)
    root = find_root(folder, os.stat(path).st_uid)
    return root or (current if os.path.commonpath([current, folder]) == current else None)


def lines_for(
    paths: list[str], entries: Iterable[Entry], extensions: Mapping[str, str]
) -> Iterator[tuple[str, Entry]]:
    """Each entry, with each of the paths that is its file or a folder above that."""
    wanted: dict[str, list[str]] = {}
    for path in paths:
        wanted.setdefault(_place(path), []).append(path)
    for entry in entries:
        for place in _places(entry, extensions.get(entry.kind.lower(), "")):
            yield from ((path, entry) for path in wanted.get(place, ()))


def _place(path: str) -> str:
    """A link to a file is a test of its own, so only folders are resolved."""
    folder, name = (path, "") if os.path.isdir(path) else os.path.split(path)
    return os.path.normpath(f"{os.path.realpath(folder)}/{name}")


def _places(entry: Entry, extension: str) -> Iterator[str]:
    place = os.path.normpath(f"{entry.root}/{entry.source}")
    if extension:
        yield place + extension
        yield f"{place}/{os.path.basename(place)}{extension}"
    while place != entry.root and place != os.path.dirname(place):
        yield place
        place = os.path.dirname(place)
