"""Finds the tests that a glob stands for."""

import fnmatch
import os
import re
from collections.abc import Iterator

from tonga.model import RESULTS_MARKER
from tonga.suite.layout import CONFIGURATION, LIST_SUFFIX, is_test_folder

_NEVER_TESTS = (CONFIGURATION, "tonga.local.sh")


def matching_tests(root: str, pattern: str, extension: str) -> list[str]:
    """Sorted paths below the root. Files that only go with a test are left out."""
    found = dict(_matches(root, "", pattern.split("/")))
    if pattern.endswith(".cfg"):
        return sorted(path.removesuffix(".cfg") for path in found)
    folders = {
        path
        for path, is_folder in found.items()
        if is_folder and is_test_folder(f"{root}/{path}", extension)
    }
    files = (
        path
        for path, is_folder in found.items()
        if not is_folder and os.path.dirname(path) not in folders and _may_be_test(path, pattern)
    )
    return sorted([*folders, *files])


def matching_paths(root: str, pattern: str) -> list[str]:
    """Every file and folder that matches, below the root."""
    return [path for path, _ in _matches(root, "", pattern.split("/"))]


def _may_be_test(path: str, pattern: str) -> bool:
    if path.endswith((".cfg", ".gold", LIST_SUFFIX)) or os.path.basename(path) in _NEVER_TESTS:
        return False
    return pattern.startswith("fixtures/") or not path.startswith("fixtures/")


def _matches(root: str, prefix: str, parts: list[str]) -> Iterator[tuple[str, bool]]:
    """Each path that matches, and whether it is a folder."""
    first, rest = parts[0], parts[1:]
    if first == "**":
        yield from _matches(root, prefix, rest or ["*"])
    matches = re.compile(fnmatch.translate(first)).match
    for child in _children(f"{root}/{prefix}"):
        if not matches(child.name) or (child.name[0] == "." and first[0] != "."):
            continue
        if first == "**":
            # Links aren't followed here, since they can form a loop.
            if child.is_dir(follow_symlinks=False):
                yield from _matches(root, f"{prefix}{child.name}/", parts)
        elif not rest:
            yield prefix + child.name, child.is_dir()
        elif child.is_dir():
            yield from _matches(root, f"{prefix}{child.name}/", rest)


def _children(folder: str) -> list[os.DirEntry[str]]:
    if os.access(folder + RESULTS_MARKER, os.F_OK):
        return []
    with os.scandir(folder) as children:
        return list(children)
