"""A test's own process, when it takes a shell: a fork of the worker."""

import os
import time

from tonga.model import ERROR, SKIP_STATUS, SKIPPED, Call, Decided, Program, Script, Step
from tonga.run import notes
from tonga.run.case import Case
from tonga.run.explain import describe
from tonga.run.library import Library
from tonga.run.steps import cannot_start, command_text, find_program
from tonga.run.tools import StepTools
from tonga.sh.errors import ShellExit
from tonga.sh.position import Position
from tonga.sh.shell import Shell, warm_up
from tonga.suite.configuration import Configuration
from tonga.suite.evaluation import apply_limits, run_test_settings
from tonga.suite.plan import Policy
from tonga.suite.settings import refuse_line_only
from tonga.suite.words import LineError


class SuiteShell:
    """A shell that has a suite's configuration and the test library, and is only used in forks."""

    def __init__(
        self,
        configuration: Configuration,
        policy: Policy,
        notebook: notes.Notebook,
        tools: StepTools,
    ) -> None:
        warm_up()
        self._configuration = configuration
        self._notebook = notebook
        self._tools = tools
        self._shell = shell = Shell(configuration.environment)
        if configuration.shell_state:
            shell.restore(configuration.shell_state)
        shell.real_tools = policy.real_tools
        self._library = Library(shell, notebook, policy.update_gold)
        self.position = Position()
        shell.track(self.position)

    def before_fork(self, step: Step | None) -> None:
        """Work done here needn't copy the pages that it touches."""
        self.position.clear()
        if isinstance(step, Script):
            self._shell.load(step.path)

    def run_test(self, case: Case, step: Step | None) -> int:
        """The life of a test's process. Without a step, it configures the test and finds one."""
        self._enter(case)
        try:
            if step is None:
                step = self._configure_and_prepare(case)
            return self._run_step(case, step)
        except Decided as decided:
            self._notebook.write(notes.VERDICT, tuple(decided.verdict), decided.details)
            return 0

    def run_beside(self, case: Case, step: Step) -> int:
        """The life of a process that serves a test, such as its gold filter."""
        self._shell.track(Position())
        self._enter(case)
        return self._shell.finish(self._in_shell(case, step))

    def _enter(self, case: Case) -> None:
        apply_limits(self._configuration)
        self._library.case = case
        self._tools.private = case.private
        self._shell.enter_process()
        for name, value in (case.standard_variables() | dict(case.own_variables)).items():
            self._shell.set(name, value, export=True)

    def _configure_and_prepare(self, case: Case) -> Step:
        if case.test is None:
            self._configure(case)
        if case.kind.uses_java:
            os.environ.clear()
            os.environ.update(self._shell.exported())
        step = case.last_step(self._tools)
        self._notebook.write(notes.STEP, time.time(), command_text(step))
        return step

    def _configure(self, case: Case) -> None:
        try:
            changes = run_test_settings(self._shell, case.entry, case.cfg)
        except ShellExit as stop:
            raise self._stopped_configuring(case, stop.status) from None
        self._notebook.write(notes.SETTINGS, changes)
        case.configure(changes)
        try:
            refuse_line_only(changes, case.entry.assignments)
            os.chdir(case.start_folder)
        except (LineError, OSError) as problem:
            raise Decided(ERROR, "config", f"{case.cfg or case.entry.place}: {problem}") from None
        self._shell.enter_process()

    def _stopped_configuring(self, case: Case, status: int) -> Decided:
        # So that the worker can mask the secrets among what was set so far.
        self._notebook.write(notes.SETTINGS, self._shell.assigned())
        failure = self._shell.explain() if status else None
        if status == SKIP_STATUS:
            return Decided(SKIPPED, "skip", "its .cfg exited with status 77")
        if failure is None:
            return Decided(ERROR, "config", f"{case.cfg}: exited before the test started")
        return Decided(ERROR, "config", *describe(failure, case.entry.root))

    def _run_step(self, case: Case, step: Step) -> int:
        if isinstance(step, Program):
            self.position.clear()
            environment = self._shell.exported()
            path = find_program(step.argv[0], environment.get("PATH", os.defpath))
            try:
                os.execve(path, step.argv, environment)
            except OSError as problem:
                raise Decided(ERROR, "start", cannot_start(step.argv, problem)) from None
        status = self._shell.finish(self._in_shell(case, step))
        if status and (failure := self._shell.explain()):
            self._notebook.write(notes.FAILURE, *describe(failure, case.entry.root), failure.argv)
        return status

    def _in_shell(self, case: Case, step: Step) -> int:
        shell, entry = self._shell, case.entry
        shell.set_options(step.options if isinstance(step, Script) else "e")
        try:
            if isinstance(step, Script):
                shell.set_arguments(step.path, step.args)
                return shell.run_file(step.path)
            if isinstance(step, Call | Program):
                shell.set_arguments(case.location.path or entry.name, [])
                return shell.call(step.argv)
            shell.set_arguments(entry.name, step.args)
            return shell.run_text(step.text, entry.list_path, entry.line)
        except ShellExit as stop:
            return stop.status
