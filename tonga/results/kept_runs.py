"""The earlier runs that a results folder keeps, each as runs/N, where N counts upwards."""

import marshal
import os
import re
from contextlib import suppress

from tonga.model import BAD, LOG_FOLDER, NOT_RUN, WORK_FOLDER, UserError
from tonga.results.text import counted
from tonga.trees import remove_tree, replacing

RESULTS = "results.xml"
PAGE = "results.html"
JOURNAL = "journal"
TRACE = "trace.log"
RUNS_FOLDER = "runs"
MOST_RUNS = 10
"""With the latest."""
MOST_BYTES = 2**30
"""Of the earlier runs together."""
_MOST_WITH_FAILURES = 100
_EVIDENCE = (WORK_FOLDER, LOG_FOLDER, PAGE, TRACE)
_SIZE = "evidence-size"
_UNSETTLED = "unsettled"


class KeptRuns:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._runs = os.path.join(folder, RUNS_FOLDER)

    def _numbers(self) -> list[int]:
        """The newest first."""
        try:
            names = os.listdir(self._runs)
        except OSError:
            return []
        return sorted((int(n) for n in names if n.isascii() and n.isdecimal()), reverse=True)

    def next_number(self) -> int:
        """The number that the latest run will have once another follows it."""
        return max(self._numbers(), default=0) + 1

    def folders(self) -> list[tuple[int, str]]:
        """Each run's number and folder, the latest first."""
        numbered = [(self.next_number(), self._folder)]
        numbered += [(number, f"{self._runs}/{number}") for number in self._numbers()]
        return [
            (number, folder)
            for number, folder in numbered
            if os.path.exists(f"{folder}/{RESULTS}") or os.path.exists(f"{folder}/{JOURNAL}")
        ]

    def set_aside(self) -> int | None:
        """Make the latest run an earlier one, and return its number."""
        if not os.path.exists(f"{self._folder}/{RESULTS}"):
            return None
        number = self.next_number()
        os.makedirs(f"{self._runs}/{number}")
        _move_run(self._folder, f"{self._runs}/{number}")
        return number

    def bring_back(self, number: int) -> None:
        _move_run(f"{self._runs}/{number}", self._folder)
        with suppress(OSError):
            os.rmdir(f"{self._runs}/{number}")
            os.rmdir(self._runs)

    def prune(self, needed: set[int]) -> None:
        """Hold the limits. The runs in `needed` keep their results.xml beyond them."""
        room = MOST_BYTES
        for place, number in enumerate(self._numbers(), 2):
            folder = f"{self._runs}/{number}"
            room -= _size_of(f"{folder}/{RESULTS}")
            is_listed = place <= MOST_RUNS and (room >= 0 or place == 2)
            if not is_listed and (number not in needed or place > _MOST_WITH_FAILURES):
                remove_tree(folder)
            elif is_listed and (size := _evidence_size(folder)) <= room:
                room -= size
            else:
                for name in (*_EVIDENCE, _SIZE):
                    remove_tree(f"{folder}/{name}")


def _move_run(source: str, destination: str) -> None:
    for name in (RESULTS, *_EVIDENCE):
        with suppress(FileNotFoundError):
            os.rename(f"{source}/{name}", f"{destination}/{name}")


def _size_of(path: str) -> int:
    try:
        return os.lstat(path).st_blocks * 512
    except OSError:
        return 0


def _evidence_size(folder: str) -> int:
    """Measured once, since kept folders may hold very many files."""
    with suppress(OSError, ValueError), open(f"{folder}/{_SIZE}") as file:
        return int(file.read())
    size = 0
    for top in [f"{folder}/{name}" for name in _EVIDENCE if os.path.exists(f"{folder}/{name}")]:
        size += _size_of(top)
        with suppress(RecursionError):
            for parent, folders, files in os.walk(top):
                size += sum(_size_of(f"{parent}/{name}") for name in folders + files)
    if size:
        with suppress(OSError), open(f"{folder}/{_SIZE}", "w") as file:
            file.write(str(size))
    return size


class Unsettled:
    """For each test whose latest result is bad, the run that has it, which --failed will need."""

    def __init__(self, folder: str, latest: int) -> None:
        self._path = os.path.join(folder, _UNSETTLED)
        self._latest = latest
        self._runs: dict[tuple[bytes, bytes], int] = {}
        with suppress(OSError, EOFError, ValueError, TypeError), open(self._path, "rb") as file:
            self._runs = dict(marshal.load(file))

    def add(self, identity: bytes, status: str) -> None:
        """Take in a test of the latest run, by its attributes as the journal has them."""
        is_bad = status in BAD or status == NOT_RUN
        if is_bad or self._runs:
            label = identity.partition(b' label="')[2].partition(b'"')[0]
            key = label, identity.split(b'"', 2)[1]
            if is_bad:
                self._runs[key] = self._latest
            else:
                self._runs.pop(key, None)

    def save(self) -> set[int]:
        """Returns the runs that are needed."""
        if self._runs:
            with replacing(self._path) as file:
                marshal.dump(self._runs, file)
        else:
            remove_tree(self._path)
        return set(self._runs.values())


def resolve(given: str, usual_folder: str) -> str:
    """The folder that @N or FOLDER@N stands for, where @1 is the latest. Other paths stay."""
    match = re.fullmatch(r"(?s)(.*)@([0-9]{1,9})", given)
    if not match or os.path.lexists(given):
        return given
    folder = match[1] or usual_folder
    runs = KeptRuns(folder).folders()[:MOST_RUNS]
    if not 1 <= int(match[2]) <= len(runs):
        advice = "; @1 is the latest, and `tonga runs` lists them" if runs else ""
        raise UserError(f"{given}: {folder} has {counted(len(runs), 'run')}{advice}")
    return runs[int(match[2]) - 1][1]
