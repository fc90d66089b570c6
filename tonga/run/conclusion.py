"""Puts together the result of an attempt whose processes have all ended."""

import os
from typing import TYPE_CHECKING

from tonga.masking import Mask
from tonga.model import (
    BAD,
    ERROR,
    LOG_FOLDER,
    PASSED,
    SKIPPED,
    Attachment,
    Leak,
    Result,
    Subtest,
    Verdict,
)
from tonga.run import explain, judgement
from tonga.run.execution import Execution
from tonga.run.judgement import Judgement
from tonga.run.workshop import Tracer, Workshop

if TYPE_CHECKING:
    from tonga.run.screenshots import Screenshot

_GIT_LACKS_AN_IDENTITY = b"git config --global user.email"
_LONGEST_MESSAGE = 2000
_LONGEST_TRACE = 2**16
_LONGEST_DIAGNOSTICS = 2**22


class Observed:
    """What an attempt saw for itself, besides what its execution holds."""

    seconds = 0.0
    leaks: tuple[Leak, ...] = ()
    screenshot: "Screenshot | None" = None

    def __init__(self, started: float) -> None:
        self.started = started


def conclude(execution: Execution, judged: Judgement, seen: Observed) -> Result:
    """`judged` is the verdict that the way its processes ended gave."""
    case, process, notes = execution.case, execution.process, execution.notes
    workshop, mask = execution.workshop, case.mask
    subtests = _weigh(execution, judged)
    attachments = _attachments(execution, judged, seen)
    kept = _settle_folders(workshop, case.folders.kept, judged)
    verdict, status = judged.verdict, process.returncode
    if verdict.message:
        verdict = verdict._replace(message=brief(mask, verdict.message))
    details = "\n".join(filter(None, judged.details))
    decided_early = verdict.reason == "timeout" or (notes.verdict and verdict.reason != "exit")
    if workshop.trace:
        _trace(execution, workshop.trace)
    return Result(
        verdict,
        seen.started,
        seen.seconds,
        workshop.supervisor.cpu_seconds,
        workshop.supervisor.peak_bytes,
        None if decided_early or status is None or status < 0 else status,
        mask.command("\n".join([command for _, command in notes.steps])),
        process.stdout.close(mask),
        process.stderr.close(mask),
        mask.variables(case.own_variables),
        judged.diff and mask.text(judged.diff),
        details and brief(mask, details, _LONGEST_DIAGNOSTICS),
        subtests and tuple([_masked(mask, subtest) for subtest in subtests]),
        seen.leaks,
        kept,
        host=workshop.plan.machine.name,
        last_command=mask.command(notes.steps[-1][1]) if notes.steps[1:] else "",
        attachments=attachments,
        gold_changes=tuple(judged.gold_changes),
    )


def _weigh(execution: Execution, judged: Judgement) -> tuple[Subtest, ...]:
    case, notes, workshop = execution.case, execution.notes, execution.workshop
    subtests = tuple(map(judgement.closed, notes.subtests.values()))
    if execution.forked:
        judgement.heed_library(judged, notes, subtests)
        if workshop.notebook.lost_a_note(notes) and judged.verdict.status not in BAD:
            judged.verdict = Verdict(ERROR, "harness", "it could not report to the harness")
    subtests += judgement.heed_reported(case, execution.process, judged)
    if judged.verdict.status == PASSED and (case.gold or case.settings.gold_required):
        from tonga.run.gold_check import check_gold

        check_gold(workshop, case, execution.process.stdout, judged)
    if judged.verdict.status in BAD:
        judged.details += _advice(execution, judged.verdict.reason, subtests)
    if case.settings.expect_failure:
        judged.verdict = judgement.as_expected_failure(judged.verdict)
    return subtests


def _advice(execution: Execution, reason: str, subtests: tuple[Subtest, ...]) -> list[str]:
    case, process, failure = execution.case, execution.process, execution.notes.failure
    output = process.stdout.kept() + process.stderr.kept()
    advice = explain.keep_crash_reports(output, case.workdir, case.folders.kept, case.entry.root)
    if not case.settings.start_folder and reason in ("exit", "subtest"):
        words = failure[2][1:20] if failure else []
        said = os.fsdecode(process.stderr.kept())
        messages = [subtest.message for subtest in subtests if subtest.status in BAD]
        complaints = [*said.splitlines()[-20:], *messages[:20]]
        advice.append(explain.start_folder_hint(words, complaints, case.named_folders()))
    home = case.private_variables().get("HOME")
    if home and (os.fsencode(home) in output or _GIT_LACKS_AN_IDENTITY in output):
        advice.append(
            "hint: this test has an empty $HOME of its own; HOME_MODE=real gives it yours"
        )
    return advice


def _attachments(execution: Execution, judged: Judgement, seen: Observed) -> tuple[Attachment, ...]:
    workshop, pictures = execution.workshop, execution.notes.screenshots
    scratch, went_well = workshop.scratch, judged.verdict.status in (PASSED, SKIPPED)
    # A failed assertion or subtest of the library's has taken its own, at a better moment.
    is_shown = pictures and judged.verdict.reason in ("assertion", "subtest")
    screenshot = None if went_well or is_shown else seen.screenshot
    if not (screenshot or pictures) and scratch.attachments.is_untouched():
        return ()
    from tonga.run.attachments import Collection

    overflow = f"{LOG_FOLDER}/{os.path.basename(execution.case.folders.kept)}.attachments"
    found = Collection(execution.case.mask, workshop.plan.folder, overflow)
    found.add_screenshots(pictures)
    if screenshot:
        found.add_screenshots(screenshot.images("screenshot"))
        judged.details.append(screenshot.problem)
    found.add_folder(scratch.attachments.path)
    judged.details += scratch.attachments.clear()
    if found.problems and went_well:
        judged.verdict = Verdict(ERROR, "attachment", found.problems.pop(0))
    judged.details += found.problems
    return tuple(found.attachments)


def brief(mask: Mask, text: str, limit: int = _LONGEST_MESSAGE) -> str:
    """Masked before it is cut, since half a secret wouldn't be recognised."""
    return _cut(mask.command(text), limit)


def _cut(text: str, limit: int = _LONGEST_MESSAGE) -> str:
    return text if len(text) <= limit else f"{text[:limit]}... ({len(text):,} characters)"


def _masked(mask: Mask, subtest: Subtest) -> Subtest:
    name, status, seconds, message, details = subtest
    details = brief(mask, details, _LONGEST_TRACE)
    return Subtest(_cut(mask.text(name)), status, seconds, brief(mask, message), details)


def _trace(execution: Execution, trace: Tracer) -> None:
    case = execution.case
    variables = dict(case.mask.variables(case.standard_variables() | dict(case.own_variables)))
    for when, command in execution.notes.steps:
        facts = f"in {case.start_folder}, timeout {execution.timeout:g} s, with {variables}"
        trace(when, f"{case.entry.name}: step: {case.mask.command(command)} ({facts})")


def _settle_folders(workshop: Workshop, kept: str, judged: Judgement) -> str:
    """Clear its folders away, or keep them and return their name below the results folder."""
    verdict = judged.verdict
    if verdict.status not in (PASSED, SKIPPED):
        judged.details += workshop.scratch.keep(kept)
        return kept.removeprefix(workshop.plan.folder + "/") if os.path.isdir(kept) else ""
    if left := workshop.scratch.clear():
        judged.verdict = verdict._replace(message="\n".join(filter(None, [verdict.message, *left])))
    return ""
