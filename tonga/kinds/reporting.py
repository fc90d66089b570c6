"""What a test says of its cases, and the types whose tests must say something."""

from collections import Counter

from tonga.kinds.base import Kind, Test
from tonga.model import BAD, ERROR, Subtest, Verdict

MOST_CASES = 100_000
"""How many are listed. Past it, cases still count, and as many failed ones again are listed."""
DEEPEST = 100
INCOMPLETE = "incomplete"


class Report:
    def __init__(self) -> None:
        self.cases: list[Subtest] = []
        self.counts = Counter[str]()
        """By status, including the cases that aren't listed."""
        self.running: list[str] = []
        """The cases that had begun when the report broke off."""
        self.fault: Verdict | None = None
        """Why the cases are not the whole story."""
        self.skip = ""
        """Why it has no cases, if that is on purpose."""
        self._room = {False: MOST_CASES, True: MOST_CASES}
        self._names = Counter[str]()

    def add(self, case: Subtest) -> None:
        self.counts[case.status] += 1
        if self._room[bad := case.status in BAD]:
            self._room[bad] -= 1
            self._names[case.name] += 1
            if (count := self._names[case.name]) > 1:
                case = case._replace(name=f"{case.name} ({count})")
            self.cases.append(case)

    def spoil(self, message: str, reason: str = "report") -> None:
        self.fault = self.fault or Verdict(ERROR, reason, message)


class ReportingKind(Kind):
    """A framework or protocol. Its tests pass only with a whole report of at least one case."""

    no_cases = "it has no cases"

    def report(self, test: Test, stdout: bytes | None, stderr: bytes) -> Report:
        """Called however the test ended. `stdout` is None if it was too long to keep."""
        raise NotImplementedError
