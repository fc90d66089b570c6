"""The console's text for one result, and for the run's counts."""

import re

from tonga.model import (
    BAD,
    ERROR,
    EXCLUDED,
    FAILED,
    KNOWN_FAILURE,
    NOT_RUN,
    PASSED,
    SKIPPED,
    Output,
    Result,
)
from tonga.results.journal import Summary
from tonga.results.text import counted, one_line, visible

_RED, _GREEN, _YELLOW, _MAGENTA, _CYAN, _DIM, _BOLD = "31", "32", "33", "35", "36", "2", "1"
_STATUSES = {
    PASSED: ("PASS", "passed", _GREEN),
    FAILED: ("FAIL", "failed", _RED),
    ERROR: ("ERROR", "error", _MAGENTA),
    SKIPPED: ("SKIP", "skipped", _YELLOW),
    KNOWN_FAILURE: ("XFAIL", "known failure", _YELLOW),
    EXCLUDED: ("EXCLUDED", "excluded", _DIM),
    NOT_RUN: ("NOT RUN", "not run", _YELLOW),
}
_DIFF_COLOURS = {"-": _RED, "+": _GREEN, "@": _CYAN}
_PASSED_TAP = r"(?m)^(ok \d+\b.*|1\.\.\d+|TAP version \d+)\n"
_OUTPUT_LINES = 50
_DETAIL_LINES = 120
_TRACE_LINES = 40
_LONGEST_LINE = 1000
_LONGEST_COMMAND = 200
_HEAD_SHARE = 0.3
_SUBTESTS_SHOWN = 30


