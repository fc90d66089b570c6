"""Starts an attempt's processes, each in the cheapest way that it can't tell from any other."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from tonga.model import ERROR, Decided, Program, Script, Step
from tonga.run import explain, notes
from tonga.run.case import Case, encoded
from tonga.run.clock import now
from tonga.run.steps import cannot_start, command_text, program_path
from tonga.run.supervisor import Process
from tonga.run.workshop import Workshop
from tonga.suite.configuration import Configuration

_LISTENING_INTERVAL = 0.05


class TimedOut(Exception):
    pass


class Execution:
    """Its methods raise Decided for a step that can't start, and TimedOut."""

    def __init__(self, workshop: Workshop, case: Case, process: Process) -> None:
        self.workshop = workshop
        self.case = case
        self.process = process
        """That of the latest step. All steps share its output."""
        self.notes = notes.Notes()
        self.forked = False
        """Whether any of tonga's own code has run for it in another process, and left notes."""
        self.began = self._clock_began = now()
        self._allowed: float | None = None

    def run(self) -> None:
        case = self.case
        if not case.configure_from_line():
            self._run_in_shell(announces=True)
            if self.notes.handed_back:
                self._run_last(self.notes.program or self._last_step())
        else:
            self._run_last(self._last_step())

    def _last_step(self) -> Step:
        self.workshop.tools.execution = self
        if self.case.kind.uses_java:
            # Its options may name files.
            self.case.enter_start_folder()
        step = self.case.last_step(self.workshop.tools)
        self.announce(command_text(step))
        return step

    def announce(self, command: str) -> None:
        if self.notes.steps:
            for stream in (self.process.stdout, self.process.stderr):
                stream.step_start = stream.size
        self.notes.steps.append((time.time(), command))

    def _run_last(self, step: Step) -> None:
        if isinstance(step, Program):
            self.run_step(step)
            return
        self.case.enter_start_folder()
        if self.workshop.spawn_without_shell(self.process, self.case, step):
            self.wait(self.process)
        else:
            self._run_in_shell(announces=False)

    def _run_in_shell(self, announces: bool) -> None:
        self.forked = True
        self.workshop.start_in_shell(self.process, self.case, announces)
        # Loading the shell, for a worker's first such test, is not the test's time.
        self.began = self._clock_began = now()
        self.wait(self.process)
        self.listen()

    def run_step(self, step: Program | Script) -> None:
        step = self._with_readable_paths(step)
        if isinstance(step, Script):
            script, shells = step, self.workshop.shells
            shells.position.clear()
            self._fork(self.process, lambda: shells.run_plain(self.case, script))
            self.wait(self.process)
        elif not (step.host and not self._limits and self.workshop.hosts.run(self, step)):
            policy = self.workshop.plan.policy
            if policy.debug and self.case.kind.uses_java:
                from tonga.run.debugging import for_debugger

                step = for_debugger(step, self.case)
            self.run_program(self.process, step)

    def _with_readable_paths(self, step: Program | Script) -> Program | Script:
        """In the C locale, a JVM can't so much as find a class in a folder with an accent."""
        words = step.argv if isinstance(step, Program) else [step.path]
        if (
            all(map(str.isascii, [*words, self.case.private, self.case.workdir]))
            or not self.case.test
        ):
            return step
        environment = self.environment if step.environment is None else step.environment
        if not self.case.kind.is_bound_to_locale(environment):
            return step
        from tonga.run.locales import reading_utf8

        return step._replace(environment=reading_utf8(environment, self.case.test.variables))

    def run_program(self, process: Process, step: Program) -> None:
        own = step.environment
        environment = self._encoded_environment() if own is None else encoded(own)
        if self._limits:
            self._fork(process, lambda: self._exec(step.argv, environment))
        else:
            try:
                self._spawn(process, step.argv, environment)
            except OSError as problem:
                raise cannot_start(step.argv, problem) from None
        self.wait(process)

    @property
    def environment(self) -> Mapping[str, str]:
        """What the test's programs inherit."""
        if self.notes.handed_back:
            return self.notes.handed_back.environment
        suite = self.case.suite
        return suite.configuration.environment | suite.exports | self.case.own_environment()

    def _encoded_environment(self) -> dict[bytes, bytes]:
        if self.notes.handed_back:
            return encoded(self.environment)
        return self.case.encoded_environment()

    @property
    def _limits(self) -> Configuration | None:
        """The umask and resource limits that its programs must get, if any."""
        configuration = self.case.suite.configuration
        if (left := self.notes.handed_back) and left.limits:
            return configuration._replace(umask=left.umask, limits=left.limits)
        return configuration if configuration.has_limits else None

    def _spawn(self, process: Process, argv: list[str], environment: dict[bytes, bytes]) -> None:
        self.case.enter_start_folder()
        self.workshop.supervisor.spawn(process, program_path(argv, environment), argv, environment)

    def _fork(self, process: Process, main: Callable[[], int]) -> None:
        from tonga.suite.evaluation import apply_limits

        def limited() -> int:
            if self._limits:
                apply_limits(self._limits)
            return main()

        self.forked = True
        self.case.enter_start_folder()
        self.workshop.supervisor.fork(process, limited)

    def _exec(self, argv: list[str], environment: dict[bytes, bytes]) -> int:
        try:
            os.execve(program_path(argv, environment), argv, environment)
        except OSError as problem:
            verdict = cannot_start(argv, problem).verdict
            self.workshop.notebook.write(notes.VERDICT, tuple(verdict), "")
            return 0

    def wait(self, process: Process) -> None:
        self.wait_until(lambda: process.returncode is not None)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        """A .cfg reports the timeout only once the test has begun, so this keeps listening."""
        while not condition():
            remaining = self._remaining()
            seconds = min(remaining, _LISTENING_INTERVAL) if self.forked else remaining
            # Never zero: a worker that was held up must still see that its test has ended.
            self.workshop.supervisor.turn(max(seconds, 0.001))
            if not condition():
                self.listen()
                if self.notes.captures and (complaint := self.notes.oversized_capture()):
                    raise Decided(ERROR, "limit", f"{self.place()}: {complaint}")
                if remaining <= 0 and self._remaining() <= 0:
                    raise TimedOut

    @property
    def is_in_shell(self) -> bool:
        return self.forked and not self.notes.handed_back

    def place(self) -> str:
        """The line that its script is on, if the embedded shell runs that."""
        position = self.workshop.shells.position.read() if self.is_in_shell else None
        return explain.place(*position, self.case.entry.root) if position else ""

    def allow(self, seconds: float) -> None:
        self._allowed, self._clock_began = seconds, now()

    def _remaining(self) -> float:
        return self._clock_began + self.timeout - now()

    @property
    def timeout(self) -> float:
        case, policy = self.case, self.workshop.plan.policy
        seconds = case.settings.timeout if case.test else case.provisional_timeout
        return float("inf") if policy.debug else (self._allowed or seconds) * policy.timeout_factor

    def listen(self) -> None:
        if self.forked:
            self.workshop.notebook.read_into(self.notes)
            if self.case.test is None and self.notes.settings is not None:
                # The test's own process meets the same bad setting, and reports it.
                with suppress(Decided):
                    self.case.configure(self.notes.settings)
