"""Workflow commands, from which GitHub Actions marks each failure at its file and line."""

import os
from collections.abc import Iterable

from tonga.model import BAD
from tonga.results.formats.checkout import Checkout
from tonga.results.formats.evidence import cause, evidence
from tonga.results.records import Record, Records
from tonga.results.text import one_line, visible

_EVIDENCE_PART = 600
_MOST_WRITTEN = 50
_MOST_MARKED = 10
"""Of each level, in a step. GitHub shows any others only in the log."""
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


def convert(records: Records) -> Iterable[bytes]:
    failures: list[Record] = []
    tolerated: list[Record] = []
    count = 0
    for test in records:
        if test.status in BAD or test.flaky:
            count += test.fails_the_run
            kept = failures if test.fails_the_run else tolerated
            if len(kept) < _MOST_WRITTEN:
                kept.append(test)
    checkout = Checkout(os.environ.get("GITHUB_WORKSPACE") or os.getcwd(), records.root)
    lines = _overview(records, count)
    lines += [_failure(test, checkout) for test in failures]
    lines += [_warning(test, checkout) for test in tolerated[:_MOST_MARKED]]
    return ["".join(lines).encode(errors="backslashreplace")]


def _overview(records: Records, failures: int) -> list[str]:
    lines = []
    if records.gaps:
        lines.append(_command("error", "\n".join(records.gaps), title="The run is incomplete"))
    if failures + len(lines) > _MOST_MARKED:
        message = "GitHub marks only the first few. The results have them all."
        lines.append(_command("notice", message, title=f"{failures:,} tests failed"))
    return lines


def _failure(test: Record, checkout: Checkout) -> str:
    message = evidence(test, _EVIDENCE_PART)
    return _command("error", message, **checkout.place_of(test), title=test.title)


def _warning(test: Record, checkout: Checkout) -> str:
    if test.status in BAD:
        return _command("warning", cause(test), **checkout.place_of(test), title=test.title)
    attempt = next(iter(test.failed_attempts), test)._replace(name=test.name)
    message = f"flaky: it passed on a retry, after {cause(attempt)}"
    return _command("warning", message, **checkout.place_of(attempt), title=test.title)


def _command(level: str, message: str, **properties: str) -> str:
    pairs = [f"{k}={one_line(v).translate(_IN_PROPERTIES)}" for k, v in properties.items()]
    return f"::{level} {','.join(pairs)}::{visible(message).translate(_IN_MESSAGES)}\n"
