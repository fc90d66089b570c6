"""Which sources are a Java test's own, and where the compiler may look for others."""

import glob
import os
import re

from tonga.jvm import files
from tonga.kinds.base import Test
from tonga.kinds.java import settings
from tonga.model import Compile
from tonga.suite.layout import is_test_folder

_CLASS_IN_STRING = re.compile(rb'"((?:\w++\.)++[\w$]++)["#]')
_PROVIDER = re.compile(rb"(?m)^[ \t]*+(\w[\w.$]*)")


def own_sources(test: Test) -> list[str]:
    if test.is_folder:
        return sorted(_sources_below(test.directory))
    return [test.path] if test.path.endswith(".java") else []


def source_of_class(test: Test, name: str) -> list[str]:
    """For a test that only names a class: its source, if the source path has it."""
    return _source_among(source_path(test, []), name)


def _source_among(roots: list[str], name: str) -> list[str]:
    relative = name.partition("$")[0].replace(".", "/") + ".java"
    return [place for root in roots if os.path.isfile(place := f"{root}/{relative}")][:1]


def reached_by_name(step: Compile) -> list[str]:
    """Sources that the compiler wouldn't look for: those named in strings, or as services."""
    names = []
    for source in step.sources:
        names += _CLASS_IN_STRING.findall(_contents(source))
    for entry in filter(os.path.isdir, step.classpath):
        for service in glob.glob("META-INF/services/*", root_dir=entry):
            names += _PROVIDER.findall(_contents(f"{entry}/{service}"))
    found = (_source_among(step.sourcepath, os.fsdecode(name)) for name in set(names))
    return sorted({path for paths in found for path in paths} - set(step.sources))


def _contents(path: str) -> bytes:
    try:
        return files.read(path)
    except OSError:
        return b""  # The compiler or the JVM will say so.


def source_path(test: Test, sources: list[str]) -> list[str]:
    """The test's neighbours, then SOURCEPATH.

    Neighbours count only as sources, compiled again for each test that uses them. A class file
    that lies beside a test is never seen.
    """
    beside = [source for source in sources if os.path.dirname(source) == test.directory]
    root = _package_root(beside[0]) if beside else test.directory
    return [root, *settings.search_path(test, "SOURCEPATH")]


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
                sources += [] if is_test_folder(entry.path, ".java") else _sources_below(entry.path)
            elif entry.name.endswith(".java"):
                sources.append(entry.path)
    return sources


def _package_root(source: str) -> str:
    """The folder above a/b if the source is in a/b and says ``package a.b``, else its own."""
    folder = os.path.dirname(source)
    package = files.package_of(os.fsdecode(_contents(source)))
    return folder.removesuffix("/" + package.replace(".", "/")) or "/"
