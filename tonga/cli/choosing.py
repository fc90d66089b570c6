"""From a request to the tests that it selects, and the plan that runs them."""

import os
import zlib
from typing import TYPE_CHECKING, NamedTuple

from tonga.cli.request import DEFAULT_MAX_OUTPUT, Request
from tonga.cli.streams import warn
from tonga.kinds.registry import EXTENSIONS
from tonga.model import BAD, EXCLUDED, NOT_RUN, Entry, NothingSelected, Problem, UserError
from tonga.results.text import one_line
from tonga.run.services import Services
from tonga.suite.loading import Catalogue, default_lists, load
from tonga.suite.plan import Plan, Policy
from tonga.suite.selection import select, shard
from tonga.suite.settings import refuse_line_only, settings_from
from tonga.suite.textfile import shown_path
from tonga.suite.words import LineError

if TYPE_CHECKING:
    from tonga.results.earlier import Latest, Selection
    from tonga.suite.fixtures import Fixture

_WARNINGS_SHOWN = 50


class Choice(NamedTuple):
    lists: list[str]
    catalogue: Catalogue
    entries: list[Entry]
    """Excluded tests too."""
    excluded: dict[str, Problem]
    quarantined: dict[str, Problem]
    fixtures: dict[str, tuple["Fixture", ...]]
    split: str
    """For a shard, a checksum of what was divided. Only shards that agree make a whole."""
    left_for_later: list[Entry]
    """The tests that were added since the runs that it continues, but that it doesn't select."""

    def to_run(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.name not in self.excluded]

    def plan(self, request: Request, folder: str, work_area: str) -> Plan:
        entries, quarantined = self.to_run(), frozenset(self.quarantined)
        fixtures = {e.name: self.fixtures[e.name] for e in entries if e.name in self.fixtures}
        policy = policy_of(request)
        return Plan(
            entries, self.catalogue.configurations, fixtures, quarantined, policy, folder, work_area
        )


def policy_of(request: Request) -> Policy:
    from tonga.run.system import usable_cpus  # Listing tests has no use for that module.

    return Policy(
        request.jobs or usable_cpus(),
        request.repeat or 1,
        request.timeout_factor or 1.0,
        request.fail_fast,
        request.update_gold,
        request.real_tools,
        request.max_output or DEFAULT_MAX_OUTPUT,
        request.trace,
        request.same_vm,
        request.debug,
    )


def read_timings(request: Request) -> dict[str, float]:
    if not request.timings:
        return {}
    from tonga.results.earlier import Earlier

    return Earlier(request.timings).times


def choose(
    request: Request, services: Services, latest: "Latest | None", times: dict[str, float]
) -> Choice:
    try:
        settings_from(request.defines())
        refuse_line_only(request.defines())
    except LineError as problem:
        raise UserError(f"-D {problem}") from None
    groups = _groups_of_lists(request, latest)
    catalogues = {lists: load(list(lists), EXTENSIONS, services.configure) for lists in groups}
    catalogue = _joined(list(catalogues.values()))
    fixtures = _fixtures(catalogue)
    excluded = _problems(request.exclude, catalogue)
    quarantined = _problems(request.quarantine, catalogue)
    _show(catalogue.warnings)
    entries, split = _selected(request, catalogue, times)
    left_for_later = []
    if latest:
        if not request.lists:
            _warn_of_lost_failures(latest, catalogue)
        added = set()
        if request.failed:
            added = _added_since(latest, catalogues) | _no_longer_excluded(latest, catalogue)
        entries = _unsettled(entries, request, latest, added)
        added -= {entry.name for entry in entries}
        left_for_later = [entry for entry in catalogue.entries.values() if entry.name in added]
    lists = list(dict.fromkeys(path for group in groups for path in group))
    return Choice(lists, catalogue, entries, excluded, quarantined, fixtures, split, left_for_later)


def _groups_of_lists(request: Request, latest: "Latest | None") -> list[tuple[str, ...]]:
    """Each earlier run's lists are read apart, since they may give one name to two tests."""
    if request.lists or not latest:
        return [request.lists or tuple(default_lists())]
    groups = dict.fromkeys(tuple(map(shown_path, each.lists)) for each in latest.selections())
    return list(filter(None, groups)) or [tuple(default_lists())]


