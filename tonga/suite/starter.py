"""`tonga init`: a starter suite, and a list of the tests that a folder already has."""

import os
import shlex

from tonga.data import data_path
from tonga.model import Entry, UserError
from tonga.suite import jtreg
from tonga.suite.discovery import discover
from tonga.suite.drafting import draft
from tonga.suite.layout import CONFIGURATION, LIST_SUFFIX
from tonga.suite.lines import JTREG
from tonga.suite.projects import class_path
from tonga.suite.saved_answers import SAVED_ANSWERS

_LIST = "all" + LIST_SUFFIX
_HEADING = """\
# Each line has a test's name or a glob, its type, and any keywords and variables.
# Run them all with `tonga run`, or a part with `tonga run FOLDER`.
"""
_ABOUT_JARS = """
# The jars that the Java tests need, with colons between them. For a Maven project, run
# `mvn dependency:copy-dependencies` and name 'target/dependency/*'.
"""


def start_suite(folder: str, results_folder: str) -> str:
    """Write the starter files, overwriting nothing, and say what was done."""
    try:
        os.makedirs(folder, exist_ok=True)
        lists = sorted(name for name in os.listdir(folder) if name.endswith(LIST_SUFFIX))
        if lists:
            raise UserError(f"{os.path.join(folder, lists[0])} exists, so this is a suite already")
        files, advice = _plan(folder)
        taken = [name for name in files if os.path.lexists(os.path.join(folder, name))]
        if set(taken) - {CONFIGURATION}:
            raise UserError(f"{os.path.join(folder, taken[0])} exists, and would be overwritten")
        made = [_write(folder, name, text) for name, text in files.items() if name not in taken]
        made += _keep_out_of_git(folder, [SAVED_ANSWERS, f"{results_folder}/"])
    except OSError as problem:
        raise UserError(f"{problem.filename}: {problem.strerror}") from None
    place = "" if folder == "." else f"cd {shlex.quote(folder)} && "
    return "\n".join([*made, *advice, f"next: {place}tonga run --html\n"])


def _plan(folder: str) -> tuple[dict[str, str], list[str]]:
    """The files' texts, and what the user should look at. Examples are for a folder of no tests."""
    root, files = os.path.realpath(folder), _starter_files()
    tests, lines = draft(_existing_tests(folder), root)
    if not tests:
        return files | {_LIST: files[_LIST] + lines}, []
    files = {_LIST: _HEADING + lines, CONFIGURATION: files[CONFIGURATION]}
    advice = [f"{_LIST} lists what looks like a test here: check it"]
    if java := [test for test in tests if test.kind in ("junit", "testng")]:
        files[CONFIGURATION] += f"{_ABOUT_JARS}CLASSPATH={shlex.quote(class_path(java, root))}\n"
        advice.append(f"check that CLASSPATH, in {CONFIGURATION}, has the jars that the tests need")
    return files, advice


def _keep_out_of_git(folder: str, patterns: list[str]) -> list[str]:
    """Add those that .gitignore lacks. Says so if that changed it."""
    path = os.path.normpath(os.path.join(folder, ".gitignore"))
    with open(path, "a+", encoding="utf-8", errors="surrogateescape", newline="") as file:
        file.seek(0)
        text = file.read()
        present = {line.rstrip().strip("/") for line in text.removeprefix("\ufeff").splitlines()}
        missing = [pattern for pattern in patterns if pattern.strip("/") not in present]
        if missing:
            end = "\r\n" if "\r\n" in text else "\n"
            file.write(end * (text[-1:] not in ("", "\n")) + end.join(missing) + end)
    return [f"added {' and '.join(missing)} to {path}"] if missing else []


def _existing_tests(folder: str) -> list[Entry]:
    root = os.path.realpath(folder)
    sources = [os.path.relpath(path, root) for path in jtreg.roots_below(root)]
    suites = [Entry(source, JTREG, source, (), "", root, folder, 0) for source in sources]
    return [*suites, *discover([folder], root=root)]


def _starter_files() -> dict[str, str]:
    top = data_path("shell", "starter")
    files = {}
    for folder, _, names in sorted(os.walk(top)):
        for name in sorted(names):
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                files[os.path.relpath(file.name, top)] = file.read()
    return files


def _write(folder: str, name: str, text: str) -> str:
    path = os.path.normpath(os.path.join(folder, name))
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "x", encoding="utf-8", errors="surrogateescape") as file:
        file.write(text)
    return f"wrote {path}"
