"""What a new run takes from earlier ones."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from lxml import etree

from tonga.model import BAD, NOT_RUN, STATUSES, UserError
from tonga.results.journal import Journal
from tonga.results.kept_runs import RUNS_FOLDER
from tonga.results.reading import Element, stream_results
from tonga.results.text import attribute, attributes

IDENTITY = ("name", "type", "keywords", "label", "bug", "quarantined", "quarantine-reason")
_PATHS = ("folder", "log", "file")


class Selection(NamedTuple):
    """What one command asked for."""

    lists: tuple[str, ...]
    options: tuple[tuple[str, str], ...]
    xml: bytes

    def values(self, option: str) -> tuple[str, ...]:
        return tuple(value for name, value in self.options if name == option)

    @property
    def continues_a_run(self) -> bool:
        return bool(self.values("failed") or self.values("resume"))


class Earlier:
    """One results file, without its tests' content. Making one raises UserError."""

    def __init__(self, path: str, number: int = 0) -> None:
        self.path = path
        self.number = number
        """Its number among a folder's kept runs."""
        self.statuses: dict[str, str] = {}
        self.times: dict[str, float] = {}
        self.identities: dict[str, bytes] = {}
        self.selections: list[Selection] = []
        """Its own, and then those of the runs that it continued."""
        self.labels: set[str] = set()
        self.missing: list[str] = []
        """What a merged file lacks."""
        self.origins: dict[str, dict[str, object]] = {}
        """By id, the attributes that describe it and each run whose results it carries."""
        self.id = self._revision = ""
        for element in stream_results(path):
            self._take(element)

    def _take(self, element: Element) -> None:
        if element.tag == "test":
            self._take_test(element)
        elif element.tag == "missing":
            self.missing.append(element.text or "")
        elif element.tag == "selection":
            lists = tuple(child.text or "" for child in element.iterfind("list"))
            options = tuple((o.get("name", ""), o.text or "") for o in element.iterfind("option"))
            self.selections.append(Selection(lists, options, _serialized(element)))
        elif element.tag == "environment" and not self._revision:
            revisions = (suite.get("revision") for suite in element.iterfind("suite"))
            self._revision = ", ".join(dict.fromkeys(filter(None, revisions)))
        elif element.tag == "earlier-run":
            self.origins[element.get("id", "")] = dict(element.items())  # type: ignore[arg-type]
        elif element.tag == "results":
            started = element.get("started", "")
            self.id = element.get("id") or started
            self.origins[self.id] = {"id": self.id, "started": started, "revision": self._revision}

    def _take_test(self, test: Element) -> None:
        name = test.get("name", "")
        self.labels.add(test.get("label", ""))
        self.identities[name] = _attributes(test, IDENTITY)
        try:
            self.statuses[name] = STATUSES[STATUSES.index(test.get("status", ""))]
            if (seconds := float(test.get("time", 0))) or test.get("started"):
                self.times[name] = seconds
        except ValueError:
            cause = "a test has a bad status or time"
            raise UserError(f"{self.path}:{test.sourceline}: {cause}") from None

    @property
    def own(self) -> Selection:
        return self.selections[0] if self.selections else Selection((), (), b"")

    @property
    def label(self) -> str:
        return "".join(self.own.values("label")[:1])

    def failed(self) -> list[str]:
        return [name for name, status in self.statuses.items() if status in BAD]


class Latest:
    """Each test's latest result among some runs."""

    def __init__(self, newest_first: list[Earlier]) -> None:
        self.source: dict[str, Earlier] = {}
        """By a test's name, the run that has its latest result."""
        for run in reversed(newest_first):
            self.source |= dict.fromkeys(run.statuses, run)
        sources = set(self.source.values())
        self.runs = newest_first[:1] + [run for run in newest_first[1:] if run in sources]

    def status(self, name: str) -> str | None:
        return self.source[name].statuses[name] if name in self.source else None

    def selections(self) -> list[Selection]:
        """Those by which the tests were first chosen, the newest first."""
        found = [each for run in self.runs for each in run.selections if not each.continues_a_run]
        return list(dict.fromkeys(found)) or [self.runs[0].own]

    def carry_over(
        self, journal: Journal, numbers: Mapping[str, int], again: Container[str]
    ) -> None:
        """Copy the results of these tests. Those that run `again` keep them as attempts."""
        used: dict[str, dict[str, object]] = {}
        for run in self.runs:
            own = {name: n for name, n in numbers.items() if self.source.get(name) is run}
            used |= {id: run.origins[id] for id in _Copier(run, journal).copy(own, again)}
        # A shard must stay known as one, and the next --failed must know what was asked for.
        for selection in self.selections():
            journal.add_to_head(selection.xml)
        for origin in used.values():
            journal.add_to_head(f"<earlier-run{attributes(origin)}/>".encode())


class _Copier:
    """Takes one run's results into a journal, each marked with the run that gave it."""

    def __init__(self, run: Earlier, journal: Journal) -> None:
        self._run = run
        self._journal = journal
        self._origins: dict[str, None] = {}

    def copy(self, numbers: Mapping[str, int], again: Container[str]) -> list[str]:
        """Returns the ids of the runs that the copies name."""
        journal = self._journal
        for element in stream_results(self._run.path):
            if element.tag == "environment" and element.get("agent"):
                journal.add_environment(b"  %s\n" % _serialized(element))
            elif element.tag == "fixture":
                journal.add_fixture(_serialized(self._marked(element)))
            elif element.tag == "test" and (name := element.get("name", "")) in numbers:
                for attempt in element.iterfind("attempt"):
                    journal.add_attempt(numbers[name], False, *_outcome(self._marked(attempt)))
                if element.get("status") != NOT_RUN:
                    outcome = _outcome(self._marked(element))
                    journal.add_attempt(numbers[name], name not in again, *outcome)
        return [id for id in self._origins if id in self._run.origins]

    def _marked(self, element: Element) -> Element:
        if element.get("run") is None:
            element.set("run", self._run.id)
            for part in (element, *element.iterchildren("stdout", "stderr", "log", "attachment")):
                for name in filter(part.get, _PATHS):
                    part.set(name, f"{RUNS_FOLDER}/{self._run.number}/{part.get(name)}")
        self._origins[element.get("run", "")] = None
        return element


def _serialized(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", with_tail=False)


def _attributes(element: Element, names: tuple[str, ...]) -> bytes:
    present = [name for name in names if name in element.attrib]
    return " ".join(f'{name}="{attribute(element.get(name, ""))}"' for name in present).encode()


def _outcome(element: Element) -> tuple[bytes, bytes]:
    # The journal finds the status by its place.
    others = [str(name) for name in element.attrib if name not in (*IDENTITY, "status")]
    body = [_serialized(child) for child in element if child.tag != "attempt"]
    return _attributes(element, ("status", *others)), b"".join(body)
