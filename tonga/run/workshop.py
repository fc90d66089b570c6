"""What one worker keeps from test to test."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from tonga.kinds.registry import find_kind
from tonga.model import ERROR, Decided, Entry, Step
from tonga.run.capture import Capture
from tonga.run.case import Case, Suite
from tonga.run.notes import VERDICT, Notebook
from tonga.run.scratch import Folders, Scratch
from tonga.run.steps import direct_argv, program_path
from tonga.run.supervisor import Process, Supervisor
from tonga.run.tools import StepTools
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.run.child import Shells
    from tonga.run.hosts import Hosts
    from tonga.run.resident import Resident

Tracer = Callable[[float, str], None]


class Workshop:
    def __init__(self, plan: Plan, compile_server: str, stop: int, trace: Tracer | None) -> None:
        self.plan = plan
        self.trace = trace
        self.supervisor = Supervisor(stop)
        self.scratch = Scratch(plan)
        self.notebook = Notebook(plan.work_area)
        self.tools = StepTools(plan, compile_server)
        self.suites = {root: Suite(c) for root, c in plan.configurations.items()}

    def is_hosted_in_place(self, entry: Entry) -> bool:
        """A JVM can't change its folder, so those that share one take turns in the same."""
        if not self.tools.same_vm:
            return False
        return find_kind(entry.kind, self.suites[entry.root].configuration.functions).uses_java

    def case(self, position: int, folders: Folders, exports: dict[str, str]) -> Case:
        entry = self.plan.entries[position]
        suite = self.suites[entry.root].with_exports(exports)
        return Case(position, entry, suite, folders)

    @cached_property
    def shells(self) -> "Shells":
        """Made when first needed: a run of plain commands never loads the shell."""
        from tonga.run.child import Shells

        return Shells(
            self.plan,
            self.notebook,
            self.tools,
            self.supervisor.orphan_failed,
            self.supervisor.stop_request,
        )

    @cached_property
    def hosts(self) -> "Hosts":
        from tonga.run.hosts import Hosts

        return Hosts(self.supervisor)

    @cached_property
    def _resident(self) -> "Resident":
        from tonga.run.resident import Resident

        return Resident(self.supervisor, self._run_in_shell, self.shells.prepare_for_many_forks)

    def start_in_shell(self, process: Process, case: Case, announces: bool) -> None:
        self.shells.position.clear()
        self._resident.start(
            process, (case.position, tuple(case.folders), case.suite.given, announces)
        )

    def _run_in_shell(
        self, order: tuple[int, tuple[str, ...], dict[str, str], bool]
    ) -> tuple[int, bool]:
        """In the shell's process."""
        position, folders, exports, announces = order
        case = self.case(position, Folders(*folders), exports)
        try:
            case.configure_from_line()
            case.enter_start_folder()
            return self.shells.run_test(case, announces)
        except Decided as decided:
            self.notebook.write(VERDICT, tuple(decided.verdict), decided.details)
        except Exception:
            import traceback

            fault = (ERROR, "harness", "an internal error of tonga's; please report it")
            self.notebook.write(VERDICT, fault, traceback.format_exc())
        return 0, False

    def run_beside(
        self, case: Case, step: Step, seconds: float, limit: int, stdin: int | None = None
    ) -> Process:
        """Run shell code with a test's variables. If it runs out of time, it has no returncode."""
        with suppress(Decided):
            case.enter_start_folder()
        process = Process(Capture(limit), Capture(self.plan.policy.max_output))
        if not self.spawn_without_shell(process, case, step, stdin):
            shells = self.shells
            shells.prepare_for_many_forks()
            self.supervisor.fork(process, lambda: shells.run_beside(case, step), stdin)
        return self.finish(process, seconds)

    def spawn_without_shell(
        self, process: Process, case: Case, step: Step, stdin: int | None = None
    ) -> bool:
        """Start a step that is just one program, in the current folder. Says whether it did."""
        configuration = case.suite.configuration
        argv = None if configuration.has_limits else direct_argv(step, configuration.functions)
        if not argv:
            return False
        environment = case.encoded_environment()
        try:
            self.supervisor.spawn(
                process, program_path(argv, environment), argv, environment, stdin
            )
        except OSError:
            # The shell knows what to do with a script that has no #!, and what to say otherwise.
            return False
        return True

    def finish(self, process: Process, seconds: float) -> Process:
        try:
            self.supervisor.wait(process, seconds)
        finally:
            self.supervisor.release(process)
        return process
