"""Holds a test that has otherwise passed to its gold file."""

import os
import tempfile

from tonga.model import ERROR, FAILED, Decided, ShellText, Verdict
from tonga.run.capture import Capture
from tonga.run.case import Case
from tonga.run.gold import LARGEST, Gold
from tonga.run.judgement import Judgement
from tonga.run.workshop import Workshop


def check_gold(workshop: Workshop, case: Case, stdout: Capture, judgement: Judgement) -> None:
    try:
        _check(workshop, case, stdout, judgement)
    except Decided as decided:
        judgement.verdict = decided.verdict
        judgement.details.append(decided.details)
    except OSError as problem:
        judgement.verdict = Verdict(ERROR, "gold", f"{problem.filename}: {problem.strerror}")


def _check(workshop: Workshop, case: Case, stdout: Capture, judgement: Judgement) -> None:
    root, updating = case.entry.root, workshop.plan.policy.update_gold
    if not case.gold and not updating:
        wanted = case.own_gold.removeprefix(root + "/")
        raise Decided(
            ERROR, "gold", f"GOLD=required, but there is no {wanted}: --update-gold makes it"
        )
    actual = _whole(stdout)
    if case.settings.gold_filter:
        actual = _filtered(workshop, case, actual)
    gold = Gold(case.named_folders(), case.mask, root)
    mismatch = gold.compare(actual, case.gold) if case.gold else None
    if case.gold and not mismatch:
        return
    # The output of a known failure is known to be wrong.
    if updating and not case.settings.expect_failure:
        judgement.gold_changes.append(gold.rewriting(actual, case.own_gold))
    elif mismatch:
        judgement.verdict = Verdict(FAILED, "gold", mismatch.summary)
        judgement.diff = mismatch.diff
    else:
        raise Decided(ERROR, "gold", "a test with EXPECT=fail gets no gold file from its output")


def _whole(stream: Capture) -> bytes:
    data = stream.whole()
    if data is None:
        limit = f"the limit of {LARGEST >> 20} MiB for comparing with a gold file"
        raise Decided(ERROR, "gold", f"its output of {stream.size:,} bytes is over {limit}")
    return data


def _filtered(workshop: Workshop, case: Case, output: bytes) -> bytes:
    text = case.settings.gold_filter
    seconds = case.settings.timeout * workshop.plan.policy.timeout_factor
    with tempfile.TemporaryFile(dir=workshop.plan.work_area) as file:
        file.write(output)
        file.seek(0)
        process = workshop.run_beside(case, ShellText(text, []), seconds, LARGEST, file.fileno())
    status = process.returncode
    workshop.supervisor.end_all()
    if status != 0:
        cause = "timed out" if status is None else f"ended with status {status}"
        said = os.fsdecode(process.stderr.kept())
        raise Decided(ERROR, "gold", f"GOLD_FILTER {cause}: {text}", said)
    return _whole(process.stdout)