class Display:
    def __init__(self, colour: bool, verbose: bool, folder: str) -> None:
        self._colour = colour
        self._verbose = verbose
        self._folder = folder

    def _paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self._colour and colour else text

    def result(self, name: str, result: Result, rerun: str, quarantined: bool) -> str:
        status, _, message = result.verdict
        if status in BAD:
            lines = [self._heading(name, result, quarantined), *self._evidence(result)]
            if result.attachments:
                lines.append(self._fact("attached", "; ".join(a.name for a in result.attachments)))
            if result.workdir:
                lines.append(self._fact("folder", f"{self._folder}/{result.workdir}"))
            return "\n".join([*lines, self._fact("rerun", rerun), "", ""])
        if not (self._verbose or result.flaky or (status == PASSED and message)):
            return ""
        lines = [self._heading(name, result, False), *_indented(message, most=len(message))]
        return "\n".join([*lines, *self._subtests(result), *self._leaks(result), ""])

    def _heading(self, name: str, result: Result, quarantined: bool) -> str:
        word, _, colour = _STATUSES[result.verdict.status]
        if result.flaky:
            word, colour = "FLAKY", _YELLOW
        reason = result.verdict.reason
        facts = [
            "in quarantine" * quarantined,
            "passed on a retry" * result.flaky,
            f"exit status {result.exit_status}" if reason == "exit" else reason,
            f"{result.seconds:.2f} s",
        ]
        aside = self._paint(f"({', '.join(filter(None, facts))})", _DIM)
        return f"{self._paint(word, f'{_BOLD};{colour}')} {one_line(name)} {aside}"

    def _evidence(self, result: Result) -> list[str]:
        message = result.verdict.message
        says_more = message != f"exit status {result.exit_status}"
        lines = _indented(message) if says_more else []
        lines += _indented(result.diagnostics, "    ")
        lines += self._subtests(result)
        lines += [self._fact("command", line) for line in self._command(result)]
        for line in _lines(result.diff, _DETAIL_LINES):
            lines.append("  " + self._paint(line, _DIFF_COLOURS.get(line[:1], "")))
        if not (result.diff and result.verdict.reason == "gold"):
            lines += self._stream("stdout", self._stdout(result))
        # A compiler's first errors cause the rest, whereas a program ends with its trouble.
        head_share = 0.9 if result.verdict.reason == "compile" else _HEAD_SHARE
        return [*lines, *self._stream("stderr", result.stderr, head_share), *self._leaks(result)]

    def _stdout(self, result: Result) -> Output:
        output = result.stdout
        if self._verbose or result.verdict.reason != "subtest" or output.earlier_lines:
            return output
        return output._replace(text=re.sub(_PASSED_TAP, "", output.text))

    def _command(self, result: Result) -> list[str]:
        if result.diagnostics.startswith("source:"):
            return []
        if self._verbose:
            return _lines(result.command, 10)
        if result.verdict.reason == "subtest":
            return []
        commands = (result.last_command or result.command).split("\n")
        return _lines("\n".join(map(_abridged, commands)), 10)

    def _subtests(self, result: Result) -> list[str]:
        shown, left_out = list(result.subtests), 0
        bad = [subtest for subtest in shown if subtest.status in BAD]
        if not self._verbose and (bad or len(shown) > _SUBTESTS_SHOWN):
            shown, left_out = bad[:_SUBTESTS_SHOWN], len(bad[_SUBTESTS_SHOWN:])
        lines = []
        for subtest in shown:
            word, _, colour = _STATUSES[subtest.status]
            lines.append(f"  {self._paint(word, colour)} {one_line(subtest.name)}")
            lines += _indented(subtest.message, "    ")
            most = _DETAIL_LINES if self._verbose else _TRACE_LINES
            lines += _indented(subtest.diagnostics.expandtabs(4), "      ", most)
        if left_out:
            lines.append(f"  [... {left_out:,} more failed subtests in the results ...]")
        return lines

    def _stream(self, name: str, output: Output, head_share: float = _HEAD_SHARE) -> list[str]:
        earlier = 0 if self._verbose else output.earlier_lines
        lines = _lines(output.text.split("\n", earlier)[-1], _OUTPUT_LINES, head_share)
        if not lines:
            return []
        log = f"{output.size:,} bytes; more is in {self._folder}/{output.log}" if output.log else ""
        if earlier:
            lines.insert(0, f"[... {counted(earlier, 'line')} of earlier steps ...]")
        bar = self._paint("  | ", _DIM)
        return [self._fact(name, log), *(bar + line for line in lines)]

    def _leaks(self, result: Result) -> list[str]:
        return [self._fact("leaked", f"{command} (pid {pid})") for pid, command in result.leaks]

    def _fact(self, name: str, value: str) -> str:
        return f"  {self._paint(name + ':', _DIM)} {one_line(value)}".rstrip()

    def counts(self, summary: Summary, seconds: float) -> str:
        parts = []
        for status, (_, word, colour) in _STATUSES.items():
            count = summary.counts[status]
            if count or status in (PASSED, FAILED):
                plural = "s" if count != 1 and status in (ERROR, KNOWN_FAILURE) else ""
                parts.append(self._paint(f"{count} {word}{plural}", colour if count else ""))
        asides = {
            "flaky": summary.flaky,
            "in quarantine": summary.quarantined,
            "carried from earlier runs": summary.carried,
        }
        aside = ", ".join(f"{count} {word}" for word, count in asides.items() if count)
        total = summary.counts.total()
        start = f"{total} test{'s' * (total != 1)} in {duration(seconds)}"
        return f"{start}: {', '.join(parts)}{f' ({aside})' if aside else ''}\n"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.{2 if seconds < 10 else 0}f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _abridged(command: str) -> str:
    """A long command's program and its last words, which are the ones that name the test."""
    if len(command) <= _LONGEST_COMMAND:
        return command
    program = next((word for word in command.split(" ") if "=" not in word), "")
    end = command[-_LONGEST_COMMAND // 2 :]
    return f"{program} [...] {end.partition(' ')[2] or end}"


def _indented(text: str, indent: str = "  ", most: int = _DETAIL_LINES) -> list[str]:
    return [(indent + line).rstrip() for line in _lines(text, most, head_share=0.8)]


def _lines(text: str, most: int, head_share: float = _HEAD_SHARE) -> list[str]:
    lines = visible(text).rstrip("\n").split("\n") if text else []
    if len(lines) > most:
        head = int(most * head_share)
        lines[head : head - most] = [f"[... {len(lines) - most:,} more lines in the results ...]"]
    return [line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "..." for line in lines]
