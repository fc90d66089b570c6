"""Finds the JDK under test. Every run imports this, so it starts no JVM and imports little."""

import os
from collections.abc import Mapping
from functools import cache

from tonga.model import ERROR, Decided
from tonga.sh.environment import files_on_path

SHIMS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "shims")


def find_java(variables: Mapping[str, str]) -> str:
    """The launcher that JAVA_HOME, or else PATH, selects."""
    return _java(*_choice(variables))


def find_home(variables: Mapping[str, str]) -> str:
    return _home(*_choice(variables))


def find_javac(variables: Mapping[str, str]) -> str:
    """The compiler that belongs to that launcher, with links resolved."""
    return _javac(*_choice(variables))


def _choice(variables: Mapping[str, str]) -> tuple[str, str]:
    given = variables.get("JAVA_HOME")
    return os.path.abspath(given) if given else "", variables.get("PATH", os.defpath)


@cache
def _java(given: str, path: str) -> str:
    if java := _program("java", f"{given}/bin" if given else path):
        return java
    if given:
        problem = f"JAVA_HOME is {given}, which has no bin/java: set it to a JDK's folder"
        raise Decided(ERROR, "missing", problem)
    raise Decided(
        ERROR, "missing", "there is no java on PATH: install a JDK, or set JAVA_HOME to one"
    )


@cache
def _home(given: str, path: str) -> str:
    return given or home_of(os.path.realpath(_java(given, path)))


@cache
def _javac(given: str, path: str) -> str:
    home = _home(given, path)
    # The java on PATH may be a version manager's script, which has no JDK around it.
    javac = _program("javac", f"{home}/bin" if given else f"{home}/bin{os.pathsep}{path}")
    if not javac:
        problem = f"{home} has no bin/javac: install a full JDK, or set JAVA_HOME to one"
        raise Decided(ERROR, "missing", problem)
    return os.path.realpath(javac)


def home_of(program: str) -> str:
    home = os.path.dirname(os.path.dirname(program))
    outer, name = os.path.split(home)
    # On JDK 8, the java on PATH is usually that of the runtime inside the JDK.
    return outer if name == "jre" and os.path.exists(f"{outer}/bin/javac") else home


@cache
def class_libraries(javac: str) -> list[str]:
    """The files that hold this compiler and the platform's classes.

    There are none for a wrapper script or an exploded build, whose contents tonga can't know.
    """
    home = home_of(javac)
    paths = (f"{home}/lib/modules", f"{home}/lib/tools.jar", f"{home}/jre/lib/rt.jar")
    return [path for path in paths if os.path.exists(path)]


def has_modules(home: str) -> bool:
    return not os.path.exists(f"{home}/jre/lib/rt.jar")


def major_version(home: str) -> int:
    """Zero if the JDK's folder doesn't say."""
    major = _read_release(home).get("JAVA_VERSION", "").removeprefix("1.").partition(".")[0]
    return int(major) if major.isdecimal() else 0


def describe(variables: Mapping[str, str]) -> dict[str, str] | None:
    """The selected JDK's home, version and vendor (empty if it doesn't say), or None."""
    try:
        find_java(variables)
    except Decided:
        return None
    home = find_home(variables)
    release = _read_release(home)
    return {
        "home": home,
        "version": release.get("JAVA_RUNTIME_VERSION") or release.get("JAVA_VERSION", ""),
        "vendor": release.get("IMPLEMENTOR", ""),
    }


@cache
def _read_release(home: str) -> dict[str, str]:
    try:
        with open(f"{home}/release", encoding="utf-8", errors="replace") as file:
            pairs = [line.strip().partition("=") for line in file]
    except OSError:
        return {}
    return {name: value.strip('"') for name, _, value in pairs}


def _program(name: str, search_path: str) -> str:
    # Not shutil.which: importing shutil brings in three compression libraries.
    return next(map(os.path.abspath, files_on_path(search_path, name, os.X_OK)), "")
