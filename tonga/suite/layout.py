"""Where a suite keeps things: its root, and the files that a name stands for."""

import os
from functools import lru_cache
from typing import NamedTuple

from tonga.model import Entry, UserError

CONFIGURATION = "tonga.sh"
LIST_SUFFIX = ".testlist"
# As a system that ignores letter case, or Notepad, may leave these names.
_MISNAMED_CONFIGURATIONS = ("Tonga.sh", "TONGA.SH", "tonga.SH", "tonga.sh.txt")
_NEARLY_SIDE_FILES = (".gold", ".cfg", ".gold.txt", ".cfg.txt")


class Location(NamedTuple):
    path: str
    """The test's file, or an empty string if it has none."""
    directory: str
    stem: str
    """The path of its .cfg and .gold, without the extension."""
    is_folder: bool


def find_root(start: str, owner: int) -> str | None:
    """The nearest folder with a tonga.sh. Above `start`, someone else's is never run."""
    folder = start
    while True:
        candidate = os.path.join(folder, CONFIGURATION)
        if os.path.isfile(candidate) and (folder == start or os.stat(candidate).st_uid == owner):
            return folder
        if folder == start:
            _refuse_misnamed_configuration(folder)
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)


def _refuse_misnamed_configuration(folder: str) -> None:
    for name in _MISNAMED_CONFIGURATIONS:
        if os.path.isfile(f"{folder}/{name}"):
            raise UserError(f"{folder}/{name} would be ignored: name it {CONFIGURATION}")


@lru_cache(maxsize=4096)
def misnamed_side_files(folder: str) -> dict[str, tuple[str, str]]:
    """By stem: a file that is nearly a .gold or .cfg, and the path that it should have."""
    try:
        names = os.listdir(folder)
    except OSError:
        return {}
    found = {}
    for name in [name for name in names if name.lower().endswith(_NEARLY_SIDE_FILES)]:
        stem, extension = os.path.splitext(name[:-4] if name.lower().endswith(".txt") else name)
        if name != (right := stem + extension.lower()):
            found[f"{folder}/{stem}"] = (f"{folder}/{name}", f"{folder}/{right}")
    return found


def root_of_list(path: str) -> str:
    folder = os.path.realpath(os.path.dirname(path))
    return find_root(folder, os.stat(path).st_uid) or folder


def locate(entry: Entry, extension: str) -> Location:
    base = f"{entry.root}/{entry.source}"
    directory, _, last = base.rpartition("/")
    # The extension is tried first, since `tool` beside `tool.sh` is what that script tests.
    if extension and os.path.isfile(base + extension):
        return Location(base + extension, directory, base, False)
    if not os.access(base, os.F_OK):
        return Location("", directory, base.removesuffix(extension), False)
    if not os.path.isdir(base):
        return Location(base, directory, os.path.splitext(base)[0], False)
    if not is_test_folder(base, extension):
        return Location("", directory, base, False)
    stem = f"{base}/{last}"
    return Location(stem + extension if os.path.isfile(stem + extension) else "", base, stem, True)


def is_test_folder(path: str, extension: str) -> bool:
    stem = os.path.join(path, os.path.basename(path))
    return os.path.isfile(stem + extension) or os.path.isfile(stem + ".cfg")
