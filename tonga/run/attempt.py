"""Takes one attempt at a test from its start to its result."""

import os
import time
from time import monotonic
from typing import TYPE_CHECKING

from tonga.kinds.base import SUBTESTS_SUFFIX, Exit
from tonga.model import (
    BAD,
    ERROR,
    LOG_FOLDER,
    PASSED,
    SKIPPED,
    Attachment,
    Decided,
    Leak,
    Result,
    Subtest,
    Verdict,
)
from tonga.run import explain, judgement
from tonga.run.capture import Capture, Overflow
from tonga.run.execution import Execution, TimedOut
from tonga.run.judgement import Judgement
from tonga.run.reported import heed_reported
from tonga.run.supervisor import Process, Stopped
from tonga.run.workshop import Workshop
from tonga.trees import remove_tree

if TYPE_CHECKING:
    from tonga.run.screenshots import Screenshot

_LEAK_PATIENCE = 0.05
_MOST_LEAKS = 100
_LONGEST_MESSAGE = 2000
_LONGEST_TRACE = 2**16
_LONGEST_DIAGNOSTICS = 2**22


class Attempt:
    def __init__(
        self, workshop: Workshop, position: int, number: int, exports: dict[str, str]
    ) -> None:
        self._workshop = workshop
        self._supervisor = workshop.supervisor
        self._seconds = 0.0
        self._leaks: tuple[Leak, ...] = ()
        self._screenshot: Screenshot | None = None
        entry, scratch = workshop.plan.entries[position], workshop.scratch
        self._name = scratch.name_for(entry.name, number)
        workdir = scratch.same_vm_name if workshop.is_hosted_in_place(entry) else self._name
        self.case = workshop.case(position, scratch.take(workdir), exports)
        if self.case.kind.uses_java and os.access(self.case.private, os.F_OK):
            # An earlier run's classes.
            remove_tree(self.case.private)
        limit, capture = workshop.plan.policy.max_output, _capture_type(workshop.plan.policy.debug)
        self._process = Process(
            capture(limit, self._stdout_overflow), capture(limit, self._stderr_overflow)
        )
        self._execution = Execution(workshop, self.case, self._process)
        self._notes = self._execution.notes

    def run(self) -> Result:
        """Raises Stopped, having cleaned up, if the run ends first."""
        self._supervisor.cpu_seconds = self._supervisor.peak_bytes = 0
        started, keeps_classes = time.time(), False
        try:
            judged = self._run_processes(started)
            subtests = self._weigh(judged)
            # With its classes, a failed test's command can be run again by hand.
            keeps_classes = judged.verdict.status in BAD and self.case.workdir.endswith(self._name)
            return self._result(judged, subtests, started)
        except Stopped:
            self._supervisor.end_all()
            remove_tree(self.case.workdir)
            remove_tree(self.case.private + SUBTESTS_SUFFIX)
            raise
        finally:
            if not keeps_classes if self.case.kind.uses_java else self._execution.forked:
                remove_tree(self.case.private)
            self._workshop.notebook.clear()

    def _run_processes(self, started: float) -> Judgement:
        process, supervisor, in_time = self._process, self._supervisor, True
        try:
            self._execution.run()
        except Decided as decided:
            self._notes.verdict = decided.verdict, decided.details
        except TimedOut:
            in_time = False
        self._seconds = monotonic() - self._execution.began
        if self.case.framebuffer:
            from tonga.run import screenshots

            # The verdict isn't known until its windows have gone with its processes.
            self._screenshot = screenshots.Screenshot(self.case.framebuffer, started)
        timed_out = None if in_time else self._time_out()
        if not supervisor.childless:
            self._end_leftovers(in_time)
        supervisor.release(process)
        self._execution.listen()
        if timed_out:
            return timed_out
        if self._notes.verdict:
            return Judgement(*self._notes.verdict)
        assert process.returncode is not None
        ending = Exit(process.returncode, process.stdout.kept(), process.stderr.kept())
        place = self._place() if ending.status < 0 else ""
        return judgement.by_ending(self.case, ending, self._notes, place)

    def _place(self) -> str:
        root = self.case.entry.root
        in_shell = self._execution.forked and not self._notes.handed_back
        position = self._workshop.shells.position.read() if in_shell else None
        return explain.place(*position, root) if position else ""

    def _time_out(self) -> Judgement:
        from tonga.run.hang import diagnose

        place, cause = self._place(), f"timed out after {self._execution.timeout:g} s"
        judged = Judgement(Verdict(ERROR, "timeout", f"{place}: {cause}" if place else cause))
        if place:
            judged.details.append(explain.source_line(place, self.case.entry.root))
        judged.details += diagnose(self._workshop, self.case, self._process)
        return judged

    def _end_leftovers(self, are_leaks: bool) -> None:
        if are_leaks and not self._supervisor.wait_for_all(_LEAK_PATIENCE):
            from tonga.run.processes import command_line, descendants

            leaked = [
                (p.pid, command_line(p))
                for p in descendants(self._supervisor.idle_residents)[:_MOST_LEAKS]
            ]
            self._leaks = tuple(Leak(pid, self._brief(command)) for pid, command in leaked)
        self._supervisor.end_all()

    def _stdout_overflow(self) -> Overflow:
        from tonga.run.gold import LARGEST

        compared = self.case.gold or self._workshop.plan.policy.update_gold
        return self._overflow("stdout", LARGEST if compared or self.case.kind.reads_output else 0)

    def _stderr_overflow(self) -> Overflow:
        return self._overflow("stderr", 0)

    def _overflow(self, stream: str, whole_limit: int) -> Overflow:
        self._execution.listen()
        plan = self._workshop.plan
        log = f"{LOG_FOLDER}/{os.path.basename(self._name)}.{stream}"
        return Overflow(plan.policy.max_output, self.case.mask, plan.folder, log, whole_limit)

    def _weigh(self, judged: Judgement) -> tuple[Subtest, ...]:
        case, notes = self.case, self._notes
        subtests = tuple(map(judgement.closed, notes.subtests.values()))
        if self._execution.forked:
            judgement.heed_library(judged, notes, subtests)
            if self._workshop.notebook.lost_a_note(notes) and judged.verdict.status not in BAD:
                judged.verdict = Verdict(ERROR, "harness", "it could not report to the harness")
        subtests += heed_reported(case, self._process, judged)
        if judged.verdict.status == PASSED and (case.gold or case.settings.gold_required):
            from tonga.run.gold_check import check_gold

            check_gold(self._workshop, case, self._process.stdout, judged)
        if notes.remarks and judged.verdict.status == PASSED:
            remarks = "\n".join(filter(None, [*notes.remarks, judged.verdict.message]))
            judged.verdict = judged.verdict._replace(message=remarks)
        if judged.verdict.status in BAD:
            judged.details += self._advice(judged.verdict.reason, subtests)
        if case.settings.expect_failure:
            judged.verdict = judgement.as_expected_failure(judged.verdict)
        return subtests

    def _advice(self, reason: str, subtests: tuple[Subtest, ...]) -> list[str]:
        case, process = self.case, self._process
        output = process.stdout.kept() + process.stderr.kept()
        advice = explain.keep_crash_reports(output, case.workdir, case.entry.root)
        if not case.settings.start_folder and reason in ("exit", "subtest"):
            words = self._notes.failure[2][1:20] if self._notes.failure else []
            said = os.fsdecode(process.stderr.kept())
            messages = [subtest.message for subtest in subtests if subtest.status in BAD]
            complaints = [*said.splitlines()[-20:], *messages[:20]]
            advice.append(explain.start_folder_hint(words, complaints, case.folders()))
        return advice

    def _attachments(self, judged: Judgement) -> tuple[Attachment, ...]:
        scratch, went_well = self._workshop.scratch, judged.verdict.status in (PASSED, SKIPPED)
        # A failed assertion or subtest of the library's has taken its own, at a better moment.
        is_shown = self._notes.screenshots and judged.verdict.reason in ("assertion", "subtest")
        screenshot = None if went_well or is_shown else self._screenshot
        if not (screenshot or self._notes.screenshots) and scratch.attachments_are_untouched():
            return ()
        from tonga.run.attachments import Collection

        overflow = f"{LOG_FOLDER}/{os.path.basename(self._name)}.attachments"
        found = Collection(self.case.mask, self._workshop.plan.folder, overflow)
        found.add_screenshots(self._notes.screenshots)
        if screenshot:
            found.add_screenshots(screenshot.images("screenshot"))
            judged.details.append(screenshot.problem)
        found.add_folder(scratch.attachments)
        scratch.clear_attachments()
        if found.problems and went_well:
            judged.verdict = Verdict(ERROR, "attachment", found.problems.pop(0))
        judged.details += found.problems
        return tuple(found.attachments)

    def _result(self, judged: Judgement, subtests: tuple[Subtest, ...], started: float) -> Result:
        case, process, mask = self.case, self._process, self.case.mask
        attachments = self._attachments(judged)
        verdict, status = judged.verdict, process.returncode
        if verdict.message:
            verdict = verdict._replace(message=self._brief(verdict.message))
        decided_early = verdict.reason == "timeout" or (
            self._notes.verdict and verdict.reason != "exit"
        )
        if self._workshop.trace:
            self._trace()
        return Result(
            verdict,
            started,
            self._seconds,
            self._supervisor.cpu_seconds,
            self._supervisor.peak_bytes,
            None if decided_early or status is None or status < 0 else status,
            mask.text("\n".join([command for _, command in self._notes.steps])),
            process.stdout.close(mask),
            process.stderr.close(mask),
            mask.variables(case.own_variables),
            mask.text(judged.diff),
            self._brief("\n".join(filter(None, judged.details)), _LONGEST_DIAGNOSTICS),
            tuple(map(self._masked, subtests)),
            self._leaks,
            self._settle_folder(verdict.status),
            host=self._workshop.plan.machine.name,
            last_command=mask.text(self._notes.steps[-1][1]) if self._notes.steps[1:] else "",
            attachments=attachments,
        )

    def _brief(self, text: str, limit: int = _LONGEST_MESSAGE) -> str:
        """Masked before it is cut, since half a secret wouldn't be recognised."""
        text = self.case.mask.text(text)
        return text if len(text) <= limit else f"{text[:limit]}... ({len(text):,} characters)"

    def _masked(self, subtest: Subtest) -> Subtest:
        name, status, seconds, message, details = subtest
        details = self._brief(details, _LONGEST_TRACE)
        return Subtest(self._brief(name), status, seconds, self._brief(message), details)

    def _trace(self) -> None:
        case, trace = self.case, self._workshop.trace
        assert trace is not None
        variables = dict(case.mask.variables(case.standard_variables() | dict(case.own_variables)))
        for when, command in self._notes.steps:
            facts = (
                f"in {case.start_folder}, timeout {self._execution.timeout:g} s, with {variables}"
            )
            trace(when, f"{case.entry.name}: step: {case.mask.text(command)} ({facts})")

    def _settle_folder(self, status: str) -> str:
        """Clear the folder away, or return its name below the results folder."""
        workdir = self.case.workdir
        if status in (PASSED, SKIPPED):
            self._workshop.scratch.give_back(workdir)
            return ""
        kept = self._workshop.scratch.keep(workdir, self._name)
        return kept.removeprefix(self._workshop.plan.folder + "/")


def _capture_type(debug: bool) -> type[Capture]:
    if debug:
        from tonga.run.debugging import Echoed

        return Echoed
    return Capture
