"""A test's life in the embedded shell: its configuration, its early steps and its last."""

import gc
import mmap
import time

from tonga.model import ERROR, SKIP_STATUS, SKIPPED, Call, Decided, Program, Script, Step
from tonga.run import notes
from tonga.run.case import Case
from tonga.run.explain import describe
from tonga.run.library import Library, add_library_functions
from tonga.run.steps import command_text
from tonga.run.tools import StepTools
from tonga.sh.errors import ShellExit
from tonga.sh.position import Position
from tonga.sh.series import SeriesShell
from tonga.sh.shell import Shell, warm_up
from tonga.sh.stopping import StopRequest
from tonga.suite.configuration import Configuration
from tonga.suite.evaluation import apply_limits, current_limits, current_umask, run_test_settings
from tonga.suite.plan import Plan
from tonga.suite.settings import refuse_line_only, refuse_suite_only
from tonga.suite.words import LineError


class Shells:
    """Made in a worker, for its forks: a model shell for each suite, which tests get copies of."""

    def __init__(
        self,
        plan: Plan,
        notebook: notes.Notebook,
        tools: StepTools,
        orphan_failed: mmap.mmap,
        stop_request: StopRequest | None = None,
    ) -> None:
        self._orphan_failed = orphan_failed
        self._stop_request = stop_request
        self._work_area = plan.work_area
        self.position = Position()
        self.notebook = notebook
        self.tools = tools
        self.update_gold = plan.policy.update_gold
        self._models = {root: _model(c, plan) for root, c in plan.configurations.items()}
        self._marked: mmap.mmap | None = None
        self._is_warm = False
        gc.freeze()

    def prepare_for_many_forks(self) -> None:
        """Do here what each fork would otherwise do for itself."""
        if not self._is_warm:
            warm_up()
            gc.freeze()
        self._is_warm = True

    def run_test(self, case: Case, announces: bool) -> tuple[int, bool]:
        """Its exit status, and whether this process is spotless.

        `announces` says that the worker doesn't yet know the test's last step.
        """
        test = _Test(self, self.enter(case), case)
        test.shell.track(self.position)
        test.shell.traps.stop_request = self._stop_request
        status = test.run(announces)
        test.shell.drop_traps()
        return status, test.shell.is_spotless()

    def run_beside(self, case: Case, step: Step) -> int:
        """Run shell code that serves a test, such as its gold filter."""
        return _run_step(self.enter(case), step, case)

    def run_plain(self, case: Case, step: Script) -> int:
        """Run a script as `sh` would, with nothing of tonga's but its explanations."""
        shell = Shell(step.environment or {})
        shell.real_tools = self._models[case.entry.root].real_tools
        shell.enter_process()
        shell.track(self.position)
        shell.traps.stop_request = self._stop_request
        status = _run_step(shell, step, case)
        if status and (failure := shell.explain()):
            self.notebook.write(notes.FAILURE, *describe(failure, case.entry.root), failure.argv)
        return status

    def enter(self, case: Case) -> SeriesShell:
        """A new shell with a test's variables and the library."""
        apply_limits(case.suite.configuration)
        # Made here rather than in the worker, so that each process starts unmarked.
        self._marked = self._marked or mmap.mmap(-1, 1)
        shell = SeriesShell(self._models[case.entry.root], self._marked)
        Library(shell, case, self.notebook, self._work_area, self.update_gold, self._orphan_failed)
        given = {**case.suite.exports, **case.standard_variables(), **case.own_variables}
        shell.variables.put_back({name: (value, True, False) for name, value in given.items()})
        return shell


def _model(configuration: Configuration, plan: Plan) -> Shell:
    shell = Shell(configuration.environment)
    if configuration.shell_state:
        shell.restore(configuration.shell_state)
    shell.real_tools = plan.policy.real_tools
    add_library_functions(shell)
    return shell


class _Test:
    def __init__(self, shells: Shells, shell: SeriesShell, case: Case) -> None:
        self.shell = shell
        self._shells = shells
        self._case = case
        self._note = shells.notebook.write

    def run(self, announces: bool) -> int:
        case = self._case
        try:
            if case.test is None:
                self._configure()
            if not case.kind.needs_shell:
                return self._hand_back(None)
            step = case.last_step(self._shells.tools)
            if announces:
                self._note(notes.STEP, time.time(), command_text(step))
            return (
                self._hand_back(step.argv) if isinstance(step, Program) else self._run_script(step)
            )
        except Decided as decided:
            self._note(notes.VERDICT, tuple(decided.verdict), decided.details)
            return 0

    def _configure(self) -> None:
        case = self._case
        try:
            changes = run_test_settings(self.shell, case.entry, case.cfg)
        except ShellExit as stop:
            raise self._stopped_configuring(stop.status) from None
        self._note(notes.SETTINGS, changes)
        provisional = case.private_variables()
        case.configure(changes)
        self._revise_private_variables(provisional.keys() - changes.keys())
        try:
            refuse_suite_only(changes)
            refuse_line_only(changes, case.entry.assignments)
        except LineError as problem:
            raise Decided(ERROR, "config", f"{case.cfg}: {problem}") from None
        case.enter_start_folder()
        self.shell.enter_process()
        self._shells.position.clear()

    def _revise_private_variables(self, provisional: set[str]) -> None:
        """Its line or .cfg may have set HOME_MODE, or a $HOME of its own."""
        inherited, private = (
            self._case.suite.configuration.environment,
            self._case.private_variables(),
        )
        for name in provisional | private.keys():
            if (value := private.get(name, inherited.get(name))) is None:
                self.shell.unset(name)
            else:
                self.shell.set(name, value, export=True)

    def _stopped_configuring(self, status: int) -> Decided:
        # So that the worker can mask the secrets among what was set so far.
        self._note(notes.SETTINGS, self.shell.assigned())
        failure = self.shell.explain() if status else None
        if status == SKIP_STATUS:
            return Decided(SKIPPED, "skip", "its .cfg exited with status 77")
        if failure is None:
            return Decided(ERROR, "config", f"{self._case.cfg}: exited before the test started")
        return Decided(ERROR, "config", *describe(failure, self._case.entry.root))

    def _hand_back(self, argv: list[str] | None) -> int:
        """Programs are the worker's to start, which leaves this process free for another test."""
        limits = () if self.shell.is_spotless() else (current_umask(), tuple(current_limits()))
        self._note(notes.HANDED_BACK, (self.shell.exported(), *limits), argv)
        return 0

    def _run_script(self, step: Step) -> int:
        status = _run_step(self.shell, step, self._case)
        if status and (failure := self.shell.explain()):
            message, details = describe(failure, self._case.entry.root)
            if failure.message.startswith("syntax error"):
                raise Decided(ERROR, "syntax", message, details)
            self._note(notes.FAILURE, message, details, failure.argv)
        return status


def _run_step(shell: Shell, step: Step, case: Case) -> int:
    return shell.run_to_the_end(lambda: _start_step(shell, step, case))


def _start_step(shell: Shell, step: Step, case: Case) -> int:
    entry = case.entry
    shell.set_options(step.options if isinstance(step, Script) else "e")
    if isinstance(step, Script):
        shell.set_arguments(step.path, step.args)
        return shell.run_file(step.path)
    if isinstance(step, Call | Program):
        shell.set_arguments(case.location.path or entry.name, [])
        return shell.call(step.argv)
    shell.set_arguments(entry.name, step.args)
    return shell.run_text(step.text, entry.list_path, entry.line)
