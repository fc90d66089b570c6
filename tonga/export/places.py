"""Where this machine's paths are found when an export runs."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import TypeVar, cast

from tonga.export.words import escaped
from tonga.jvm import jdk, runners
from tonga.model import ERROR, Compile, Decided, Program, Script

_Step = TypeVar("_Step", bound=Compile | Program | Script)
_OF_ANY_SYSTEM = ("/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr")


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def is_this_machines(path: str) -> bool:
    """Whether it is here, and not to be expected on another machine."""
    is_common = path in ("/", "/tmp") or any(is_within(path, each) for each in _OF_ANY_SYSTEM)
    return not is_common and os.path.exists(path)


def jdk_paths(variables: Mapping[str, str]) -> dict[str, str]:
    with suppress(Decided):
        home = jdk.find_home(variables)
        return {jdk.find_java(variables): "$JAVA_HOME/bin/java", home: "$JAVA_HOME"}
    return {}


class Libraries:
    """The jars, classes and sources that tests take from outside their suites."""

    def __init__(self) -> None:
        self.homes: dict[str, str] = {}
        """For each, its path in the export."""

    def paths(self) -> dict[str, str]:
        return {path: f"$TONGA_EXPORT/{escaped(home)}" for path, home in self.homes.items()}

    def add(self, paths: Iterable[str], root: str, known: Iterable[str]) -> None:
        """Raises Decided."""
        known = [root, *known]
        for path in paths:
            if any(is_within(path, each) for each in known) or not os.path.exists(path):
                continue
            if is_within(root, path):
                raise Decided(ERROR, "config", f"its class path has {path}, which holds the suite")
            home = f"libraries/{len(self.homes) + 1}/{os.path.basename(path)}"
            self.homes.setdefault(path, home)


def with_linked_jars(step: _Step, found: list[str]) -> _Step:
    """The step with a complete class path. Adds the files and folders that it names to `found`."""
    return cast(_Step, _completed(step, found))


def _completed(step: Compile | Program | Script, found: list[str]) -> Compile | Program | Script:
    if isinstance(step, Compile):
        classpath = _linked(step.classpath)
        found += [*classpath, *step.sourcepath, *step.sources, *filter(None, [step.messages])]
        return step._replace(classpath=classpath)
    if isinstance(step, Script):
        return step

    def completed(path: str) -> str:
        found.extend(entries := _linked(path.split(os.pathsep)))
        return os.pathsep.join(entries)

    if step.environment and "CLASSPATH" in step.environment:
        path = completed(step.environment["CLASSPATH"])
        return step._replace(environment=step.environment | {"CLASSPATH": path})
    pairs = pairwise(["", *step.argv])
    return step._replace(argv=[completed(w) if before == "-cp" else w for before, w in pairs])


def _linked(classpath: list[str]) -> list[str]:
    """A manifest's Class-Path names places on this machine, so those jars join the path itself."""
    try:
        linked = sorted(set(runners.with_linked(classpath)) - set(classpath))
    except Decided:
        return classpath
    return classpath + list(filter(os.path.isfile, linked))
