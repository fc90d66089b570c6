"""The results folder: who may use it, and what lies in it at each moment of a run."""

import errno
import fcntl
import os
import time
from contextlib import suppress

from tonga.model import CACHE_FOLDER, LOG_FOLDER, RESULTS_MARKER, WORK_FOLDER, UserError
from tonga.results.journal import Summary, compose
from tonga.results.kept_runs import JOURNAL, PAGE, RESULTS, RUNS_FOLDER, KeptRuns, Unsettled
from tonga.trees import remove_tree

_IGNORE = ".gitignore"
_GUARDED = (WORK_FOLDER, LOG_FOLDER, CACHE_FOLDER, RUNS_FOLDER)
_CLEAN_UP_PATIENCE = 30


class FolderInUse(UserError):
    pass


class ResultsFolder:
    """Making one claims it for this run, or raises UserError having touched nothing."""

    def __init__(self, given: str) -> None:
        self.given = given
        self.path = os.path.realpath(given)
        self.is_new = not os.path.exists(self.path)
        self.kept = KeptRuns(self.path)
        self._set_aside: int | None = None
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
        self._mark()
        self.lock = os.open(self.path, os.O_RDONLY)
        """Workers hold this too, so that the next run waits for a killed run's to clean up."""
        self._lock(self.lock, _CLEAN_UP_PATIENCE)

    def _mark(self) -> None:
        os.makedirs(self.path, exist_ok=True)
        self._lock(os.open(self.file(RESULTS_MARKER), os.O_RDWR | os.O_CREAT, 0o666), 0)
        with open(self.file(_IGNORE), "w") as file:
            file.write("*\n")

    def _lock(self, fd: int, patience: float) -> None:
        if not _locked(fd, patience):
            raise FolderInUse(f"another run is using {self.given}: wait, or give -o another folder")

    def mend(self) -> None:
        """Claim it again if a test, or tonga.sh, has removed it or its files."""
        if not os.path.exists(self.file(RESULTS_MARKER)):
            self._mark()

    def guard_from_git_clean(self, work_area: str) -> None:
        """Until `finish`, make each folder in it look like a repository, which git clean spares.

        Not the results folder itself, which git would then no longer ignore.
        """
        stub = f"{work_area}/repository"
        for name in ("objects", "refs"):
            os.makedirs(f"{stub}/{name}")
        with open(f"{stub}/HEAD", "w") as file:
            file.write("ref: refs/heads/none\n")
        for name in _GUARDED:
            with suppress(OSError):
                os.makedirs(self.file(name), exist_ok=True)
                os.symlink(stub, self.file(f"{name}/.git"))

    def is_guarded(self) -> bool:
        return all(os.path.islink(self.file(f"{name}/.git")) for name in _GUARDED)

    def _is_ours(self) -> bool:
        names = set(os.listdir(self.path))
        if not names or RESULTS_MARKER in names:
            return True
        # Such as a folder that CI restored from an earlier job's files.
        if RESULTS in names and names <= {RESULTS, PAGE}:
            with open(self.file(RESULTS), "rb") as file:
                return b'\n<results version="' in file.read(100)
        return False

    def set_aside(self) -> None:
        """From now on, however this run ends, the last one's results can't pose as its own."""
        self._set_aside = self.kept.set_aside()

    def give_up(self) -> None:
        """No test will run, so put things back as they were."""
        if self._set_aside:
            self.kept.bring_back(self._set_aside)
        if self.is_new:
            remove_tree(self.path)

    def clear(self) -> None:
        """Remove the logs and kept folders that no results.xml speaks of."""
        for name in (WORK_FOLDER, LOG_FOLDER):
            remove_tree(self.file(name))

    def finish(self) -> Summary:
        """Turn the journal into results.xml."""
        self.kept.set_aside()
        partial = self.file(RESULTS + ".tmp")
        unsettled = Unsettled(self.path, self.kept.next_number())
        try:
            with open(partial, "wb", buffering=2**18) as out:
                summary = compose(self.file(JOURNAL), out, unsettled.add)
            needed = unsettled.save()
            os.replace(partial, self.file(RESULTS))
        finally:
            remove_tree(partial)
        os.unlink(self.file(JOURNAL))
        for name in _GUARDED:
            with suppress(OSError):
                os.unlink(self.file(f"{name}/.git"))
            with suppress(OSError):
                os.rmdir(self.file(name))
        self.kept.prune(needed)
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
