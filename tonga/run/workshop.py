"""What one worker keeps from test to test."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tonga.model import Step
from tonga.run.capture import Capture
from tonga.run.case import Case, Suite
from tonga.run.notes import Notebook
from tonga.run.scratch import Scratch
from tonga.run.supervisor import Process, Supervisor
from tonga.run.tools import StepTools
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.run.child import SuiteShell

Tracer = Callable[[float, str], None]


class Workshop:
    def __init__(self, plan: Plan, compile_server: str, stop: int, trace: Tracer | None) -> None:
        self.plan = plan
        self.trace = trace
        self.supervisor = Supervisor(stop)
        self.scratch = Scratch(plan.folder)
        self.notebook = Notebook(plan.folder)
        self.tools = StepTools(plan.folder, compile_server, self.notebook)
        self.suites = {root: Suite(c) for root, c in plan.configurations.items()}
        self._shells: dict[str, SuiteShell] = {}

    def shell(self, root: str) -> "SuiteShell":
        """Made when first needed: a run of plain commands never loads the shell."""
        if root not in self._shells:
            from tonga.run.child import SuiteShell

            configuration = self.plan.configurations[root]
            policy = self.plan.policy
            self._shells[root] = SuiteShell(configuration, policy, self.notebook, self.tools)
        return self._shells[root]

    def run_beside(
        self, case: Case, step: Step, seconds: float, limit: int, stdin: int | None = None
    ) -> Process:
        """Run shell code with a test's variables. If it runs out of time, it has no returncode."""
        shell = self.shell(case.entry.root)
        process = Process(Capture(limit), Capture(self.plan.policy.max_output))
        self.supervisor.fork(process, lambda: shell.run_beside(case, step), stdin)
        return self.finish(process, seconds)

    def finish(self, process: Process, seconds: float) -> Process:
        try:
            self.supervisor.wait(process, seconds)
        finally:
            self.supervisor.release(process)
        return process
