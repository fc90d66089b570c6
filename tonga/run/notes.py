"""What a test's own processes tell their worker.

Notes are appended to a file that is opened for each one, so a test holds no descriptor for
them, and its subshells can write at the same time.
"""

import mmap
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from tonga.model import SKIP_STATUS, GoldChange, Program, Verdict
from tonga.run.messages import Inbox, send
from tonga.run.system import private_file, stop_growth

MOST_SUBTESTS = 100_000
LARGEST_CAPTURE = 64 * 2**20
_MOST_COMPLAINTS = 100
_CHUNK = 2**16

SETTINGS = "settings"
"""The variables that its line and .cfg set."""
STEP = "step"
"""The time at which a step began, and its command."""
HANDED_BACK = "handed back"
"""The worker is to go on: the fields of a Legacy, and the last step's words if it has them."""
ASSIGNED = "assigned"
"""All that a fixture set, once its `start` has ended in any way."""
EXPORTS = "exports"
"""A fixture has started, and exported these."""
VERDICT = "verdict"
"""A verdict reached before the last step, with details."""
FAILURE = "failure"
"""Why the shell ended non-zero: a message, details and the command's words."""
ASSERTION = "assertion"
"""A failed assertion: the subtest's key or None, the reason, a message, details and a diff."""
SKIP = "skip"
SUBTEST_START = "subtest start"
SUBTEST_END = "subtest end"
GOLD = "gold"
"""The fields of each GoldChange that an assert_gold asks for."""
CAPTURE = "capture"
"""The files that a `run` is collecting into: each one's stream, path and inode."""
SCREENSHOT = "screenshot"
"""Pictures of a failure, each as a name and an image."""


def too_much_captured(stream: str) -> str:
    return f"run: {stream} is over the limit of {LARGEST_CAPTURE >> 20} MiB"


class Legacy(NamedTuple):
    """What a test's programs inherit from the shell that configured it."""

    environment: dict[str, str]
    umask: int | None = None
    limits: tuple[tuple[int, tuple[int, int]], ...] = ()
    """Empty unless this or the umask may have changed."""


class Complaint(NamedTuple):
    in_subtest: bool
    reason: str
    message: str
    details: str = ""
    diff: str = ""


class OpenSubtest:
    def __init__(self, outer: "OpenSubtest | None", name: str, started: float) -> None:
        self.outer = outer
        self.name = name
        self.started = started
        self.ended: float | None = None
        self.status = 0
        self.message = self.details = ""
        self.complained = self.skipped = False


class Notes:
    """What has been heard from one attempt."""

    def __init__(self) -> None:
        self.settings: Mapping[str, str | None] | None = None
        self.steps: list[tuple[float, str]] = []
        self.handed_back: Legacy | None = None
        self.program: Program | None = None
        self.assigned: Mapping[str, str | None] | None = None
        self.exports: dict[str, str] | None = None
        self.verdict: tuple[Verdict, str] | None = None
        self.failure: tuple[str, str, list[str]] | None = None
        self.complaints: list[Complaint] = []
        self.skip: str | None = None
        self.subtests: dict[object, OpenSubtest] = {}
        self.gold_changes: list[GoldChange] = []
        self.captures: dict[str, tuple[str, int]] = {}
        self.screenshots: list[tuple[str, bytes]] = []

    def hear(self, kind: str, *facts: Any) -> None:
        if kind == SETTINGS:
            self.settings = facts[0]
        elif kind == STEP:
            self.steps.append(facts)
        elif kind == HANDED_BACK:
            self.handed_back, self.program = Legacy(*facts[0]), facts[1] and Program(facts[1])
        elif kind == ASSIGNED:
            self.assigned = facts[0]
        elif kind == EXPORTS:
            self.exports = facts[0]
        elif kind == VERDICT:
            self.verdict = Verdict(*facts[0]), facts[1]
        elif kind == FAILURE:
            self.failure = facts
        elif kind == GOLD:
            self.gold_changes += map(GoldChange._make, facts)
        elif kind == CAPTURE:
            self.captures |= {path: (stream, inode) for stream, path, inode in facts}
        elif kind == SCREENSHOT:
            self.screenshots += facts
        elif kind == SUBTEST_START:
            self._start_subtest(*facts)
        else:
            self._hear_about(self.subtests.get(facts[0]), kind, facts[1:])

    def oversized_capture(self) -> str:
        """A complaint, if a `run` that goes on is past its limit. Its shell only waits."""
        for path, (stream, inode) in list(self.captures.items()):
            try:
                status = os.stat(path)
            except OSError:
                status = None
            if not status or status.st_ino != inode:
                del self.captures[path]
            elif status.st_size > LARGEST_CAPTURE:
                stop_growth(path)
                return too_much_captured(stream)
        return ""

    def _start_subtest(self, key: object, outer: object, name: str, started: float) -> None:
        if len(self.subtests) < MOST_SUBTESTS:
            self.subtests[key] = OpenSubtest(self.subtests.get(outer), name, started)
        elif not self.complaints:
            self.complaints.append(Complaint(False, "limit", f"over {MOST_SUBTESTS:,} subtests"))

    def _hear_about(self, subtest: OpenSubtest | None, kind: str, facts: Any) -> None:
        if kind == ASSERTION:
            if len(self.complaints) < _MOST_COMPLAINTS:
                self.complaints.append(Complaint(subtest is not None, *facts))
            if subtest and not subtest.complained:
                subtest.complained, subtest.message, subtest.details = True, facts[1], facts[2]
        elif kind == SKIP and not subtest:
            self.skip = facts[0]
        elif subtest and kind == SKIP:
            subtest.skipped, subtest.message = True, subtest.message or facts[0]
        elif subtest:
            subtest.ended, subtest.status = facts[:2]
            if not subtest.message:
                subtest.message, subtest.details = facts[2:]
            if subtest.outer and (subtest.complained or subtest.status not in (0, SKIP_STATUS)):
                subtest.outer.complained = True
                subtest.outer.message = subtest.outer.message or f"{subtest.name} failed"


class Notebook:
    """A worker's channel from its tests' processes."""

    def __init__(self, folder: str) -> None:
        self._fd, self._path = private_file(folder)
        self._flags = mmap.mmap(-1, 3)
        self._inbox = Inbox()
        self._read = 0

    def write(self, kind: str, *facts: Any) -> None:
        """Called in a test's process."""
        self._flags[0] = 1
        try:
            fd = os.open(self._path, os.O_WRONLY | os.O_APPEND)
            try:
                send(fd, (kind, *facts))
            finally:
                os.close(fd)
        except OSError:
            # As under `ulimit -n`. The note may have been a failed assertion.
            self._flags[1] = 1

    def announce_complaint(self) -> None:
        """Called first, since a process that is short of memory may get no further."""
        self._flags[0] = self._flags[2] = 1

    def lost_a_note(self, notes: Notes) -> bool:
        return bool(self._flags[1] or (self._flags[2] and not notes.complaints))

    def read_into(self, notes: Notes) -> None:
        while self._flags[0] and (data := os.pread(self._fd, _CHUNK, self._read)):
            self._read += len(data)
            for note in self._inbox.receive(data):
                notes.hear(*note)

    def clear(self) -> None:
        if self._flags[0]:
            os.ftruncate(self._fd, 0)
            self._flags[:] = bytes(3)
            self._inbox = Inbox()
            self._read = 0
