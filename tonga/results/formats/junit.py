"""JUnit XML, in the dialect of Maven's Surefire, which Jenkins and GitLab both read."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from tonga.model import BAD, ERROR, FAILED, PASSED
from tonga.results.formats.evidence import cause, clipped, evidence
from tonga.results.records import Record, Records
from tonga.results.spool import Spool
from tonga.results.text import attribute, attributes, content

_SUITE = "tonga"
_EVIDENCE_PART = 4_000
_STREAM = 32_000
_ATTEMPTS_SHOWN = 20
_EVIDENCE_BUDGET = 15 * 2**20
"""GitLab ignores a file of 30 MB. Past this size, failures have only their message."""


def convert(records: Records) -> Iterable[bytes]:
    suite = _Suite()
    for test in records:
        suite.add_test(test)
    if records.missing:
        suite.add_gap("; ".join(records.missing))
    return suite.document(records.root.get("started", ""), float(records.root.get("time", 0)))


class _Suite:
    def __init__(self) -> None:
        self._cases = Spool()
        self._counts: Counter[str] = Counter()
        self._uses: dict[str, int] = {}

    def add_test(self, test: Record) -> None:
        self._add(_class_name(test.label, test.name.rpartition("/")[0]), test.name, test)
        for subtest in test.subtests:
            self._add(_class_name(test.label, test.name), subtest.name, subtest)

    def add_gap(self, message: str) -> None:
        gap = Record("", "the results are complete", ERROR, "incomplete", 0, {"message": message})
        self._add(_SUITE, gap.name, gap)

    def _add(self, class_name: str, name: str, record: Record) -> None:
        tag = _tag(record)
        self._counts[tag] += 1
        name = self._unique(class_name, attribute(name.strip() or "(unnamed)"))
        start = f'    <testcase classname="{class_name}" name="{name}" time="{record.seconds:.4f}"'
        body = self._body(tag, record) if tag or record.flaky else ""
        self._cases.add((f"{start}>{body}</testcase>\n" if body else f"{start}/>\n").encode())

    def _unique(self, class_name: str, name: str) -> str:
        """GitLab joins the two with an underscore, and keeps one case for each joined name."""
        key, unique = f"{class_name}_{name}", name
        while f"{class_name}_{unique}" in self._uses:
            self._uses[key] += 1
            unique = f"{name} ({self._uses[key]})"
        self._uses[f"{class_name}_{unique}"] = 1
        return unique

    def _body(self, tag: str, record: Record) -> str:
        in_full = self._cases.size < _EVIDENCE_BUDGET
        if tag == "skipped":
            text = _details(record, in_full and record.status in BAD)
            return f'<skipped message="{attribute(cause(record))}">{text}</skipped>'
        reruns = _reruns("rerunFailure" if tag else "flakyFailure", record, in_full)
        if not tag:
            return reruns
        verdict = f"<{tag}{_problem(record)}>{_details(record, in_full)}</{tag}>"
        return verdict + reruns + (_streams(record) if in_full else "")

    def document(self, started: str, seconds: float) -> Iterable[bytes]:
        counts = self._counts
        totals: dict[str, object] = {
            "name": _SUITE,
            "tests": counts.total(),
            "failures": counts["failure"],
            "errors": counts["error"],
            "skipped": counts["skipped"],
            "time": f"{seconds:.3f}",
        }
        # The format's timestamps have no zone and no fraction.
        head = (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites{attributes(totals)}>\n'
            f"  <testsuite{attributes(totals | {'timestamp': started.strip()[:19]})}>\n"
        )
        return self._cases.between(head, "  </testsuite>\n</testsuites>\n")


@lru_cache(maxsize=256)
def _class_name(label: str, path: str) -> str:
    """Jenkins takes each dot for a package's."""
    parts = [part.replace(".", "_") for part in (label, *path.split("/")) if part]
    return attribute(".".join(parts) or _SUITE)


def _tag(record: Record) -> str:
    if record.status == PASSED:
        return ""
    if not record.fails_the_run:
        return "skipped"
    return "failure" if record.status == FAILED else "error"


def _problem(record: Record) -> str:
    return attributes({"message": cause(record), "type": record.reason or record.status})


def _details(record: Record, in_full: bool) -> str:
    """Never empty, since GitLab shows this text and not the message."""
    return content(evidence(record, _EVIDENCE_PART) if in_full else cause(record))


def _reruns(tag: str, record: Record, in_full: bool) -> str:
    """An attempt's error gets the same tag as a failure, and its type tells them apart."""
    return "".join(
        f"<{tag}{_problem(attempt)}><stackTrace>{_details(attempt, in_full)}</stackTrace></{tag}>"
        for attempt in record.failed_attempts[: _ATTEMPTS_SHOWN if in_full else 1]
    )


def _streams(record: Record) -> str:
    return "".join(
        f"<{tag}>{content(clipped(record.texts[name], _STREAM))}</{tag}>"
        for name, tag in (("stdout", "system-out"), ("stderr", "system-err"))
        if name in record.texts
    )
