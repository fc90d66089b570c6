"""Finds tests that no list names."""

import os
import re
from collections.abc import Iterator

from tonga.jvm.jtreg import properties
from tonga.model import Entry
from tonga.suite.globs import matching_tests
from tonga.suite.inference import EXTENSIONS, inferred_type, types_in_folder
from tonga.suite.layout import find_root, is_test_folder

_NOT_PYTHON_TESTS = ("__init__.py", "__main__.py", "conftest.py", "setup.py")


def discover(paths: list[str], root: str = "") -> Iterator[Entry]:
    """An entry for each test file, and for each test below each folder."""
    folders = [os.path.realpath(p if os.path.isdir(p) else os.path.dirname(p)) for p in paths]
    names: dict[str, str] = {}
    for path, folder in zip(paths, folders, strict=True):
        base = root or find_root(folder, os.stat(path).st_uid) or os.path.commonpath(folders)
        if os.path.isdir(path):
            found = tests_below(folder)
        else:
            found = [(os.path.basename(path), inferred_type(path) or "command")]
        for relative, kind in found:
            source = os.path.relpath(f"{folder}/{relative}", base)
            source = source if kind == "tap" else _as_folder_test(source, base)
            name = re.sub(r"\.(sh|py|java|conan)$", "", source)
            if names.setdefault(name, source) != source:
                name = f"{name}#{kind}"
            yield Entry(name, kind, source, (), "", base, path, 0)


def tests_below(folder: str) -> list[tuple[str, str]]:
    """Each test's file, relative to the folder, and its type."""
    files = [
        path
        for extension in EXTENSIONS
        for path in matching_tests(folder, f"**/*{extension}", extension)
        if _looks_like_test(folder, path)
    ]
    return sorted(types_in_folder(folder, files).items())


def _looks_like_test(folder: str, path: str) -> bool:
    if "site-packages/" in path or "node_modules/" in path:
        return False
    if properties.find_root(os.path.dirname(f"{folder}/{path}")):
        return False  # Below a TEST.ROOT, only comments make tests.
    return os.path.basename(path) not in _NOT_PYTHON_TESTS


def _as_folder_test(source: str, root: str) -> str:
    """The folder's name, if the file is what makes the folder one test."""
    folder, name = os.path.split(source)
    stem, extension = os.path.splitext(name)
    owns_folder = stem == os.path.basename(folder) or extension == ".java"
    if folder and owns_folder and is_test_folder(f"{root}/{folder}", extension):
        return folder
    return source
