"""One attempt at a test: its folder, its processes, and clearing up after both."""

import os
import time
from collections.abc import Callable

from tonga.kinds.base import Exit
from tonga.model import (
    BAD,
    ERROR,
    LOG_FOLDER,
    Decided,
    Leak,
    Result,
    Verdict,
)
from tonga.run import explain, judgement
from tonga.run.capture import Capture, Overflow
from tonga.run.clock import now
from tonga.run.conclusion import Observed, brief, conclude
from tonga.run.execution import Execution, TimedOut
from tonga.run.judgement import Judgement
from tonga.run.supervisor import Process, Stopped
from tonga.run.workshop import Workshop
from tonga.trees import remove_tree

_LEAK_PATIENCE = 0.05
_MOST_LEAKS = 100


class Attempt:
    def __init__(
        self, workshop: Workshop, position: int, number: int, exports: dict[str, str]
    ) -> None:
        self._workshop = workshop
        self._supervisor = workshop.supervisor
        entry = workshop.plan.entries[position]
        folders = workshop.scratch.take(entry.name, number, workshop.is_hosted_in_place(entry))
        self.case = workshop.case(position, folders, exports)
        self._process = Process(
            self._capture(self._stdout_overflow), self._capture(self._stderr_overflow)
        )
        self._execution = Execution(workshop, self.case, self._process)
        self._notes = self._execution.notes

    def run(self) -> Result:
        """Raises Stopped, having cleaned up, if the run ends first."""
        self._supervisor.cpu_seconds = self._supervisor.peak_bytes = 0
        seen, keeps_classes = Observed(time.time()), False
        try:
            result = conclude(self._execution, self._run_processes(seen), seen)
            # With its classes, a failed test's command can be run again by hand.
            keeps_classes = result.verdict.status in BAD
            return result
        except Stopped:
            self._end_processes()
            raise
        finally:
            if self.case.kind.uses_java and not keeps_classes:
                remove_tree(self.case.private)
            self._workshop.notebook.clear()
            # The captures refer back to this attempt. Collecting that cycle would slow quick tests.
            del self._process, self._execution

    def _run_processes(self, seen: Observed) -> Judgement:
        process, supervisor, in_time = self._process, self._supervisor, True
        try:
            self._execution.run()
        except Decided as decided:
            self._notes.verdict = decided.verdict, decided.details
        except TimedOut:
            in_time = False
        seen.seconds = now() - self._execution.began
        if self.case.framebuffer:
            from tonga.run import screenshots

            # The verdict isn't known until its windows have gone with its processes.
            seen.screenshot = screenshots.Screenshot(self.case.framebuffer, seen.started)
        timed_out = None if in_time else self._time_out()
        if not supervisor.childless:
            seen.leaks = self._leaks() if process.returncode is not None and in_time else ()
            self._end_processes()
        supervisor.release(process)
        self._execution.listen()
        if timed_out:
            return timed_out
        if self._notes.verdict:
            return Judgement(*self._notes.verdict)
        assert process.returncode is not None
        ending = Exit(process.returncode, process.stdout.kept(), process.stderr.kept())
        place = self._execution.place() if ending.status < 0 else ""
        return judgement.by_ending(self.case, ending, self._notes, place)

    def _end_processes(self) -> None:
        may_be_a_script = self.case.kind.needs_shell and not self._execution.is_in_shell
        self._supervisor.end_all(self._process if may_be_a_script else None)

    def _time_out(self) -> Judgement:
        from tonga.run.hang import diagnose

        place, cause = self._execution.place(), f"timed out after {self._execution.timeout:g} s"
        judged = Judgement(Verdict(ERROR, "timeout", f"{place}: {cause}" if place else cause))
        if place:
            judged.details.append(explain.source_line(place, self.case.entry.root))
        judged.details += diagnose(self._workshop, self.case, self._process)
        return judged

    def _leaks(self) -> tuple[Leak, ...]:
        if self._supervisor.wait_for_all(_LEAK_PATIENCE):
            return ()
        from tonga.run.processes import command_line, descendants

        leaked = descendants(self._supervisor.idle_residents)[:_MOST_LEAKS]
        return tuple(Leak(each.pid, brief(self.case.mask, command_line(each))) for each in leaked)

    def _stdout_overflow(self) -> Overflow:
        from tonga.run.gold import LARGEST

        compared = self.case.gold or self._workshop.plan.policy.update_gold
        return self._overflow("stdout", LARGEST if compared or self.case.kind.reads_output else 0)

    def _stderr_overflow(self) -> Overflow:
        return self._overflow("stderr", 0)

    def _overflow(self, stream: str, whole_limit: int) -> Overflow:
        self._execution.listen()
        plan = self._workshop.plan
        log = f"{LOG_FOLDER}/{os.path.basename(self.case.folders.kept)}.{stream}"
        return Overflow(plan.policy.max_output, self.case.mask, plan.folder, log, whole_limit)

    def _capture(self, make_overflow: Callable[[], Overflow]) -> Capture:
        policy = self._workshop.plan.policy
        if policy.debug:
            from tonga.run.debugging import Echoed

            return Echoed(self.case, policy.max_output, make_overflow)
        return Capture(policy.max_output, make_overflow)
