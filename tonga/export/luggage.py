"""Chooses which of a suite's files go with the exported tests.

What a test will open can't be known, so this errs towards more: all that lies beside a test, and
whatever a travelling text names. Other tests' files go only if they are named.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from tonga.export.destination import MANIFEST
from tonga.export.places import is_within
from tonga.model import UserError
from tonga.suite.layout import CONFIGURATION, LIST_SUFFIX
from tonga.suite.left_out import DATABASE_FILES, is_left_out
from tonga.suite.saved_answers import SAVED_ANSWERS

MOST_FILES = 200_000
MOST_BYTES = 2**30
_READ_FOR_NAMES = 2**20
_SOURCED = (
    r"(?m)(?:^[ \t]*|[;&|{(] *|(?:then|else|do) +)\. +"
    r"""[^;&|\n]{0,200}?([\w.+-]{1,99})["']?\s*(?:$|[;&|#])"""
)
_IMPORTED = (".java", ".py", ".class")
"""Files that are named without their extension."""


class Luggage:
    def __init__(self, root: str, others: set[str], functions: Mapping[str, str]) -> None:
        """`others` has the paths, without extensions, of the tests that stay behind."""
        self.root = root
        self.files: set[str] = set()
        """With links and folders."""
        self.words: set[str] = set()
        self.sourced: set[str] = set()
        """The names of the files that a script includes."""
        self.shell_code: list[str] = []
        """The functions and included files, which no one test has alone."""
        self._others, self._functions = others, functions
        self._with_tests = {folder for path in others for folder in above(path, root)}
        self._opened: set[str] = set()
        self._beside: set[tuple[str, bool]] = set()
        self._waiting = defaultdict[str, list[str]](list)
        """Paths that go if a word turns up."""
        self._queue: list[str] = []
        self._bytes = 0

    def add_neighbours(self, folder: str, everything: bool) -> None:
        """Take what lies in a test's folder, and is no other test's."""
        if (folder, everything) in self._beside or not os.path.isdir(folder):
            return
        self._beside.add((folder, everything))
        self._queue += [
            path
            for path in _children(folder)
            if everything or not (self._is_only_by_name(path) or path in self._with_tests)
        ]
        self._keep(folder)
        self._drain()

    def add(self, paths: Iterable[str]) -> None:
        self._queue += [path for path in paths if is_within(path, self.root)]
        self._drain()

    def add_text(self, text: str) -> None:
        self._read(text)
        self._drain()

    def _drain(self) -> None:
        while self._queue:
            path = self._queue.pop()
            if not os.path.lexists(path) or _is_private(path):
                continue
            if os.path.islink(path) and is_within(target := os.path.realpath(path), self.root):
                self._queue += [] if path in self.files else [target]
                self.files.add(path)
            elif os.path.isdir(path) and not self._leads_back(path):
                self._take_folder(path)
            elif path not in self.files and os.path.isfile(path):
                self._take_file(path)

    def _leads_back(self, folder: str) -> bool:
        """Links out of the suite are followed, but not to a folder that holds them."""
        return os.path.islink(folder) and any(
            is_within(os.path.realpath(outer), os.path.realpath(folder))
            for outer in above(folder, self.root)
        )

    def _take_folder(self, folder: str) -> None:
        if (folder + "/", False) not in self._beside:
            self._beside.add((folder + "/", False))
            self._keep(folder)
            self._queue += [p for p in _children(folder) if not self._is_only_by_name(p)]

    def _take_file(self, path: str) -> None:
        self._keep(path)
        self._bytes += os.path.getsize(path)
        with open(path, "rb") as file:
            start = file.read(_READ_FOR_NAMES)
        self._read("" if b"\0" in start else os.fsdecode(start))
        if self._bytes > MOST_BYTES or len(self.files) > MOST_FILES:
            limit = f"the limit of {MOST_BYTES >> 30} GiB and {MOST_FILES:,} files"
            raise UserError(f"can't export: with {path}, the tests' files are over {limit}")

    def _keep(self, path: str) -> None:
        """Note a path, and watch for the names of all that lies on the way to it."""
        self.files.add(path)
        for folder in [*above(path, self.root), *filter(os.path.isdir, [path])]:
            if folder not in self._opened:
                self._opened.add(folder)
                for child in _children(folder):
                    word = _word_for(child)
                    (self._queue if word in self.words else self._waiting[word]).append(child)

    def _is_only_by_name(self, path: str) -> bool:
        stem, name = os.path.splitext(path)[0].partition("#")[0], os.path.basename(path)
        is_another_tests = stem in self._others or path in self._others
        return is_another_tests or name.startswith(".") or name.endswith((LIST_SUFFIX, ".cfg"))

    def _read(self, text: str) -> None:
        self.sourced.update(re.findall(_SOURCED, text))
        if re.search(r"""TESTBASE\}?"?/"?[*?$]""", text) and "$TESTBASE/*" not in self.words:
            self.words.add("$TESTBASE/*")
            self._queue.append(self.root)
        new = {*re.findall(r"\w+", text), *re.findall(r"[\w.+-]*\w", text)} - self.words
        self.words |= new
        for word in new:
            self._queue += self._waiting.pop(word, ())
            if word in self._functions:
                self.shell_code.append(self._functions[word])
                self._read(self._functions[word])


def _word_for(path: str) -> str:
    """The last piece of its name: all of it, unless it has spaces or the like."""
    name = os.path.basename(path)
    stem, extension = os.path.splitext(name)
    pieces = re.findall(r"[\w.+-]*\w", stem if extension in _IMPORTED else name)
    return pieces[-1] if pieces else ""


def above(path: str, root: str) -> list[str]:
    folders = []
    while path != root and is_within(path := os.path.dirname(path), root):
        folders.append(path)
    return folders


def _children(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in sorted(os.listdir(folder))]


def _is_private(path: str) -> bool:
    """Also by way of a link."""
    names = {os.path.basename(path), os.path.basename(os.path.realpath(path))}
    if any(SAVED_ANSWERS in n or n in DATABASE_FILES or n.startswith(CONFIGURATION) for n in names):
        return True
    if os.path.isdir(path):
        return is_left_out(path) or os.path.exists(f"{path}/{MANIFEST}")
    return os.path.islink(path) and any(map(is_left_out, above(os.path.realpath(path), "/")))
