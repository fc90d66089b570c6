"""Finds the jtreg tests that a testlist's line, or an argument, stands for."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator

from tonga.jvm.jtreg.description import IMPLIED_KEYWORDS, Description, read_descriptions
from tonga.jvm.jtreg.finder import GroupError, Groups, files_below
from tonga.jvm.jtreg.properties import ROOT_FILE, find_root, folder_at
from tonga.model import Entry, UserError
from tonga.suite import layout
from tonga.suite.globs import matching_paths
from tonga.suite.lines import JTREG
from tonga.suite.settings import names_in
from tonga.suite.spelling import suggestion
from tonga.suite.words import LineError

_LOCK = "exclusiveAccess"
_GROUP = r"(?s)(.*):([\w.-]+)"


def expand(line: Entry, is_glob: bool, declared: set[str]) -> list[Entry]:
    """The tests of a line whose name is its source and any #id or #variant. Raises LineError.

    The keywords that their suite declares are added to `declared`.
    """
    variant = line.name.removeprefix(line.source)
    declared.update(IMPLIED_KEYWORDS)
    try:
        tests = list(_described(_files(line.root, line.source, is_glob), declared))
    except OSError as problem:
        raise LineError(f"can't read {problem.filename}: {problem.strerror}") from None
    if not tests:
        raise LineError(f"'{line.source}' has no comment that starts with @test")
    if chosen := [test for test in tests if variant and f"#{test.id}" == variant]:
        return [_entry(line, test, "") for test in chosen]
    if re.fullmatch(r"#id\d+", variant):
        raise LineError(f"'{line.source}' has no test {variant}")
    return [_entry(line, test, variant) for test in tests]


def _files(root: str, source: str, is_glob: bool) -> Iterable[str]:
    path = os.path.normpath(f"{root}/{source}")
    if is_glob:
        matches = sorted(matching_paths(root, source))
        return dict.fromkeys(file for match in matches for file in files_below(f"{root}/{match}"))
    if os.path.exists(path):
        return files_below(path)
    if group := re.fullmatch(_GROUP, source):
        return _group(root, os.path.normpath(f"{root}/{group[1]}"), group[2])
    if named := list(filter(os.path.isfile, (f"{path}.java", f"{path}.sh"))):
        return named
    folder, name = os.path.split(path)
    hint = suggestion(name, os.listdir(folder)) if os.path.isdir(folder) else ""
    raise LineError(f"no file or folder {source} in {root}{hint}")


def _group(root: str, folder: str, name: str) -> list[str]:
    groups = Groups(_jtreg_root(folder))
    try:
        files = sorted(groups.files(name))
    except GroupError as problem:
        hint = "" if name in groups.items else suggestion(name, groups.items)
        raise LineError(f"{problem}{hint}") from None
    if outside := [path for path in files if not path.startswith(f"{root}/")]:
        raise LineError(f"the group :{name} leaves the suite, for {outside[0]}")
    return files


def _jtreg_root(folder: str) -> str:
    if root := find_root(folder):
        return root
    raise LineError(f"no {ROOT_FILE} in {folder} or above it: jtreg tests need one, even if empty")


def _described(files: Iterable[str], declared: set[str]) -> Iterator[Description]:
    folder = None
    for path in files:
        directory = path.rpartition("/")[0]
        if folder is None or folder.path != directory:
            folder = folder_at(directory, _jtreg_root(directory))
            declared.update(folder.keys)
        yield from read_descriptions(path, folder)


def _entry(line: Entry, test: Description, variant: str) -> Entry:
    source, assignments = test.path[len(line.root) + 1 :], line.assignments
    if test.folder.is_exclusive:
        locks = shlex.quote(",".join([*names_in(assignments, "LOCKS"), _LOCK]))
        assignments = f"{assignments} LOCKS={locks}".lstrip()
    name = f"{source}#{test.id}{variant}" if test.id else source + variant
    keywords = tuple(dict.fromkeys([*line.keywords, *test.keywords]))
    return Entry(name, JTREG, source, keywords, assignments, *line[5:])


def split_argument(argument: str) -> tuple[str, str] | None:
    """If an argument names jtreg tests: its path, and the #id or :group that follows it."""
    path, rest = argument, ""
    if not os.path.exists(path) and (parts := re.fullmatch(r"(?s)(.*)([:#][\w.-]+)", argument)):
        path, rest = parts[1] or ".", parts[2]
    is_folder = os.path.isdir(path)
    if not is_folder and not (os.path.isfile(path) and list(files_below(path))):
        return None
    folder = os.path.realpath(path if is_folder else os.path.dirname(path))
    return (path, rest) if find_root(folder) else None


def roots_below(folder: str) -> list[str]:
    found = matching_paths(folder, f"**/{ROOT_FILE}")
    return sorted(os.path.dirname(f"{folder}/{path}") for path in found)


def discover(arguments: list[str], declared: set[str]) -> Iterator[Entry]:
    """The jtreg tests that arguments name, and those in the folders that they name."""
    for argument in arguments:
        named = split_argument(argument)
        path, rest = named or (argument, "")
        real = os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path))
        outer = find_root(real) or real
        root = layout.find_root(real, os.stat(path).st_uid) or outer
        own = real if os.path.isdir(path) else f"{real}/{os.path.basename(path)}"
        for place in [own] if named else roots_below(real) if os.path.isdir(path) else []:
            source = os.path.relpath(place, root) + (rest if rest.startswith(":") else "")
            name = source + (rest if rest.startswith("#") else "")
            try:
                yield from expand(
                    Entry(name, JTREG, source, (), "", root, path, 0), False, declared
                )
            except LineError as problem:
                if named:
                    raise UserError(f"{argument}: {problem}") from None
