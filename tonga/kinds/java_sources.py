"""Which sources are a Java test's own, and where the compiler may look for others."""

import os
import re

from tonga.jvm import files
from tonga.kinds import java_settings
from tonga.kinds.base import Test

_PACKAGE = re.compile(rb"(?>(?:\s|//[^\n]*|/\*.*?\*/)*)package\s+([^\s;]+)\s*;", re.DOTALL)


def own_sources(test: Test) -> list[str]:
    if test.is_folder:
        return sorted(_sources_below(test.directory))
    return [test.path] if test.path.endswith(".java") else []


def source_of_class(test: Test, name: str) -> list[str]:
    """For a test that only names a class: its source, if the source path has it."""
    relative = name.partition("$")[0].replace(".", "/") + ".java"
    places = (f"{root}/{relative}" for root in source_path(test, []))
    return [place for place in places if os.path.isfile(place)][:1]


def source_path(test: Test, sources: list[str]) -> list[str]:
    """The test's neighbours, then SOURCEPATH.

    Neighbours count only as sources, compiled again for each test that uses them. A class file
    that lies beside a test is never seen.
    """
    beside = [source for source in sources if os.path.dirname(source) == test.directory]
    root = _package_root(beside[0]) if beside else test.directory
    return [root, *java_settings.search_path(test, "SOURCEPATH")]


def _is_test_folder(folder: str) -> bool:
    stem = f"{folder}/{os.path.basename(folder)}"
    return os.path.exists(f"{stem}.cfg") or os.path.exists(f"{stem}.java")


def shown(test: Test, path: str) -> str:
    """A path as messages give it: relative to the suite root, if it is below it."""
    return path.removeprefix(test.entry.root + "/")


def _sources_below(folder: str) -> list[str]:
    sources = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue  # Editors keep their locks and backups in such files.
            if entry.is_dir(follow_symlinks=False):
                sources += [] if _is_test_folder(entry.path) else _sources_below(entry.path)
            elif entry.name.endswith(".java"):
                sources.append(entry.path)
    return sources


def _package_root(source: str) -> str:
    """The folder above a/b if the source is in a/b and says ``package a.b``, else its own."""
    folder = os.path.dirname(source)
    try:
        match = _PACKAGE.match(files.read(source))
    except OSError:
        return folder  # The compiler will say so.
    if not match:
        return folder
    return folder.removesuffix("/" + os.fsdecode(match[1]).replace(".", "/")) or "/"
