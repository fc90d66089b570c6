"""What earlier runs say about the order to start tests in. It never decides a result."""

import marshal
from collections.abc import Container
from contextlib import suppress

from tonga.model import BAD, UserError
from tonga.results.folder import ResultsFolder

_FILE = "history"
"""Reading results.xml instead would load lxml and parse every result before any test starts."""


class History:
    def __init__(self, folder: ResultsFolder) -> None:
        self.failed: set[str] = set()
        self.times: dict[str, float] = {}
        self._path = folder.file(_FILE)
        try:
            with open(self._path, "rb") as file:
                failed, times = marshal.loads(file.read())
            self.failed, self.times = set(failed), dict(times)
        except (OSError, EOFError, ValueError, TypeError):
            self._read_results(folder.kept.folders())

    def _read_results(self, runs: list[tuple[int, str]]) -> None:
        """For a folder that holds nothing else, as when CI has restored it."""
        if runs:
            from tonga.results.earlier import Earlier

            with suppress(UserError):
                earlier = Earlier(runs[0][1])
                self.failed, self.times = set(earlier.failed()), earlier.times

    def add(self, name: str, status: str, seconds: float) -> None:
        self.times[name] = seconds
        (self.failed.add if status in BAD else self.failed.discard)(name)

    def save(self, known: Container[str]) -> None:
        """Tests that this run left out keep their history, unless no list names them any more."""
        times = {name: seconds for name, seconds in self.times.items() if name in known}
        with suppress(OSError), open(self._path, "wb") as file:
            file.write(marshal.dumps((self.failed & times.keys(), times)))