def _joined(newest_first: list[Catalogue]) -> Catalogue:
    if len(newest_first) == 1:
        return newest_first[0]
    whole = Catalogue({}, {}, [], set())
    for each in reversed(newest_first):
        whole.entries.update(each.entries)
        whole.configurations.update(each.configurations)
        whole.warnings.extend(w for w in each.warnings if w not in whole.warnings)
        whole.keywords.update(each.keywords)
    return whole


def _selected(
    request: Request, catalogue: Catalogue, times: dict[str, float]
) -> tuple[list[Entry], str]:
    """The tests, and a shard's checksum."""
    entries = select(catalogue, request.keywords, request.test, list(EXTENSIONS))
    if not request.shard:
        return entries, ""
    number, count = map(int, request.shard.split("/"))
    times = _by_own_name(entries, times)
    divided = sorted((entry.name, times.get(entry.name)) for entry in entries)
    return shard(entries, number, count, times), f"{zlib.crc32(ascii(divided).encode()):08x}"


def _fixtures(catalogue: Catalogue) -> dict[str, tuple["Fixture", ...]]:
    entries = [entry for entry in catalogue.entries.values() if "FIXTURES=" in entry.assignments]
    if not entries:
        return {}
    from tonga.suite.fixtures import fixtures_of

    return fixtures_of(entries)


def _problems(paths: tuple[str, ...], catalogue: Catalogue) -> dict[str, Problem]:
    if not paths:
        return {}
    from tonga.suite.problems import read_problems

    return read_problems(list(paths), catalogue.entries, catalogue.warnings)


def _show(warnings: list[str]) -> None:
    more = len(warnings) - _WARNINGS_SHOWN
    warn(warnings[:_WARNINGS_SHOWN] + [f"and {more} more"] * (more > 0))


def _by_own_name(entries: list[Entry], times: dict[str, float]) -> dict[str, float]:
    """Results know a test by the visible form of its name."""
    return {e.name: times[one_line(e.name)] for e in entries if one_line(e.name) in times}


def _added_since(latest: "Latest", catalogues: dict[tuple[str, ...], Catalogue]) -> set[str]:
    """The tests that the earlier commands would select today, and that have no result."""
    by_paths = {tuple(map(os.path.abspath, lists)): each for lists, each in catalogues.items()}
    added: set[str] = set()
    for selection in latest.selections():
        catalogue = by_paths.get(selection.lists)
        if catalogue and not selection.continues_a_run:
            new = {name for name in catalogue.entries if latest.status(one_line(name)) is None}
            added |= new and new & _selected_by(selection, catalogue)
    return added


def _no_longer_excluded(latest: "Latest", catalogue: Catalogue) -> set[str]:
    """The tests that earlier runs left out, and that their exclude lists no longer name."""
    names = {name for name in catalogue.entries if latest.status(one_line(name)) == EXCLUDED}
    selections = [each for run in latest.runs for each in run.selections] if names else []
    paths = dict.fromkeys(path for each in selections for path in each.values("exclude"))
    return names - _problems(tuple(filter(os.path.exists, paths)), catalogue).keys()


def _warn_of_lost_failures(latest: "Latest", catalogue: Catalogue) -> None:
    listed = set(map(one_line, catalogue.entries))
    lost = [name for name in latest.source if latest.status(name) in BAD and name not in listed]
    _show([f"{name} failed, and is dropped since no list has it any more" for name in lost])


def _selected_by(selection: "Selection", catalogue: Catalogue) -> set[str]:
    """Nothing, if the keywords, names or files that it gave have gone."""
    shard, timings = (next(iter(selection.values(name)), None) for name in ("shard", "timings"))
    request = Request((), selection.values("keywords"), selection.values("test"))
    request = request._replace(shard=shard, timings=timings)
    try:
        entries, _ = _selected(request, catalogue, read_timings(request))
        excluded = _problems(selection.values("exclude"), catalogue)
    except UserError:
        return set()
    return {entry.name for entry in entries if entry.name not in excluded}


def _unsettled(
    entries: list[Entry], request: Request, latest: "Latest", added: set[str]
) -> list[Entry]:
    wanted = (*BAD, NOT_RUN) if request.failed else (NOT_RUN,)
    chosen = [e for e in entries if e.name in added or latest.status(one_line(e.name)) in wanted]
    if not chosen and request.failed:
        raise NothingSelected("nothing selected: none of these tests failed when it last ran")
    return chosen
