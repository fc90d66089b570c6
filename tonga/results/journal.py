"""The file that a run appends each result to, and from which results.xml is made.

A record is fields of ready XML, separated by control characters that XML can't hold. A record
that a kill cut short has no end mark, and is ignored. The run holds a lock on the file, by which
a follower knows that it is alive.
"""

import fcntl
import os
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

from tonga.model import BAD, NOT_RUN, STATUSES, UserError

FORMAT_VERSION = 1
_MAGIC = b"tonga journal %d" % FORMAT_VERSION
GAP = b"\x1f"
_END = b"\x1e\n"
RUN, TEST, ATTEMPT, RESULT, CLOCK = b"R", b"T", b"A", b"F", b"C"
ENVIRONMENT, FIXTURE, ACTIVITY, CLOSED, HEAD = b"E", b"X", b"S", b"Z", b"H"
_NOT_RUN = b'status="not-run" time="0"'


class Summary(NamedTuple):
    counts: Counter[str]
    flaky: int
    quarantined: int
    """How many of the failures and errors are in quarantine."""
    carried: int
    """How many of the results are from earlier runs."""

    @property
    def all_well(self) -> bool:
        bad = sum(self.counts[status] for status in BAD) - self.quarantined
        return not bad and not self.counts[NOT_RUN]

    def element(self) -> bytes:
        counts = "".join(f' {status}="{self.counts[status]}"' for status in STATUSES)
        carried = f' carried="{self.carried}"' if self.carried else ""
        return f'  <summary total="{self.counts.total()}"{counts}{carried}/>\n'.encode()


class Journal:
    """Tests are numbered in the order in which they are added."""

    def __init__(self, path: str, run_id: str, started: str, selection: str) -> None:
        self._path = path
        self._file = self._open()
        self._tests = 0
        self._write(_MAGIC)
        self._write(RUN, f'id="{run_id}" started="{started}"'.encode(), selection.encode())

    def _open(self) -> BinaryIO:
        file = open(self._path + ".tmp", "w+b")  # noqa: SIM115 - open until close()
        fcntl.flock(file, fcntl.LOCK_EX)
        return file

    def add_to_head(self, element: bytes) -> None:
        """It follows the run's own selection."""
        self._write(HEAD, element)

    def add_test(self, identity: bytes) -> int:
        self._file.write(TEST + GAP + identity + _END)
        self._tests += 1
        return self._tests - 1

    def add_attempt(self, number: int, final: bool, attributes: bytes, body: bytes) -> None:
        self._write(RESULT if final else ATTEMPT, b"%d" % number, attributes, body)

    def add_environment(self, element: bytes) -> None:
        self._write(ENVIRONMENT, element)

    def add_fixture(self, element: bytes) -> None:
        self._write(FIXTURE, element)

    def add_activity(self, elements: str) -> None:
        """What goes on now. It is for followers, and doesn't reach results.xml."""
        self._write(ACTIVITY, elements.encode())

    def _write(self, *fields: bytes) -> None:
        self._file.write(GAP.join(fields) + _END)

    def publish(self) -> None:
        """Give the journal its name, once it lists every test."""
        self._file.flush()
        os.replace(self._path + ".tmp", self._path)

    @property
    def is_removed(self) -> bool:
        return not os.access(self._path, os.F_OK)

    def publish_again(self) -> None:
        """After a test has removed it: the open file still has every record."""
        with self._file as removed:
            self._file = self._open()
            removed.seek(0)
            while block := removed.read(2**20):
                self._file.write(block)
        self.publish()

    def flush(self, seconds: float) -> None:
        self._write(CLOCK, b"%.3f" % seconds)
        self._file.flush()

    def close(self) -> None:
        self._write(CLOSED)
        self._file.close()


def check_format(file: BinaryIO) -> None:
    """Read past a journal's first record."""
    if file.read(len(_MAGIC + _END)) != _MAGIC + _END:
        raise UserError(f"{file.name}: not a journal that this version of tonga can read")


