"""From a request to the tests that it selects, and the plan that runs them."""

import zlib
from typing import TYPE_CHECKING, NamedTuple

from tonga.cli.request import DEFAULT_MAX_OUTPUT, Request
from tonga.cli.streams import warn
from tonga.kinds.registry import EXTENSIONS
from tonga.model import BAD, NOT_RUN, Entry, NothingSelected, Problem, UserError
from tonga.results.text import one_line
from tonga.run.services import Services
from tonga.suite.loading import Catalogue, default_lists, load
from tonga.suite.plan import Plan, Policy
from tonga.suite.selection import select, shard
from tonga.suite.settings import refuse_line_only, settings_from
from tonga.suite.words import LineError

if TYPE_CHECKING:
    from tonga.results.earlier import Earlier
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
    from tonga.results.earlier import read_earlier

    return read_earlier(request.timings).times


def choose(
    request: Request, services: Services, earlier: "Earlier | None", times: dict[str, float]
) -> Choice:
    try:
        settings_from(request.defines())
        refuse_line_only(request.defines())
    except LineError as problem:
        raise UserError(f"-D {problem}") from None
    lists = list(request.lists) or default_lists()
    catalogue = load(lists, EXTENSIONS, services.configure)
    fixtures = _fixtures(catalogue)
    excluded = _problems(request.exclude, catalogue)
    quarantined = _problems(request.quarantine, catalogue)
    _show(catalogue.warnings)
    entries = select(catalogue, request.keywords, request.test, list(EXTENSIONS))
    split = ""
    if request.shard:
        number, count = map(int, request.shard.split("/"))
        times = _by_own_name(entries, times)
        divided = sorted((entry.name, times.get(entry.name)) for entry in entries)
        split = f"{zlib.crc32(ascii(divided).encode()):08x}"
        entries = shard(entries, number, count, times)
    if earlier:
        entries = _unsettled(entries, request, earlier)
    return Choice(lists, catalogue, entries, excluded, quarantined, fixtures, split)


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


def _unsettled(entries: list[Entry], request: Request, earlier: "Earlier") -> list[Entry]:
    wanted = (*BAD, NOT_RUN) if request.failed else (NOT_RUN,)
    chosen = [entry for entry in entries if earlier.statuses.get(one_line(entry.name)) in wanted]
    if not chosen and request.failed:
        raise NothingSelected("nothing selected: none of these tests failed in the last run")
    return chosen
