"""Shows how far a run has got: live on a terminal, and as an occasional plain line elsewhere."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tonga.cli.display import duration
from tonga.cli.streams import say
from tonga.model import BAD, Entry
from tonga.results.text import one_line
from tonga.run import clock

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

_RUNNING_SHOWN = 8


class Progress:
    first_after = interval = 30.0

    def __init__(self, entries: Sequence[Entry], times: Mapping[str, float]) -> None:
        """Earlier times weight the estimate, since the slowest tests start first."""
        self._entries = entries
        self._times = times
        self._usual = max(sum(times.values()) / len(times), 1e-3) if times else 1.0
        self._work = sum(map(self._weight, entries)) if times else float(len(entries))
        self._work_done = 0.0
        self._done = self._bad = 0
        self._began = clock.now()
        self._due = self._began + self.first_after

    def _weight(self, entry: Entry) -> float:
        return max(self._times.get(entry.name, self._usual), 1e-3)

    def count(self, position: int, status: str) -> None:
        self._done += 1
        self._bad += status in BAD
        self._work_done += self._weight(self._entries[position])

    def tick(self, running: list[int]) -> None:
        if clock.now() >= self._due:
            self._due = clock.now() + self.interval
            self._show(running)

    def _state(self) -> str:
        elapsed = clock.now() - self._began
        parts = [f"{self._done}/{len(self._entries)} done", f"{self._bad} failed"]
        if self._work_done:
            left = elapsed * max(0.0, self._work - self._work_done) / self._work_done
            parts.append(f"about {duration(round(left)).replace('.00', '')} left")
        return ", ".join(parts)

    def _show(self, running: list[int]) -> None:
        names = ", ".join(one_line(self._entries[p].name) for p in running[:_RUNNING_SHOWN])
        say(f"{self._state()}; running {names}\n" if names else f"{self._state()}\n")

    def clear(self) -> None:
        """Make room for other text."""


class LiveProgress(Progress):
    # A run that is over sooner needn't wait for rich to load.
    first_after = 0.25
    interval = 0.1

    def __init__(self, entries: Sequence[Entry], times: Mapping[str, float]) -> None:
        super().__init__(entries, times)
        self._live: Live | None = None
        self._since: dict[int, float] = {}

    def _show(self, running: list[int]) -> None:
        from rich.live import Live

        # The terminal may have gone, and the run must go on.
        with suppress(OSError):
            if self._live is None:
                # No refresh thread: this process forks.
                self._live = Live(
                    auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
                )
                self._live.start()
                self._live.console.show_cursor()
            self._live.update(self._picture(running), refresh=True)

    def _picture(self, running: list[int]) -> "RenderableType":
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        style = "red" if self._bad else "green"
        bar = ProgressBar(len(self._entries), self._done, width=24, complete_style=style)
        top = Table.grid(padding=(0, 1))
        top.add_row(bar, Text(self._state()))
        now = clock.now()
        self._since = {position: self._since.get(position, now) for position in running}
        rows = [
            Text(f"{now - since:5.0f} s  {one_line(self._entries[p].name)}", "dim", no_wrap=True)
            for p, since in sorted(self._since.items(), key=lambda item: item[1])[:_RUNNING_SHOWN]
        ]
        return Group(top, *rows)

    def clear(self) -> None:
        live, self._live = self._live, None
        if live:
            with suppress(OSError):
                live.stop()
