"""A worker's life: take a test from the queue, run it, report, and take the next."""

import marshal
import os
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from tonga.events import Rendered
from tonga.model import BAD, PASSED, SKIPPED, Entry, Result
from tonga.run.attempt import Attempt
from tonga.run.messages import send
from tonga.run.supervisor import Stopped
from tonga.run.system import Inheritance
from tonga.run.workshop import Workshop
from tonga.suite.plan import Plan

Render = Callable[[Entry, Result, bool], Rendered]
"""Given a test, an attempt's result, and whether that is the test's final one."""

FINISHED, UNRENDERED, TRACED, FAULT = range(4)
TICKET = struct.Struct("IIQ")
"""A test's position in the plan plus one, and the size and offset of its fixtures' exports."""


class Wiring(NamedTuple):
    """How a worker is connected to its dispatcher."""

    queue: int
    """Holds tickets."""
    exports: int
    """A file that tickets point into."""
    slot: memoryview
    """Shared memory that tickets are read into, so that none is lost with a dying worker."""
    halted: memoryview
    """Shared memory that is set once no further test may start."""
    stop: int
    """Becomes readable when running tests must stop too."""
    events: int
    input: int
    """tonga's own standard input, for --debug."""


class Worker:
    def __init__(
        self, plan: Plan, compile_server: str, render: Render | None, wiring: Wiring
    ) -> None:
        self._plan = plan
        self._render = render
        self._wiring = wiring
        self._attempts = 0
        self._exports: dict[str, str] = {}
        if plan.policy.debug:
            os.dup2(wiring.input, 0)
        trace = self._trace if plan.policy.trace else None
        self._workshop = Workshop(plan, compile_server, wiring.stop, trace)

    def serve(self) -> None:
        try:
            with suppress(Stopped, BrokenPipeError):
                self._run_tests()
        except OSError as problem:
            self._fault(f"{problem.filename or self._plan.folder}: {problem.strerror}")
        except Exception:
            import traceback

            self._fault(f"internal error; please report it\n{traceback.format_exc()}")
        finally:
            self._workshop.supervisor.close()
            self._workshop.scratch.close()

    def _run_tests(self) -> None:
        if self._plan.entries[0].kind == "shell":
            # Loading takes about as long as the dispatcher does to begin its journal.
            _ = self._workshop.shells
        queue, exports, slot, halted, *_ = self._wiring
        inheritance = Inheritance(may_hold_descriptors=True)
        # A worker with a child that it can't end would blame the next test for it.
        while self._workshop.supervisor.childless and os.readv(queue, [slot]) and not halted[0]:
            number, size, offset = TICKET.unpack(slot)
            position, entry = number - 1, self._plan.entries[number - 1]
            self._exports = marshal.loads(os.pread(exports, size, offset)) if size else {}
            result = self._repeat(position, entry)
            if result.verdict.status in BAD and self._plan.stops_at_failure_of(entry):
                halted[0] = 1
            self._report(position, entry, result, True)
            if inheritance.has_changed():
                # The test has changed its parent, as `renice $PPID` does. A new worker takes over.
                return

    def _repeat(self, position: int, entry: Entry) -> Result:
        """The result is the first bad round's, else the last round's."""
        self._attempts = 0
        chosen = self._with_retries(position, entry)
        for _ in range(1, self._plan.policy.repeat):
            if chosen.verdict.status in BAD and self._plan.policy.fail_fast:
                break
            try:
                other = self._with_retries(position, entry)
            except Stopped:
                self._report(position, entry, chosen, chosen.verdict.status in BAD)
                raise
            if chosen.verdict.status not in BAD:
                flaky = (chosen.flaky or other.flaky) and other.verdict.status == PASSED
                chosen, other = other._replace(flaky=flaky), chosen
            self._report(position, entry, other, False)
        return chosen

    def _with_retries(self, position: int, entry: Entry) -> Result:
        result, retries = self._attempt(position, entry)
        for _ in range(retries):
            if result.verdict.status not in BAD or result.verdict.reason == "unexpected-pass":
                break
            try:
                later, _ = self._attempt(position, entry)
            except Stopped:
                self._report(position, entry, result, False)
                raise
            # A skip says nothing about the failure before it.
            if later.verdict.status != SKIPPED:
                result, later = later._replace(flaky=later.verdict.status == PASSED), result
            self._report(position, entry, later, False)
        return result

    def _attempt(self, position: int, entry: Entry) -> tuple[Result, int]:
        """The result, and how many retries the test's settings allow."""
        self._attempts += 1
        attempt = Attempt(self._workshop, position, self._attempts, self._exports)
        if self._plan.policy.trace:
            self._trace(time.time(), f"{entry.name}: attempt {self._attempts} starts")
        return attempt.run(), attempt.case.settings.retries

    def _report(self, position: int, entry: Entry, result: Result, final: bool) -> None:
        if self._render is None or (
            final and (entry.name in self._plan.fixtures or result.gold_changes)
        ):
            import pickle

            # On an agent its files must go back first, and a server may have died meanwhile.
            # Gold files change only once that is known.
            send(self._wiring.events, (UNRENDERED, position, final, pickle.dumps(result)))
            return
        status = result.verdict.status
        rendered = self._render(entry, result, final)
        facts = (FINISHED, position, final, status, result.seconds, *rendered)
        send(self._wiring.events, facts)

    def _trace(self, when: float, text: str) -> None:
        send(self._wiring.events, (TRACED, when, f"worker {os.getpid()}", text))

    def _fault(self, text: str) -> None:
        with suppress(BrokenPipeError):
            send(self._wiring.events, (FAULT, text))
