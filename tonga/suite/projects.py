"""The settings with which a project's tests run as they do under its own runner."""

import glob
import os
import shlex

from tonga.model import Entry

_MAVEN_TESTS = "/src/test/java/"
_PYTHON_PROJECT = ("pyproject.toml", "setup.py", "pytest.ini", "tox.ini")
_JAR_FOLDERS = ("lib", "libs", "target/dependency", "*/target/dependency")
_SYSTEM_JARS = "/usr/share/java"
_JARS_BY_PACKAGE = {
    b"org.junit.jupiter": (
        "junit-jupiter-engine",
        "junit-jupiter-params",
        "junit-platform-launcher",
    ),
    b"org.junit.Test": ("junit4",),
    b"org.junit.*": ("junit4",),
    b"org.junit.runner": ("junit4",),
    b"junit.framework": ("junit4",),
    b"org.testng": ("testng", "jcommander"),
}


def variables_for(entry: Entry) -> str:
    """Those of its line in a list."""
    module, in_maven_layout, _ = f"/{entry.source}".partition(_MAVEN_TESTS)
    if in_maven_layout:
        return _maven_variables(entry.root, module.removeprefix("/"))
    if entry.kind == "pytest":
        return _start_in(_python_project(entry))
    if entry.source.endswith(".bats"):
        return _start_in("")
    # Existing scripts mostly expect to start beside their files.
    return "CWD=source" if entry.kind in ("shell", "python", "tap") else ""


def _start_in(folder: str) -> str:
    return "CWD=" + shlex.quote(f"./{folder}".rstrip("/"))


def _python_project(entry: Entry) -> str:
    folder = entry.source
    while folder := os.path.dirname(folder):
        if any(os.path.exists(f"{entry.root}/{folder}/{name}") for name in _PYTHON_PROJECT):
            break
    return folder


def _maven_variables(root: str, module: str) -> str:
    def present(*folders: str) -> str:
        paths = (os.path.join(module, folder) for folder in folders)
        return ":".join(shlex.quote(path) for path in paths if os.path.isdir(f"{root}/{path}"))

    words = [_start_in(module)]
    if sources := present("src/main/java"):
        words.append(f"SOURCEPATH={sources}")
    if resources := present("src/test/resources", "src/main/resources"):
        words.append(f"CLASSPATH={resources}:$CLASSPATH")
    return " ".join(words)


def class_path(tests: list[Entry], root: str) -> str:
    """The project's own jars, and if no framework is among them, those that the system has."""
    jars = [jar for each in _JAR_FOLDERS for jar in glob.glob(f"{each}/*.jar", root_dir=root)]
    entries = sorted({os.path.dirname(jar) + "/*" for jar in jars})
    if not any(os.path.basename(jar).startswith(("junit", "testng")) for jar in jars):
        needed = {name for test in tests for name in _framework_jars(f"{root}/{test.source}")}
        entries += filter(os.path.exists, (f"{_SYSTEM_JARS}/{name}.jar" for name in sorted(needed)))
    return ":".join(entries)


def _framework_jars(source: str) -> list[str]:
    if os.path.isdir(source):
        source = f"{source}/{os.path.basename(source)}.java"
    if not os.path.isfile(source):
        return []
    with open(source, "rb") as file:
        text = file.read()
    return [jar for package, jars in _JARS_BY_PACKAGE.items() if package in text for jar in jars]
