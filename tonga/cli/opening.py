"""Begins a run's journal: its description, its tests, and what it carries over."""

import os
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tonga.cli.choosing import Choice
from tonga.cli.facts import suite_facts
from tonga.cli.recalling import command_line, recorded_options
from tonga.cli.request import Request
from tonga.masking import Mask
from tonga.model import BAD, EXCLUDED, Entry, Result, Verdict
from tonga.results import head, render
from tonga.results.folder import ResultsFolder
from tonga.results.journal import Journal
from tonga.results.kept_runs import JOURNAL
from tonga.results.text import one_line
from tonga.suite.configuration import Configuration

if TYPE_CHECKING:
    from tonga.results.earlier import Latest


def open_journal(
    folder: ResultsFolder,
    request: Request,
    choice: Choice,
    mask: Mask,
    jobs: int,
    latest: "Latest | None",
) -> tuple[Journal, list[int]]:
    """The journal, and its number for each test that is to run."""
    selection = head.selection(
        command_line(request, mask),
        map(os.path.abspath, choice.lists),
        recorded_options(request, mask, choice.split),
    )
    started = render.timestamp(time.time())
    folder.mend()
    journal = Journal(folder.file(JOURNAL), os.urandom(16).hex(), started, selection)
    machine = describe_machine(choice.catalogue.configurations, choice.entries, jobs, "")
    journal.add_environment(machine.encode())
    numbers = _add_tests(journal, choice, request, latest)
    to_run = []
    for entry, number in zip(choice.entries, numbers, strict=True):
        if problem := choice.excluded.get(entry.name):
            result = Result(Verdict(EXCLUDED, "excluded", problem.reason))
            journal.add_attempt(number, True, render.outcome(result), render.body(result))
        else:
            to_run.append(number)
    journal.publish()
    # A run that is continued stays the latest until now, so that a kill meanwhile changes nothing.
    folder.set_aside()
    folder.clear()
    return journal, to_run


def describe_machine(
    configurations: Mapping[str, Configuration], entries: list[Entry], jobs: int, agent: str
) -> str:
    kinds = {entry.kind for entry in entries}
    return head.environment([suite_facts(c, kinds) for c in configurations.values()], jobs, agent)


def _add_tests(
    journal: Journal, choice: Choice, request: Request, latest: "Latest | None"
) -> list[int]:
    label = request.label or ""

    def with_quarantine(entry: Entry) -> bytes:
        return render.identity(entry, label, choice.quarantined.get(entry.name), True)

    def identity(entry: Entry) -> bytes:
        if problem := choice.excluded.get(entry.name):
            return render.identity(entry, label, problem, False)
        return with_quarantine(entry)

    if latest is None:
        return [journal.add_test(identity(entry)) for entry in choice.entries]
    again = {one_line(e.name): identity(e) for e in (*choice.entries, *choice.left_for_later)}
    identities = {name: run.identities[name] for name, run in latest.source.items()}
    # Today's quarantine lists decide whether a carried failure fails the run.
    for entry in choice.catalogue.entries.values():
        if latest.status(name := one_line(entry.name)) in BAD:
            identities[name] = with_quarantine(entry)
    identities |= again
    listed = [name for name in map(one_line, choice.catalogue.entries) if name in identities]
    # Unless it was given other lists, a test that no list has any more is gone, with its result.
    names = dict.fromkeys([*latest.source, *listed] if request.lists else listed)
    numbers = {name: journal.add_test(identities[name]) for name in names}
    latest.carry_over(journal, numbers, again)
    return [numbers[one_line(entry.name)] for entry in choice.entries]
