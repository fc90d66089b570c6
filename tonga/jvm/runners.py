"""Builds the shim that runs JUnit or TestNG classes, for the jars that a class path has.

A runner's ``main`` takes a report's file and class names. It writes JUnit XML as cases end, never
exits the JVM, and throws if any failed.
"""

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tonga.jvm import inputs, jdk
from tonga.model import ERROR, Compile, Compiled, Decided

EXITING_MAIN = "tonga.CaseMain"
"""Given a runner's class and arguments, it exits the JVM when that ends."""
HOSTED = {"tonga.hosted": "true"}
"""With these properties it returns instead, if all is well."""

_JUNIT4 = "org/junit/runner/JUnitCore.class"
_JUPITER = "org/junit/jupiter/api/Test.class"
_LAUNCHER = "org/junit/platform/launcher/Launcher.class"
_TESTNG = "org/testng/TestNG.class"
_LANDMARKS = frozenset((_JUNIT4, _JUPITER, _LAUNCHER, _TESTNG))
_JUNIT5_JARS = "junit-jupiter-engine.jar and junit-platform-launcher.jar"
_JUNIT5_CORE = (
    r"(junit-jupiter-(api|engine|params)|junit-platform-(commons|engine|launcher|console-standalone)"
    r"|opentest4j|apiguardian-api)(-\d.*)?\.jar"
)
_JARS = {
    "org.junit.jupiter.params": "junit-jupiter-params.jar",
    "org.junit.jupiter.engine": "junit-jupiter-engine.jar",
    "org.junit.jupiter": f"junit-jupiter-api.jar, {_JUNIT5_JARS}",
    "org.junit.platform.launcher": "junit-platform-launcher.jar",
    "org.junit.platform.commons": "junit-platform-commons.jar",
    "org.junit.platform.engine": "junit-platform-engine.jar",
    "org.junit.platform.suite": "junit-platform-suite-api.jar and junit-platform-suite-engine.jar",
    "org.junit": "junit4.jar",
    "junit.framework": "junit4.jar",
    "org.opentest4j": "opentest4j.jar",
    "org.hamcrest": "hamcrest.jar",
    "org.testng": "testng.jar",
    "com.beust.jcommander": "jcommander.jar",
    "com.google.inject": "guice.jar",
    "org.slf4j": "slf4j-api.jar",
}
"""By package, the more particular first."""
_ABSENT = (
    r"package ([\w.]+) does not exist|class file for ([\w.]+) not found"
    r"|(?:NoClassDefFoundError|ClassNotFoundException): ([\w./]+)"
)


class Runner(NamedTuple):
    classes: str
    main: str


def build_runner(
    framework: str, javac: str, classpath: list[str], compile: Callable[[Compile], Compiled]
) -> Runner:
    """The runner for `junit` or `testng`. Raises Decided if a jar is missing."""
    found = {mark for entry in with_linked(classpath) for mark in _contents(entry)[0]}
    shims = _testng_shims(found) if framework == "testng" else _junit_shims(found)
    sources = [f"{jdk.SHIMS}/{name}.java" for name in (*shims, "CaseMain", "CaseReport", "Traces")]
    # Without the folders of tests' own classes, one cached build serves them all.
    libraries = [entry for entry in classpath if os.path.isfile(entry) or _contents(entry)[0]]
    compiled = compile(Compile(javac, ["-proc:none", "-nowarn"], sources, libraries, [], True))
    if compiled.status != 0:
        advice = missing_jar(compiled.messages)
        cause = f"tonga's runner doesn't compile with this {framework} and JDK: see standard error"
        raise Decided(ERROR, "missing" if advice else "start", advice or cause)
    return Runner(compiled.classes, f"tonga.{shims[0]}")


def junit5_core(classpath: list[str]) -> list[str]:
    """The jars worth keeping in a reused JVM: loading them is most of a small test's time."""
    return [jar for jar in classpath if re.fullmatch(_JUNIT5_CORE, os.path.basename(jar))]


def missing_jar(complaint: str) -> str:
    """What to do, if the compiler or the JVM complains that a framework's class is absent."""
    for match in re.finditer(_ABSENT, complaint):
        name = match[match.lastindex or 0].replace("/", ".")
        for package, jars in _JARS.items():
            if f"{name}.".startswith(f"{package}."):
                return f"{name} is missing: put {jars} on CLASSPATH"
    return ""


def _testng_shims(found: set[str]) -> list[str]:
    if _TESTNG not in found:
        raise _lacks("TestNG", "testng.jar and jcommander.jar")
    return ["TestNGRunner"]


def _junit_shims(found: set[str]) -> list[str]:
    parts = {_JUNIT4: "JUnit4Cases", _LAUNCHER: "PlatformCases"}
    if usable := [shim for mark, shim in parts.items() if mark in found]:
        return ["JUnitRunner", *usable]
    if _JUPITER in found:
        raise _lacks("JUnit 5's launcher", _JUNIT5_JARS)
    raise _lacks("JUnit", f"junit4.jar and hamcrest.jar, or for JUnit 5 {_JUNIT5_JARS},")


def _lacks(what: str, jars: str) -> Decided:
    return Decided(ERROR, "missing", f"{what} is missing: put {jars} on CLASSPATH")


def with_linked(classpath: list[str]) -> Iterator[str]:
    """The entries, and those that their manifests add."""
    waiting, seen = list(classpath), set()
    while waiting:
        if (entry := waiting.pop()) not in seen:
            seen.add(entry)
            waiting += _contents(entry)[1]
            yield entry


def _contents(entry: str) -> tuple[frozenset[str], list[str]]:
    """Which landmarks a jar or folder holds, and its manifest's Class-Path."""
    if os.path.isfile(entry):
        return _jar_contents(entry, inputs.stamp(entry))
    return frozenset(mark for mark in _LANDMARKS if os.path.exists(f"{entry}/{mark}")), []


@lru_cache(maxsize=4096)
def _jar_contents(path: str, _stamp: inputs.Stamp) -> tuple[frozenset[str], list[str]]:
    import zipfile
    import zlib
    from urllib.parse import unquote

    try:
        with zipfile.ZipFile(path) as jar:
            names = jar.namelist()
            manifest = jar.read("META-INF/MANIFEST.MF") if "META-INF/MANIFEST.MF" in names else b""
    except (OSError, zipfile.BadZipFile, zlib.error) as problem:
        raise Decided(ERROR, "config", f"CLASSPATH: can't read {path}: {problem}") from None
    unfolded = re.sub(r"\r?\n ", "", os.fsdecode(manifest))
    links = " ".join(re.findall(r"(?mi)^Class-Path: (.*)", unfolded)).split()
    folder = os.path.dirname(os.path.realpath(path))
    linked = [os.path.join(folder, unquote(link.removeprefix("file:"))) for link in links]
    return _LANDMARKS.intersection(names), list(map(os.path.normpath, linked))
