"""Takes a run's events to the journal and the console."""

import os
import shlex
import time
from collections.abc import Sequence

from tonga.cli.display import Display
from tonga.cli.history import History
from tonga.cli.progress import Progress
from tonga.cli.streams import complain, say, warn
from tonga.events import (
    Activity,
    AgentJoined,
    Event,
    Finished,
    FixtureEnded,
    Notice,
    Rendered,
    Traced,
)
from tonga.model import BAD, FAILED, Entry, Result
from tonga.results import render
from tonga.results.folder import ResultsFolder
from tonga.results.journal import Journal
from tonga.results.text import attributes, one_line
from tonga.run import clock


class Renderer:
    """Runs in the workers."""

    def __init__(self, display: Display, rerun: str, quarantined: frozenset[str]) -> None:
        self._display = display
        self._rerun = rerun
        self._quarantined = quarantined

    def __call__(self, entry: Entry, result: Result, final: bool) -> Rendered:
        rerun = shown = ""
        if final:
            if result.verdict.status in BAD:
                rerun = f"{self._rerun} {_quoted(entry.name)}"
            shown = self._display.result(entry.name, result, rerun, entry.name in self._quarantined)
        return Rendered(render.outcome(result), render.body(result, rerun), shown)


def _quoted(name: str) -> str:
    """A word that gives the name back when pasted into a shell."""
    if name.isprintable():
        return shlex.quote(name)
    escaped = "".join(f"\\{byte:03o}" for byte in name.encode(errors="surrogateescape"))
    return f"\"$(printf '{escaped}')\""


class Trace:
    """The log of --trace, on standard error and in a file."""

    def __init__(self, enabled: bool) -> None:
        self.enabled = enabled
        self._began = time.time()
        self._path = ""
        self._unsaved: list[str] = []

    def add(self, text: str, actor: str = "tonga", when: float = 0.0) -> None:
        if self.enabled:
            line = f"[{(when or time.time()) - self._began:9.4f}] {actor}: {one_line(text)}"
            complain(line, prefix="")
            self._unsaved.append(line + "\n")
            self.save_to(self._path)

    def save_to(self, path: str) -> None:
        self._path = path
        if path and self._unsaved and os.path.isdir(os.path.dirname(path)):
            with open(path, "a", encoding="utf-8") as file:
                file.writelines(self._unsaved)
            self._unsaved.clear()


class Recorder:
    def __init__(
        self,
        entries: Sequence[Entry],
        folder: ResultsFolder,
        journal: Journal,
        numbers: Sequence[int],
        progress: Progress,
        history: History,
        trace: Trace,
        began: float,
    ) -> None:
        """`numbers` gives the journal's number for each position in the plan."""
        self.faults: list[str] = []
        self.tick = progress.tick
        self._entries = entries
        self._folder = folder
        self._journal = journal
        self._numbers = numbers
        self._progress = progress
        self._history = history
        self._trace = trace
        self._began = began
        self._activity = Activity([], [], [])
        self._since: dict[int, float] = {}

    def hear(self, events: list[Event]) -> None:
        shown = []
        for event in events:
            if isinstance(event, Finished):
                self._record(event)
                shown.append(event.display)
            elif isinstance(event, FixtureEnded):
                self._journal.add_fixture(render.fixture(*event))
                if event.result.verdict.status == FAILED:
                    shown.append(
                        one_line(f"fixture {event.name}: {event.result.verdict.message}") + "\n"
                    )
            elif isinstance(event, AgentJoined):
                self._journal.add_environment(event.environment.encode())
            elif isinstance(event, Notice):
                shown.append(one_line(event.text) + "\n")
            elif isinstance(event, Traced):
                self._trace.add(event.text, event.actor, event.time)
            else:
                self.faults.append(event.text)
        # The journal first: what the user has seen is never lost.
        self._flush()
        if any(shown):
            self._progress.clear()
            say("".join(shown))

    def observe(self, activity: Activity) -> None:
        if activity != self._activity:
            self._activity, now = activity, clock.now() - self._began
            self._since = {each: self._since.get(each, now) for each in activity.running}
            self._journal.add_activity(self._described(activity))
            self._flush()

    def _flush(self) -> None:
        self._journal.flush(clock.now() - self._began)
        if self._journal.is_removed:
            if not self._folder.is_guarded():
                lost = "earlier runs, logs and kept folders may be gone"
                warn(
                    [f"something removed {self._folder.given}: its verdicts are saved, but {lost}"]
                )
            self._folder.mend()
            self._journal.publish_again()

    def _described(self, activity: Activity) -> str:
        hosts = {position: agent.name for agent in activity.agents for position in agent.running}
        tests = [
            {"number": self._numbers[each], "since": f"{since:.1f}", "host": hosts.get(each)}
            for each, since in self._since.items()
        ]
        parts: dict[str, list[dict[str, object]]] = {
            "running": tests,
            "fixture": [each._asdict() for each in activity.fixtures],
            "agent": [{"name": each.name, "slots": each.slots} for each in activity.agents],
        }
        return "".join(f"<{tag}{attributes(each)}/>" for tag in parts for each in parts[tag])

    def close(self) -> None:
        self._flush()
        self._journal.close()

    def _record(self, event: Finished) -> None:
        number = self._numbers[event.position]
        self._journal.add_attempt(number, event.final, event.attributes, event.body)
        if event.final:
            self._progress.count(event.position, event.status)
            self._history.add(self._entries[event.position].name, event.status, event.seconds)
        if self._trace.enabled:
            name = self._entries[event.position].name
            self._trace.add(f"{name}: recorded as {event.status} after {event.seconds:.4f} s")
