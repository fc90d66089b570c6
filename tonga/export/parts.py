"""The parts of a test's file, other than its steps."""

import shlex

from tonga.export.steps import seconds_text
from tonga.export.words import Words, escaped
from tonga.kinds.reporting import ReportingKind
from tonga.run.case import Case
from tonga.suite import settings
from tonga.suite.fixtures import Fixture


def heading(case: Case, home: str, words: Words, seconds: float, needs: list[str]) -> str:
    """The variables that the driver reads."""
    entry, chosen = case.entry, case.settings
    gold = case.gold or (case.own_gold if chosen.gold_required else "")
    cases = "required" if isinstance(case.kind, ReportingKind) else ""
    values = {
        "tonga_file": case.location.path or entry.name,
        "tonga_timeout": seconds_text(seconds),
        "tonga_expect": "fail" * chosen.expect_failure,
        "tonga_folder": case.start_folder if chosen.start_folder else "",
        "tonga_gold": gold,
        "tonga_gold_filter": "yes" * bool(gold and chosen.gold_filter),
        "tonga_cases": "optional" if entry.kind == "jtreg" else cases,
        "tonga_shell_needs": "; ".join(needs),
        "tonga_private": " ".join(n for n in ("TMPDIR", "HOME") if n in case.private_variables()),
    }
    lines = [
        f"# A test of type {entry.kind}. ../run.sh runs it.",
        f"TESTNAME={shlex.quote(entry.name)}",
        f'TESTBASE="$TONGA_EXPORT/{home}"',
        f'TESTDIR="$TESTBASE{escaped(case.location.directory.removeprefix(entry.root))}"',
        *(f"{name}={words.word(value)}" for name, value in values.items() if value),
    ]
    return "\n".join(lines) + "\n"


def function(name: str, lines: list[str]) -> str:
    return "\n".join([f"{name}() {{", *lines, "}\n"]) if any(lines) else ""


def start(fixture: Fixture, words: Words) -> str:
    return words.command("tonga_start", [fixture.name, fixture.path])


def assumptions(case: Case, words: Words) -> list[str]:
    """Checks for settings that came from stand-ins for what its fixtures will export."""
    steering = {*settings.NAMES, *settings.OF_TYPES} - {"COMMAND", "GOLD_FILTER"}
    own = case.own_variables
    return [words.command("tonga_assume", [name, own[name]]) for name in own if name in steering]
