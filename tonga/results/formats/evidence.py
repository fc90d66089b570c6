"""Words for a result, short enough for someone else's page."""

from tonga.model import BAD, EXCLUDED, KNOWN_FAILURE, NOT_RUN
from tonga.results.records import Record
from tonga.results.text import visible

_LONGEST_CAUSE = 300
_SUBTESTS_SHOWN = 10
_PREFIXES = {KNOWN_FAILURE: "known failure", EXCLUDED: "excluded", NOT_RUN: "not run"}


def clipped(text: str, most: int) -> str:
    """The head and the tail, which between them usually hold the cause."""
    if len(text) <= most:
        return text
    head = most // 3
    return f"{text[:head]}\n[... {len(text) - most:,} more characters ...]\n{text[head - most :]}"


def shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_CAUSE else line[:_LONGEST_CAUSE] + "..."


def cause(record: Record) -> str:
    """One line that says why it didn't pass, and why that is tolerated if it is."""
    prefix = _PREFIXES.get(record.status, "")
    if record.quarantined and record.status in BAD:
        prefix = "in quarantine"
    if record.excuse and prefix in ("excluded", "in quarantine"):
        prefix += f" ({shortened(record.excuse)})"
    first_line = shortened(record.message.strip().partition("\n")[0])
    return visible(": ".join(filter(None, [prefix, first_line])) or record.reason or record.status)


def evidence(record: Record, each: int) -> str:
    """What a reader needs to understand a failure, in at most about `each` characters a part."""
    texts = record.texts
    # A gold file's diff says all that the output would.
    stdout = "" if record.reason == "gold" and "diff" in texts else texts.get("stdout")
    parts = [
        ("", record.message or cause(record)),
        ("", texts.get("diagnostics")),
        ("", _failed_subtests(record)),
        ("", texts.get("diff")),
        ("stdout:\n", stdout),
        ("stderr:\n", texts.get("stderr")),
        ("rerun: ", texts.get("rerun")),
    ]
    lines = [heading + clipped(text.rstrip("\n"), each) for heading, text in parts if text]
    return visible("\n".join(lines))


def _failed_subtests(record: Record) -> str:
    failed = [subtest for subtest in record.subtests if subtest.status in BAD]
    lines = [
        f"subtest {subtest.name}: {cause(subtest._replace(quarantined=False))}"
        for subtest in failed[:_SUBTESTS_SHOWN]
    ]
    more = len(failed) - len(lines)
    return "\n".join(lines + [f"and {more:,} more subtests"] * bool(more))
