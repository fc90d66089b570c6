"""`tonga fixture`: holds a fixture up, for debugging."""

import os
import select
import shlex

from tonga.cli import status
from tonga.cli.choosing import policy_of
from tonga.cli.request import Request
from tonga.cli.streams import complain, say
from tonga.masking import split_secrets
from tonga.model import UserError
from tonga.results.text import visible
from tonga.run.fixtures.instance import LocalInstance, exports_of, needed_by
from tonga.run.interrupts import Interrupts
from tonga.run.services import Services
from tonga.suite.fixtures import Fixture, FixtureIndex
from tonga.suite.layout import find_root
from tonga.suite.plan import Plan
from tonga.suite.words import LineError


def hold_fixture(name: str, request: Request) -> int:
    root = _suite_root()
    try:
        fixtures = FixtureIndex().closure(root, [name])
    except LineError as problem:
        raise UserError(str(problem)) from None
    interrupts, services = Interrupts(), Services(request.defines())
    interrupts.on_repeat = services.kill_everything
    interrupts.pause = services.paused
    instances: list[LocalInstance] = []
    try:
        configurations, area = {root: services.configure(root)}, services.open_work_area()
        plan = Plan([], configurations, {}, frozenset(), policy_of(request), area, area)
        interrupts.defer()
        _hold(plan, fixtures, instances, interrupts, services.presence)
    finally:
        for instance in reversed(instances):
            instance.finish()
        services.close()
    if fault := next(filter(None, [instance.own_fault for instance in instances]), None):
        complain(f"{fault[0].message}\n{fault[1]}".rstrip())
        return status.TESTS_FAILED
    return status.STOPPED_BY_SIGNAL + interrupts.received[0]


def _suite_root() -> str:
    uses_testlists = os.path.isdir("testlists") and not os.path.isdir("fixtures")
    start = os.path.realpath("testlists" if uses_testlists else ".")
    return find_root(start, os.stat(start).st_uid) or start


def _hold(
    plan: Plan,
    fixtures: tuple[Fixture, ...],
    instances: list[LocalInstance],
    interrupts: Interrupts,
    presence: int,
) -> None:
    """Start them one by one into `instances`, and return on a signal or a fault."""
    for fixture in fixtures:
        instances.append(LocalInstance(plan, fixture, needed_by(fixture, instances), [presence]))
        while instances[-1].exports is None:
            if not _wait(instances, interrupts):
                return
    exports, _ = split_secrets(exports_of(instances))
    # Secrets too: they are what it takes to use the server.
    lines = [f"export {name}={shlex.quote(value)}\n" for name, value in exports.items()]
    say(visible("".join(lines)))
    complain(f"{fixtures[-1].name} is up, in {plan.folder}; Ctrl-C stops it")
    while _wait(instances, interrupts):
        pass


def _wait(instances: list[LocalInstance], interrupts: Interrupts) -> bool:
    """Take in one round of news, and say whether all is still well."""
    by_fd = {instance.events: instance for instance in instances}
    for fd in select.select([interrupts.wakeup, *by_fd], [], [])[0]:
        if fd in by_fd:
            by_fd[fd].receive()
        else:
            os.read(fd, 256)
    return not interrupts.received and not any(instance.own_fault for instance in instances)
