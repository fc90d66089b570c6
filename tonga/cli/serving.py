"""`tonga node`, which an agent starts for each run: sets this machine up, and takes orders."""

import itertools
import os
import re
from contextlib import suppress
from functools import partial

from tonga.cli.opening import describe_machine
from tonga.cli.streams import complain
from tonga.cluster.node import HarnessLost, Line, Node
from tonga.cluster.shipping import Fetch, fetch_answers
from tonga.cluster.stock import Stock, cache_folder
from tonga.cluster.talk import Briefing
from tonga.model import UserError
from tonga.results.folder import FolderInUse, ResultsFolder
from tonga.run.interrupts import Interrupts
from tonga.run.interview import Replay
from tonga.run.local import LocalCrew
from tonga.run.services import Services
from tonga.signals import Interrupted
from tonga.suite.fixtures import fixtures_of
from tonga.suite.plan import Machine, Plan


def serve_run(name: str, address: str, slots: int) -> None:
    interrupts, line = Interrupts(), Line()
    with suppress(HarnessLost, Interrupted):
        briefing: Briefing = line.ask("hello")
        label = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[-40:]
        machine = Machine(name, address, f"{label}-{briefing.run_id}-")
        briefing = briefing._replace(policy=briefing.policy._replace(jobs=slots))
        services = Services(briefing.defines)
        try:
            _serve(briefing, machine, _claim_workplace(label), services, line, interrupts)
        except (UserError, OSError) as problem:
            complain(str(problem))
            line.say("broken", str(problem))
            line.flush()
        finally:
            services.close()


def _claim_workplace(label: str) -> ResultsFolder:
    """The same from run to run, so that compiled classes are found again."""
    for number in itertools.count(1):
        with suppress(FolderInUse):
            folder = ResultsFolder(f"{cache_folder()}/agents/{label}.{number}/results")
            folder.clear()
            break
    return folder


def _serve(
    briefing: Briefing,
    machine: Machine,
    folder: ResultsFolder,
    services: Services,
    line: Line,
    interrupts: Interrupts,
) -> None:
    fetch = partial(line.ask, "fetch")
    roots = _copy_suites(briefing, os.path.dirname(folder.path), fetch)
    entries = [entry._replace(root=roots[entry.root]) for entry in briefing.entries]
    configurations = {
        ours: services.configure(ours, partial(Replay, theirs=fetch_answers(theirs, fetch)))
        for theirs, ours in roots.items()
    }
    fixtures = fixtures_of(entry for entry in entries if "FIXTURES=" in entry.assignments)
    plan = Plan(
        entries,
        configurations,
        fixtures,
        briefing.quarantined,
        briefing.policy,
        folder.path,
        services.open_work_area(),
        machine,
    )
    interrupts.defer()
    services.start_for(plan)
    crew = LocalCrew(plan, None, services, interrupts, folder.lock)
    try:
        environment = describe_machine(configurations, entries, plan.policy.jobs, machine.name)
        line.say("ready", crew.slots, environment)
        Node(plan, crew, line, roots).serve(interrupts, services)
    finally:
        crew.close()


def _copy_suites(briefing: Briefing, workplace: str, fetch: Fetch) -> dict[str, str]:
    """This machine's root for each of the harness's."""
    stock, roots = Stock(f"{cache_folder()}/files"), {}
    for number, (root, items) in enumerate(briefing.suites.items(), 1):
        roots[root] = f"{workplace}/suite{number}"
        stock.fill(items, fetch)
        stock.lay_out(items, roots[root])
    return roots
