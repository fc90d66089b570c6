"""Weighs all that is known of an ended test, so that nothing passes by accident."""

import os

from tonga.kinds.base import Exit
from tonga.kinds.reporting import Report, ReportingKind
from tonga.model import (
    BAD,
    BY_EXIT_STATUS,
    ERROR,
    FAILED,
    KNOWN_FAILURE,
    PASSED,
    SKIPPED,
    GoldChange,
    Subtest,
    Verdict,
)
from tonga.run.case import Case
from tonga.run.clock import now
from tonga.run.notes import Notes, OpenSubtest
from tonga.run.supervisor import Process
from tonga.signals import signal_name
from tonga.trees import remove_tree

_BROKEN_TEST = ("syntax", "usage", "limit")
"""Complaints that say nothing about the program under test."""


class Judgement:
    """A verdict in the making, with the evidence for it."""

    __slots__ = ("details", "diff", "gold_changes", "verdict")

    def __init__(self, verdict: Verdict, details: str = "") -> None:
        self.verdict = verdict
        self.details = [details] if details else []
        self.diff = ""
        self.gold_changes: list[GoldChange] = []


def by_ending(case: Case, ending: Exit, notes: Notes, place: str) -> Judgement:
    """The verdict that the way its process ended gives. A negative status is a signal."""
    if ending.status < 0:
        cause = f"killed by {signal_name(-ending.status)}"
        return Judgement(Verdict(FAILED, "signal", f"{place}: {cause}" if place else cause))
    if case.test is None:
        return Judgement(Verdict(ERROR, "config", "it ended before its settings were read"))
    verdict = case.kind.judge(case.test, ending)
    if verdict.status != PASSED and notes.failure:
        return Judgement(verdict._replace(message=notes.failure[0]), notes.failure[1])
    return Judgement(verdict)


def heed_library(judgement: Judgement, notes: Notes, subtests: tuple[Subtest, ...]) -> None:
    """A failed assertion or subtest outweighs any exit status, and a skip outweighs a pass."""
    verdict = judgement.verdict
    bad = [subtest for subtest in subtests if subtest.status in BAD]
    own = [complaint for complaint in notes.complaints if not complaint.in_subtest]
    judgement.diff = "".join(complaint.diff for complaint in notes.complaints)
    judgement.gold_changes += notes.gold_changes
    if verdict.reason in ("timeout", "signal", "config", "limit"):
        judgement.details += [f"{c.message}\n{c.details}" for c in own]
    elif broken := [c for c in notes.complaints if c.reason in _BROKEN_TEST]:
        judgement.verdict = Verdict(ERROR, broken[0].reason, broken[0].message)
        judgement.details = judgement.details or [broken[0].details]
    elif own:
        judgement.verdict = Verdict(FAILED, own[0].reason, own[0].message)
        judgement.details = [own[0].details, *(f"{c.message}\n{c.details}" for c in own[1:])]
    elif (bad or notes.complaints) and verdict.status in (PASSED, SKIPPED):
        judgement.verdict, judgement.details = _by_bad_subtests(bad, len(bad), len(subtests)), []
    elif notes.skip is not None and verdict.status in (PASSED, SKIPPED):
        judgement.verdict, judgement.details = Verdict(SKIPPED, "skip", notes.skip), []
    elif subtests and verdict.status == PASSED and all(s.status == SKIPPED for s in subtests):
        judgement.verdict = Verdict(SKIPPED, "skip", "every subtest was skipped")


def _by_bad_subtests(bad: list[Subtest], count: int, total: int) -> Verdict:
    names = ", ".join(subtest.name for subtest in bad[:10]) + (", ..." * (count > 10))
    status = ERROR if bad and all(subtest.status == ERROR for subtest in bad) else FAILED
    return Verdict(status, "subtest", f"{count} of {total} subtests failed: {names}")


def heed_reported(case: Case, process: Process, judgement: Judgement) -> tuple[Subtest, ...]:
    """Take in the cases of $SUBTESTS, or of its type's own report, however the attempt ended."""
    kind, test = case.kind, case.test
    if test is None:
        return ()
    if isinstance(kind, ReportingKind):
        report = kind.report(test, process.stdout.whole(), process.stderr.kept())
        no_cases = kind.no_cases
    elif os.access(test.subtests_path, os.F_OK, follow_symlinks=False):
        from tonga.kinds.junit_xml import read_reports

        report, no_cases = read_reports(test.subtests_path), "$SUBTESTS has no cases"
    else:
        return ()
    remove_tree(test.subtests_path)
    spoils_a_pass = report.fault and judgement.verdict.status not in BAD
    if kind.needs_cases or spoils_a_pass or report.running or any(map(report.counts.get, BAD)):
        _weigh_report(report, judgement, no_cases, kind.needs_cases)
    return tuple(report.cases)


def _weigh_report(report: Report, judgement: Judgement, no_cases: str, needs_cases: bool) -> None:
    verdict, counts = judgement.verdict, report.counts
    if verdict.status in BAD and (verdict.reason != "exit" or (report.fault and not needs_cases)):
        if report.running:
            message = f"{verdict.message}, in {', '.join(report.running)}"
            judgement.verdict = verdict._replace(message=message)
    elif verdict.status == SKIPPED and not counts:
        return
    elif report.fault:
        also = f" ({verdict.message})" if verdict.reason == "exit" else ""
        judgement.verdict = report.fault._replace(message=report.fault.message + also)
    elif bad := sum(counts[status] for status in BAD):
        listed = [case for case in report.cases if case.status in BAD]
        by_cases = _by_bad_subtests(listed, bad, counts.total())
        keeps_status = verdict.status in BAD and not needs_cases
        judgement.verdict = by_cases._replace(status=verdict.status) if keeps_status else by_cases
    elif verdict.status == PASSED and not counts[PASSED]:
        judgement.verdict = _without_a_pass(report, no_cases)


def _without_a_pass(report: Report, no_cases: str) -> Verdict:
    if report.counts[KNOWN_FAILURE]:
        return Verdict(KNOWN_FAILURE, "subtest", "every subtest that ran is a known failure")
    if report.counts:
        reasons = {case.message for case in report.cases}
        why = reasons.pop() if len(reasons) == 1 else ""
        return Verdict(SKIPPED, "skip", why or "every subtest was skipped")
    if report.skip:
        return Verdict(SKIPPED, "skip", report.skip)
    return Verdict(ERROR, "empty", no_cases)


def closed(subtest: OpenSubtest) -> Subtest:
    name, message = subtest.name, subtest.message
    if subtest.ended is None:
        seconds = now() - subtest.started
        return Subtest(name, ERROR, seconds, message or "it did not finish", subtest.details)
    status = FAILED if subtest.complained else BY_EXIT_STATUS.get(subtest.status, FAILED)
    if status == PASSED and subtest.skipped:
        status = SKIPPED
    if status == FAILED:
        message = message or f"exit status {subtest.status}"
    return Subtest(name, status, subtest.ended - subtest.started, message, subtest.details)


def as_expected_failure(verdict: Verdict) -> Verdict:
    """Apply EXPECT=fail. An error stays one, since it says nothing about the known fault."""
    if verdict.status == FAILED:
        return verdict._replace(status=KNOWN_FAILURE)
    if verdict.status == PASSED:
        return Verdict(FAILED, "unexpected-pass", "it passed, but has EXPECT=fail: remove that")
    return verdict
