"""Begins a run's journal: its description, its tests, and what it keeps of the last run."""

import os
import time
from collections.abc import Mapping

from tonga.cli.choosing import Choice
from tonga.cli.facts import suite_facts
from tonga.cli.recalling import command_line, recorded_options
from tonga.cli.request import Request
from tonga.masking import Mask
from tonga.model import EXCLUDED, Entry, Result, Verdict
from tonga.results import head, render
from tonga.results.folder import JOURNAL, ResultsFolder
from tonga.results.journal import Journal
from tonga.results.text import one_line
from tonga.suite.configuration import Configuration


def open_journal(
    folder: ResultsFolder, request: Request, choice: Choice, mask: Mask, jobs: int, merge: bool
) -> tuple[Journal, list[int]]:
    """The journal, and its number for each test that is to run."""
    selection = head.selection(
        command_line(request, mask),
        map(os.path.abspath, choice.lists),
        recorded_options(request, mask, choice.split),
    )
    started = render.timestamp(time.time())
    journal = Journal(folder.file(JOURNAL), os.urandom(16).hex(), started, selection)
    machine = describe_machine(choice.catalogue.configurations, choice.entries, jobs, "")
    journal.add_environment(machine.encode())
    numbers = _add_tests(
        journal, choice, request.label or "", folder.last_results() if merge else None
    )
    to_run = []
    for entry, number in zip(choice.entries, numbers, strict=True):
        if problem := choice.excluded.get(entry.name):
            result = Result(Verdict(EXCLUDED, "excluded", problem.reason))
            journal.add_attempt(number, True, render.outcome(result), render.body(result))
        else:
            to_run.append(number)
    journal.publish()
    folder.clear(keep_attempts=merge)
    return journal, to_run


def describe_machine(
    configurations: Mapping[str, Configuration], entries: list[Entry], jobs: int, agent: str
) -> str:
    kinds = {entry.kind for entry in entries}
    return head.environment([suite_facts(c, kinds) for c in configurations.values()], jobs, agent)


def _add_tests(journal: Journal, choice: Choice, label: str, last: str | None) -> list[int]:
    def identity(entry: Entry) -> bytes:
        if problem := choice.excluded.get(entry.name):
            return render.identity(entry, label, problem, False)
        return render.identity(entry, label, choice.quarantined.get(entry.name), True)

    if last is None:
        return [journal.add_test(identity(entry)) for entry in choice.entries]
    from tonga.results.earlier import carry_over

    again = {one_line(entry.name): entry for entry in choice.entries}
    numbers = carry_over(last, journal, lambda n: identity(again[n]) if n in again else None)
    return [numbers[one_line(entry.name)] for entry in choice.entries]
