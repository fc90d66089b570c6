"""Takes in the cases that a test reports, in $SUBTESTS or in its type's own way."""

import os

from tonga.kinds.reporting import Report, ReportingKind
from tonga.model import BAD, ERROR, KNOWN_FAILURE, PASSED, SKIPPED, Subtest, Verdict
from tonga.run.case import Case
from tonga.run.judgement import Judgement, by_bad_subtests
from tonga.run.supervisor import Process
from tonga.trees import remove_tree


def heed_reported(case: Case, process: Process, judgement: Judgement) -> tuple[Subtest, ...]:
    """Called once for each attempt, however it ended."""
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
        _weigh(report, judgement, no_cases, kind.needs_cases)
    return tuple(report.cases)


def _weigh(report: Report, judgement: Judgement, no_cases: str, needs_cases: bool) -> None:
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
        judgement.verdict = by_bad_subtests(listed, bad, counts.total())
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
