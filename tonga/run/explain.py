"""Puts the cause of a failure into words."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tonga.signals import signal_name

if TYPE_CHECKING:
    from tonga.sh.failure import Failure

_CALLS_SHOWN = 20
_COMPLAINT = re.compile(r"No such file|not found|can(?:not|'t| not) (?:open|find|read)", re.I)
_RELATIVE_PATH = re.compile(r"(?<![\w/.+-])[\w.][\w./+-]*+(?!:\d)")
_CRASH_REPORT = re.compile(rb"is saved as:\s+# (\S.*?hs_err_pid\d+\.log|/\S.*)")


def place(path: str, line: int, root: str) -> str:
    return f"{path.removeprefix(root + '/')}:{line}"


def source_line(where: str, root: str) -> str:
    import linecache

    path, _, line = where.rpartition(":")
    text = linecache.getline(os.path.join(root, path), int(line)).strip()
    return f"{where}: {text}\n" if text else ""


def describe(failure: "Failure", root: str, cause: str = "") -> tuple[str, str]:
    """A message that starts with the place, and the details behind it."""
    from tonga.run.slips import slip_in

    where = place(failure.path, failure.line, root)
    command = shlex.join(failure.argv)
    source = failure.source.strip()
    details = [f"source: {source}"] if source else []
    if command and command != source:
        details.append(f"ran as: {command}")
    if not cause:
        details.append(f"status: {failure.status}{_signal_note(failure.status)}")
    details += _call_chain(failure.calls, root)
    if slip := slip_in(failure):
        details.append(f"hint: {slip}")
    return f"{where}: {cause or failure.message or command or source}", "\n".join(details)


def _signal_note(status: int) -> str:
    return f" (as after {signal_name(status - 128)})" if 128 < status < 160 else ""


def _call_chain(calls: list[tuple[str, str, int]], root: str) -> list[str]:
    lines = [
        f"in {name}, called at {place(path, line, root)}" for name, path, line in calls if line
    ]
    if len(lines) > _CALLS_SHOWN:
        half = _CALLS_SHOWN // 2
        lines[half:-half] = [f"... {len(lines) - _CALLS_SHOWN} more calls ..."]
    return lines


def ending(returncode: int) -> str:
    if returncode < 0:
        return f"was killed by {signal_name(-returncode)}"
    return f"ended with status {returncode}"


def start_folder_hint(words: Iterable[str], said: list[str], folders: dict[str, str]) -> str:
    """Advice for a test that looked in its own folder for a file that lies among its sources."""
    complaints = " ".join(filter(_COMPLAINT.search, said))
    for word in [*_RELATIVE_PATH.findall(complaints)[:200], *words]:
        if os.path.exists(f"{folders['WORKDIR']}/{word}"):
            continue
        # A project's root has folders with everyday names, such as "test".
        for name, setting, exists in (
            ("TESTDIR", "source", os.path.exists),
            ("TESTBASE", ".", os.path.exists if "/" in word else os.path.isfile),
        ):
            if exists(f"{folders[name]}/{word}"):
                return (
                    f"hint: {word} is not in the test's own folder, but it is in ${name}:"
                    f' use "${name}/{word.removeprefix("./")}", or set CWD={setting} to start there'
                )
    return ""


def keep_crash_reports(output: bytes, workdir: str, kept: str, root: str) -> list[str]:
    """Name each crashed JVM's report, moving it out of the sources if it was left there."""
    named = {os.fsdecode(path) for path in _CRASH_REPORT.findall(output)}
    if os.access(workdir, os.R_OK | os.X_OK) and os.path.isdir(workdir):
        named |= {f"{workdir}/{n}" for n in os.listdir(workdir) if n.startswith("hs_err_pid")}
    sentences = []
    for path in sorted(filter(os.path.isfile, named)):
        name = os.path.basename(path)
        among_sources = path.startswith(root + "/") and not path.startswith(workdir + "/")
        if among_sources and re.fullmatch(r"hs_err_pid\d+\.log", name) and os.path.isdir(workdir):
            import shutil

            path = shutil.move(path, f"{workdir}/{name}")
        # The folder is about to move into the results.
        sentences.append(f"a JVM crashed; its report is {path.replace(workdir, kept, 1)}")
    return sentences
