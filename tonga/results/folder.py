"""The results folder: who may use it, and what lies in it at each moment of a run."""

import errno
import fcntl
import os
import time
from contextlib import suppress

from tonga.model import LOG_FOLDER, RESULTS_MARKER, WORK_FOLDER, UserError
from tonga.results.journal import Summary, compose
from tonga.trees import remove_tree

RESULTS = "results.xml"
PAGE = "results.html"
JOURNAL = "journal"
TRACE = "trace.log"
_SET_ASIDE = "previous.xml"
_IGNORE = ".gitignore"
_CLEAN_UP_PATIENCE = 30


class FolderInUse(UserError):
    pass


class ResultsFolder:
    """Making one claims it for this run, or raises UserError having touched nothing."""

    def __init__(self, given: str) -> None:
        self.given = given
        self.path = os.path.realpath(given)
        self.is_new = not os.path.exists(self.path)
        self._set_aside = False
        try:
            self._claim()
        except OSError as problem:
            if problem.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise UserError(f"can't use {given} for results: {problem.strerror}") from None
        if os.path.exists(self.file(JOURNAL)):
            self.finish()

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    def _claim(self) -> None:
        if not self.is_new and not self._is_ours():
            raise UserError(
                f"{self.given} has other files in it: give -o a new or empty folder,"
                " or one that tonga made"
            )
        os.makedirs(self.path, exist_ok=True)
        self._marker = os.open(self.file(RESULTS_MARKER), os.O_RDWR | os.O_CREAT, 0o666)
        self.lock = os.open(self.path, os.O_RDONLY)
        """Workers hold this too, so that the next run waits for a killed run's to clean up."""
        if not _locked(self._marker, 0) or not _locked(self.lock, _CLEAN_UP_PATIENCE):
            raise FolderInUse(f"another run is using {self.given}: wait, or give -o another folder")
        with open(self.file(_IGNORE), "w") as file:
            file.write("*\n")

    def _is_ours(self) -> bool:
        names = set(os.listdir(self.path))
        if not names or RESULTS_MARKER in names:
            return True
        # Such as a folder that CI restored from an earlier job's files.
        if RESULTS in names and names <= {RESULTS, PAGE}:
            with open(self.file(RESULTS), "rb") as file:
                return b'\n<results version="' in file.read(100)
        return False

    def last_results(self) -> str | None:
        """The last run's file, unless that run was stopped before it had listed its tests."""
        return self.file(RESULTS) if os.path.exists(self.file(RESULTS)) else None

    def newest_results(self) -> str | None:
        """The newest results of any run, which say what to start first."""
        return next(filter(os.path.exists, map(self.file, (RESULTS, _SET_ASIDE))), None)

    def set_aside(self) -> None:
        """From now on, however this run ends, the last one's results can't pose as its own."""
        with suppress(FileNotFoundError):
            os.replace(self.file(RESULTS), self.file(_SET_ASIDE))
            self._set_aside = True

    def give_up(self) -> None:
        """No test will run, so put things back as they were."""
        if self._set_aside:
            os.replace(self.file(_SET_ASIDE), self.file(RESULTS))
        if self.is_new:
            remove_tree(self.path)

    def clear(self, keep_attempts: bool) -> None:
        """Remove the last run's files. Call it once the journal is published."""
        folders = () if keep_attempts else (WORK_FOLDER, LOG_FOLDER)
        for name in (RESULTS, _SET_ASIDE, PAGE, TRACE, *folders):
            remove_tree(self.file(name))

    def finish(self) -> Summary:
        """Turn the journal into results.xml."""
        partial = self.file(RESULTS + ".tmp")
        try:
            with open(partial, "wb", buffering=2**18) as out:
                summary = compose(self.file(JOURNAL), out)
            os.replace(partial, self.file(RESULTS))
        finally:
            remove_tree(partial)
        os.unlink(self.file(JOURNAL))
        with suppress(OSError):
            os.rmdir(self.file(WORK_FOLDER))
        return summary


def _locked(fd: int, patience: float) -> bool:
    deadline = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.02)
        else:
            return True
