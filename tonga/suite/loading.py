"""Turns a command's arguments into checked entries and their suites' configuration."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tonga.model import Entry, UserError
from tonga.suite.configuration import Configuration
from tonga.suite.layout import LIST_SUFFIX
from tonga.suite.settings import check_line
from tonga.suite.spelling import suggestion
from tonga.suite.testlist import Listing, ListReader, located_errors
from tonga.suite.textfile import shown_path
from tonga.suite.words import LineError

TYPE_PREFIX = "type_"


class Catalogue(NamedTuple):
    """Every test that the lists name."""

    entries: dict[str, Entry]
    configurations: dict[str, Configuration]
    """By suite root."""
    warnings: list[str]
    keywords: set[str]
    """Declared other than in tonga.sh."""


def lists_found_in(folder: str) -> list[str]:
    """Those that a command takes there if it is given none."""
    return _lists_of(folder) or [folder] * os.path.isfile(f"{folder}/TEST.ROOT")


def default_lists() -> list[str]:
    if not (lists := lists_found_in(".")):
        raise UserError(
            f"no *{LIST_SUFFIX} here or in testlists/: name a list, a test file or a folder,"
            " or start a suite with `tonga init`"
        )
    return lists


def _lists_of(folder: str) -> list[str]:
    return _lists_in(folder) or _lists_in(os.path.join(folder, "testlists"))


def _lists_in(folder: str) -> list[str]:
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [
        shown_path(os.path.join(folder, name))
        for name in names
        if name.lower().endswith(LIST_SUFFIX) and not name.startswith(".")
    ]


def load(
    arguments: list[str],
    extensions: Mapping[str, str],
    configure: Callable[[str], Configuration],
) -> Catalogue:
    """Read everything, and raise one UserError with all that is wrong."""
    listing = read_tests(arguments, extensions)
    _check_settings(listing)
    try:
        roots = dict.fromkeys(entry.root for entry in listing.entries.values())
        configurations = {root: configure(root) for root in roots}
    except UserError as problem:
        raise UserError(*located_errors(listing.errors).args, *problem.args) from None
    _check_types(listing, extensions, configurations)
    if listing.errors:
        raise located_errors(listing.errors)
    return Catalogue(listing.entries, configurations, listing.warnings, listing.keywords)


def read_tests(arguments: list[str], extensions: Mapping[str, str]) -> Listing:
    """The tests that arguments stand for, unchecked. It runs nothing of the suite's."""
    lists, tests = _sort_arguments(arguments)
    listing = _read_lists(lists, extensions)
    if tests:
        _add_discovered(listing, _add_listed(listing, tests, extensions))
    return listing


def _add_listed(listing: Listing, paths: list[str], extensions: Mapping[str, str]) -> list[str]:
    """Without its line's settings a test could get another verdict. Returns the unlisted paths."""
    from tonga.suite.listed import home_of, lines_for

    by_home: dict[str, list[str]] = {}
    for path in paths:
        if not _is_jtreg(path) and (home := home_of(path)):
            by_home.setdefault(home, []).append(path)
    listed = set()
    for home, own in by_home.items():
        whole = _read_lists(_lists_of(home), extensions)
        listing.errors += whole.errors
        listing.keywords |= whole.keywords
        for path, entry in lines_for(own, whole.entries.values(), extensions):
            listing.add(entry, entry.name in whole.from_globs)
            listed.add(path)
    return [path for path in paths if path not in listed]


def _add_discovered(listing: Listing, paths: list[str]) -> None:
    from tonga.suite import jtreg
    from tonga.suite.discovery import discover

    try:
        plain = [path for path in paths if not jtreg.split_argument(path)]
        for entry in [*jtreg.discover(paths, listing.keywords), *discover(plain)]:
            listing.add(entry, from_glob=True)
    except OSError as problem:
        raise UserError(f"{problem.filename}: {problem.strerror}") from None


def _sort_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The lists, and the test files and folders that stand for lists."""
    lists, tests = [], []
    for argument in arguments:
        if not os.path.exists(argument) and not _is_jtreg(argument):
            hint = suggestion(argument, _lists_in(os.path.dirname(argument) or "."))
            raise UserError(f"{argument}: no such list, test file or folder{hint}")
        if os.path.isdir(argument):
            found = _lists_of(argument)
        else:
            found = [shown_path(argument)] if _is_list(argument) else []
        lists += found
        if not found:
            tests.append(argument)
    return lists, tests


def _is_list(path: str) -> bool:
    if path.endswith(LIST_SUFFIX):
        return True
    from tonga.suite.inference import inferred_type

    return not _is_jtreg(path) and inferred_type(path) is None


def _is_jtreg(argument: str) -> bool:
    from tonga.suite.jtreg import split_argument

    return split_argument(argument) is not None


def _read_lists(paths: list[str], extensions: Mapping[str, str]) -> Listing:
    readers = {}
    for path in paths:
        reader = readers[os.path.realpath(path)] = ListReader(extensions)
        reader.read(path)
    included = {other for real, r in readers.items() for other in r.reached if other != real}
    # A list that another one includes is that one's to trim with ! lines.
    listings = [
        r.listing for real, r in readers.items() if real not in included or r.listing.errors
    ]
    whole = listings[0] if listings else Listing()
    for listing in listings[1:]:
        for name, entry in listing.entries.items():
            whole.add(entry, name in listing.from_globs)
        whole.errors += listing.errors
        whole.warnings += listing.warnings
        whole.keywords |= listing.keywords
    return whole


def _check_settings(listing: Listing) -> None:
    for entry in listing.entries.values():
        try:
            if entry.assignments and (warning := check_line(entry.assignments)):
                listing.warnings.append(f"{entry.place}: {warning}")
        except LineError as problem:
            listing.fail(entry, str(problem))


def _check_types(
    listing: Listing, extensions: Mapping[str, str], configurations: Mapping[str, Configuration]
) -> None:
    known = {
        root: {*extensions, *_own_types(configuration)}
        for root, configuration in configurations.items()
    }
    hints: dict[str, str] = {}
    for entry in [e for e in listing.entries.values() if e.kind not in known[e.root]]:
        if entry.kind.lower() in known[entry.root]:
            listing.entries[entry.name] = entry._replace(kind=entry.kind.lower())
            continue
        if entry.kind not in hints and len(hints) < 100:
            hints[entry.kind] = suggestion(entry.kind, known[entry.root])
        hint = hints.get(entry.kind) or f"; the types are {', '.join(sorted(known[entry.root]))}"
        listing.fail(entry, f"unknown type '{entry.kind}'{hint}")


def _own_types(configuration: Configuration) -> list[str]:
    functions = configuration.functions
    return [name.removeprefix(TYPE_PREFIX) for name in functions if name.startswith(TYPE_PREFIX)]
