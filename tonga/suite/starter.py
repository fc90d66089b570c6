"""`tonga init`: a starter suite, and a list of the tests that a folder already has."""

import os
import re
import shlex

from tonga.data import data_path
from tonga.model import Entry, UserError
from tonga.suite import jtreg
from tonga.suite.discovery import discover
from tonga.suite.layout import CONFIGURATION, LIST_SUFFIX
from tonga.suite.lines import JTREG
from tonga.suite.saved_answers import SAVED_ANSWERS

_LIST = "all" + LIST_SUFFIX
_NAMED_AS_TEST = re.compile(r"(?i:test|spec\b|check)|(^|/)t/")
_NAMED_AS_TOOL = re.compile(r"(?i)build|clean|config|deploy|install|publish|release|setup|scripts/")
_FRAMEWORKS = (JTREG, "junit", "testng", "pytest", "tap")
_PROJECT_FILES = {"src", "Makefile", "CMakeLists.txt", "pyproject.toml", "setup.py", "pom.xml"}


def start_suite(folder: str, results_folder: str) -> str:
    """Write the starter files, overwriting nothing, and say what was done."""
    try:
        os.makedirs(folder, exist_ok=True)
        lists = sorted(name for name in os.listdir(folder) if name.endswith(LIST_SUFFIX))
        if lists:
            raise UserError(f"{os.path.join(folder, lists[0])} exists, so this is a suite already")
        found = _existing_tests(folder)
        files = _starter_files()
        files[_LIST] += _lines_for(found, not _PROJECT_FILES.isdisjoint(os.listdir(folder)))
        taken = [name for name in files if os.path.lexists(os.path.join(folder, name))]
        if set(taken) - {CONFIGURATION}:
            raise UserError(f"{os.path.join(folder, taken[0])} exists, and would be overwritten")
        made = [_write(folder, name, text) for name, text in files.items() if name not in taken]
        made += _keep_out_of_git(folder, [SAVED_ANSWERS, f"{results_folder}/"])
    except OSError as problem:
        raise UserError(f"{problem.filename}: {problem.strerror}") from None
    listed = [f"{_LIST} lists what looks like a test here: check it"] if found else []
    place = "" if folder == "." else f"cd {shlex.quote(folder)} && "
    return "\n".join(
        [*(f"wrote {path}" for path in made), *listed, f"next: {place}tonga run --html\n"]
    )


def _keep_out_of_git(folder: str, patterns: list[str]) -> list[str]:
    """Add those that .gitignore lacks. Returns its path if that changed it."""
    path = os.path.normpath(os.path.join(folder, ".gitignore"))
    with open(path, "a+", encoding="utf-8", errors="surrogateescape", newline="") as file:
        file.seek(0)
        text = file.read()
        present = {line.rstrip().strip("/") for line in text.removeprefix("\ufeff").splitlines()}
        missing = [pattern for pattern in patterns if pattern.strip("/") not in present]
        if missing:
            end = "\r\n" if "\r\n" in text else "\n"
            file.write(end * (text[-1:] not in ("", "\n")) + end.join(missing) + end)
    return [path] if missing else []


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


def _lines_for(entries: list[Entry], is_project: bool) -> str:
    """A project's other scripts could do harm if run as tests, so their lines are comments."""
    tests, others = [], []
    for entry in entries:
        if entry.kind in _FRAMEWORKS or _NAMED_AS_TEST.search(entry.source):
            tests.append(_line(entry))
        elif is_project or _NAMED_AS_TOOL.search(entry.source):
            others.append("# " + _line(entry))
        else:
            tests.append(_line(entry))
    sections = {
        "Tests found in this folder": tests,
        "Uncomment any of these that is a test": others,
    }
    return "".join(f"\n# {title}.\n{''.join(lines)}" for title, lines in sections.items() if lines)


def _line(entry: Entry) -> str:
    variant = "".join(entry.name.partition("#")[1:])
    name = entry.source + variant if variant else entry.name
    quoted = "'include'" if name.lower() == "include" else shlex.quote(name)
    # Existing scripts mostly expect to start beside their files.
    variables = "CWD=source" if entry.kind in ("shell", "python", "tap") else ""
    return f"{quoted:<23} {entry.kind:<17} {'found':<10} {variables}".rstrip() + "\n"


def _write(folder: str, name: str, text: str) -> str:
    path = os.path.normpath(os.path.join(folder, name))
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "x", encoding="utf-8", errors="surrogateescape") as file:
        file.write(text)
    return path
