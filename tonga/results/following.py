"""Follows a results folder while its run goes on, reading each part of the journal once."""

import fcntl
import os
import time
from contextlib import suppress
from html import unescape
from typing import BinaryIO, NamedTuple

from lxml import etree

from tonga.model import BAD, NOT_RUN, UserError
from tonga.results import journal
from tonga.results.kept_runs import JOURNAL, RESULTS
from tonga.results.reading import Element, ValidStream

WAITING, RUNNING, ENDED, KILLED = "waiting", "running", "ended", "killed"
_MESSAGE_LENGTH = 300


class Outcome(NamedTuple):
    number: int
    status: str
    message: str
    """Only for a failure or an error."""


class Board:
    """What is known of one run. Its lists only grow, so a reader can ask for just the new part."""

    def __init__(self, state: str) -> None:
        self.key = os.urandom(8).hex()
        self.state = state
        self.seconds = self.quiet_seconds = 0.0
        self.names: list[str] = []
        self.outcomes: list[Outcome] = []
        self.ended_fixtures: dict[str, str] = {}
        """The status of each one's last life."""
        self.activity = etree.Element("activity")

    def add_outcome(self, number: int, test: Element) -> None:
        status = test.get("status", "")
        message = test.findtext("message") or "" if status in BAD else ""
        self.outcomes.append(Outcome(number, status, message[:_MESSAGE_LENGTH]))

    def add_fixture(self, fixture: Element) -> None:
        self.ended_fixtures[fixture.get("name", "")] = fixture.get("status", "")


class Follower:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._board = Board(WAITING)
        self._journal: BinaryIO | None = None
        self._results: tuple[int, int] | None = None

    def look(self) -> Board:
        """The folder's newest run, as of now. Raises UserError."""
        try:
            return self._newest()
        except OSError as problem:
            refusal = UserError(f"{self._folder}: {problem.strerror}")
        except (etree.XMLSyntaxError, ValueError, IndexError):
            refusal = UserError(f"{self._folder}: its journal is damaged")
        except UserError as problem:
            refusal = problem
        # Or the next look would go on from the middle of what can't be read.
        self._let_go()
        raise refusal

    def _newest(self) -> Board:
        with suppress(FileNotFoundError):
            return self._follow(os.path.join(self._folder, JOURNAL))
        self._let_go()
        with suppress(FileNotFoundError):
            return self._recall(os.path.join(self._folder, RESULTS))
        self._board, self._results = Board(WAITING), None
        return self._board

    def _let_go(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    def _follow(self, path: str) -> Board:
        if not (self._journal and _is_at(self._journal, path)):
            self._let_go()
            self._journal = open(path, "rb")  # noqa: SIM115 - open while it is followed
            self._board, self._results = Board(RUNNING), None
        if not self._journal.tell():
            journal.check_format(self._journal)
        # Asked before reading, or a run that ends in between would seem killed.
        is_alive = _is_locked(self._journal)
        _read_on(self._journal, self._board)
        if not is_alive and self._board.state == RUNNING:
            self._board.state = KILLED
        elif self._board.state == RUNNING:
            # The journal's clock stands still while no test ends.
            written = os.fstat(self._journal.fileno()).st_mtime
            self._board.quiet_seconds = max(0.0, time.time() - written)
        return self._board

    def _recall(self, path: str) -> Board:
        facts = os.stat(path)
        if self._results != (facts.st_ino, facts.st_mtime_ns):
            self._board, self._results = _finished(path), (facts.st_ino, facts.st_mtime_ns)
        return self._board


def _is_at(file: BinaryIO, path: str) -> bool:
    return os.path.samestat(os.fstat(file.fileno()), os.stat(path))


def _is_locked(file: BinaryIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def _read_on(file: BinaryIO, board: Board) -> None:
    parser, activity = etree.XMLParser(huge_tree=True), None
    for _, record in journal.whole_records(file):
        kind, *fields = record.split(journal.GAP)
        if kind == journal.TEST:
            board.names.append(unescape(fields[0].split(b'"', 2)[1].decode()))
        elif kind == journal.RESULT:
            test = etree.fromstring(b"<test %s>%s</test>" % (fields[1], fields[2]), parser)
            board.add_outcome(int(fields[0]), test)
        elif kind == journal.FIXTURE:
            board.add_fixture(etree.fromstring(fields[0], parser))
        elif kind == journal.CLOCK:
            board.seconds = float(fields[0])
        elif kind == journal.ACTIVITY:
            activity = fields[0]
        elif kind == journal.CLOSED:
            board.state = ENDED
    if activity is not None:
        board.activity = etree.fromstring(b"<activity>%s</activity>" % activity, parser)


def _finished(path: str) -> Board:
    board, stream = Board(ENDED), ValidStream(path)
    for number, test in enumerate(stream.tests()):
        board.names.append(test.get("name", ""))
        if test.get("status") != NOT_RUN:
            board.add_outcome(number, test)
    for fixture in stream.rest.iterfind("fixture"):
        board.add_fixture(fixture)
    board.seconds = float(stream.rest.get("time", ""))
    return board
