"""Takes in the cases that a test reports, in $SUBTESTS or in its type's own way."""

from tonga.model import Subtest
from tonga.run.capture import Capture
from tonga.run.case import Case
from tonga.run.judgement import Judgement
from tonga.trees import remove_tree


def heed_reported(case: Case, stdout: Capture, judgement: Judgement) -> tuple[Subtest, ...]:
    """Called once for each attempt, however it ended."""
    if case.test:
        remove_tree(case.test.subtests_path)
    return ()
