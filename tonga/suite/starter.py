"""`tonga init`: a starter suite, and a list of the tests that a folder already has."""

import os
import shlex

from tonga.data import data_path
from tonga.model import Entry, UserError
from tonga.suite.discovery import discover
from tonga.suite.layout import CONFIGURATION, LIST_SUFFIX

_LIST = "all" + LIST_SUFFIX


def start_suite(folder: str) -> str:
    """Write the starter files, overwriting nothing, and say what was done."""
    try:
        os.makedirs(folder, exist_ok=True)
        lists = sorted(name for name in os.listdir(folder) if name.endswith(LIST_SUFFIX))
        if lists:
            raise UserError(f"{os.path.join(folder, lists[0])} exists, so this is a suite already")
        found = _existing_tests(folder)
        files = _starter_files()
        files[_LIST] += _lines_for(found)
        taken = [name for name in files if os.path.lexists(os.path.join(folder, name))]
        if set(taken) - {CONFIGURATION}:
            raise UserError(f"{os.path.join(folder, taken[0])} exists, and would be overwritten")
        made = [_write(folder, name, text) for name, text in files.items() if name not in taken]
    except OSError as problem:
        raise UserError(f"{problem.filename}: {problem.strerror}") from None
    listed = [f"listed {len(found)} existing test(s) in {_LIST}: check them"] if found else []
    place = "" if folder == "." else f"cd {shlex.quote(folder)} && "
    return "\n".join(
        [*(f"wrote {path}" for path in made), *listed, f"next: {place}tonga run --html\n"]
    )


def _existing_tests(folder: str) -> list[Entry]:
    return list(discover([folder], root=os.path.realpath(folder)))


def _starter_files() -> dict[str, str]:
    top = data_path("shell", "starter")
    files = {}
    for folder, _, names in sorted(os.walk(top)):
        for name in sorted(names):
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                files[os.path.relpath(file.name, top)] = file.read()
    return files


def _lines_for(entries: list[Entry]) -> str:
    if not entries:
        return ""
    lines = ["", "# Found in this folder. Remove the lines of any that are not tests."]
    for entry in entries:
        variant = "".join(entry.name.partition("#")[1:])
        name = entry.source + variant if variant else entry.name
        quoted = "'include'" if name.lower() == "include" else shlex.quote(name)
        # Existing scripts mostly expect to start beside their files.
        variables = "CWD=source" if entry.kind in ("shell", "python") else ""
        lines.append(f"{quoted:<23} {entry.kind:<17} {'found':<10} {variables}".rstrip())
    return "\n".join([*lines, ""])


def _write(folder: str, name: str, text: str) -> str:
    path = os.path.normpath(os.path.join(folder, name))
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "x", encoding="utf-8", errors="surrogateescape") as file:
        file.write(text)
    return path