def whole_records(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each further record, with its offset. The file is left at the end of the last."""
    offset, pending = file.tell(), b""
    while block := file.read(max(2**18, len(pending))):
        *records, pending = (pending + block).split(_END)
        for record in records:
            yield offset, record
            offset += len(record) + len(_END)
    file.seek(offset)


class _Index:
    """Where each test's records are. Their text stays on disk, so memory doesn't grow with it."""

    def __init__(self, file: BinaryIO) -> None:
        self._fd = file.fileno()
        self.run = self.selection = b""
        self.environments: list[bytes] = []
        self.seconds = b"0"
        self._tests = array("q")
        self._fixtures: list[tuple[int, int]] = []
        self._attempts: dict[int, list[tuple[int, int]]] = {}
        check_format(file)
        for offset, record in whole_records(file):
            self._add(offset, record)

    def _add(self, offset: int, record: bytes) -> None:
        kind = record[:1]
        if kind == TEST:
            self._tests.extend((offset + 2, len(record) - 2, 0, 0))
        elif kind in (RESULT, ATTEMPT):
            end = record.index(GAP, 2)
            number, span = int(record[2:end]), (offset + end + 1, len(record) - end - 1)
            if kind == RESULT:
                self._tests[4 * number + 2], self._tests[4 * number + 3] = span
            else:
                self._attempts.setdefault(number, []).append(span)
        elif kind == CLOCK:
            self.seconds = record[2:]
        elif kind == FIXTURE:
            self._fixtures.append((offset + 2, len(record) - 2))
        elif kind == ENVIRONMENT:
            self.environments.append(record[2:])
        elif kind == HEAD:
            self.selection += b"  %s\n" % record[2:]
        elif kind == RUN:
            _, self.run, self.selection = record.split(GAP)

    @property
    def complete(self) -> bool:
        return all(self._tests[3::4])

    def fixtures(self) -> Iterator[bytes]:
        return (os.pread(self._fd, size, at) for at, size in self._fixtures)

    def tests(self) -> Iterator[tuple[bytes, bytes, Iterable[bytes]]]:
        """Each test's identity, its result or nothing, and its other attempts."""
        fd, numbers = self._fd, iter(self._tests)
        for number, spans in enumerate(zip(numbers, numbers, numbers, numbers, strict=True)):
            others = self._attempts.get(number)
            attempts = (os.pread(fd, size, at) for at, size in others) if others else ()
            yield os.pread(fd, spans[1], spans[0]), os.pread(fd, spans[3], spans[2]), attempts


def compose(
    journal_path: str, out: BinaryIO, on_test: Callable[[bytes, str], None] | None = None
) -> Summary:
    """Write the results file that a journal stands for, whether or not its run ended.

    `on_test` is given each test's identity and status.
    """
    with open(journal_path, "rb") as file:
        index = _Index(file)
        complete = b"true" if index.complete else b"false"
        out.write(
            b'<?xml version="1.0" encoding="UTF-8"?>\n'
            b'<results version="%d" %s time="%s" complete="%s">\n'
            % (FORMAT_VERSION, index.run, index.seconds, complete)
        )
        out.writelines([*dict.fromkeys(index.environments), index.selection])
        out.writelines(b"  %s\n" % fixture for fixture in index.fixtures())
        summary = _write_tests(index, out, on_test)
    out.write(summary.element() + b"</results>\n")
    return summary


def _write_tests(
    index: _Index, out: BinaryIO, on_test: Callable[[bytes, str], None] | None
) -> Summary:
    known = {status.encode(): status for status in STATUSES}
    counts = dict.fromkeys(STATUSES, 0)
    flaky = quarantined = carried = 0
    for identity, result, attempts in index.tests():
        attributes, _, body = (result or _NOT_RUN).partition(GAP)
        status = known[attributes.split(b'"', 2)[1]]
        counts[status] += 1
        flaky += b' flaky="' in attributes
        carried += b' run="' in attributes
        if on_test:
            on_test(identity, status)
        quarantined += status in BAD and b' quarantined="' in identity
        out.write(b"  <test %s %s>%s" % (identity, attributes, body))
        for attempt in attempts:
            out.write(b"\n    <attempt %s</attempt>" % attempt.replace(GAP, b">"))
        out.write(b"</test>\n")
    return Summary(Counter(counts), flaky, quarantined, carried)
