"""Refuses a well-formed script that calls nothing, can't be met, or is too large."""

from tonga.kinds.conan.script import (
    MOST_CALLS,
    MOST_SEQUENCES,
    MOST_THREADS,
    Call,
    Interrupt,
    Script,
    ScriptError,
    Sequence,
)
from tonga.suite.spelling import suggestion


def review(script: Script) -> None:
    sequences = script.sequences
    if not sequences:
        raise ScriptError(1, "the script has no sequence")
    if len(sequences) > MOST_SEQUENCES:
        problem = f"more sequences than the limit of {MOST_SEQUENCES}: split the script"
        raise ScriptError(sequences[MOST_SEQUENCES].line, problem)
    lines: dict[str, int] = {}
    for sequence in sequences:
        if (line := lines.setdefault(sequence.name, sequence.line)) != sequence.line:
            raise ScriptError(sequence.line, f"the sequence on line {line} has the same name")
        _review_covers(sequence, script)
        _review_size(sequence)
        _review_actions(sequence)


def _review_covers(sequence: Sequence, script: Script) -> None:
    for name, line in sequence.covers.items():
        if name not in script.conditions:
            hint = suggestion(name, script.conditions)
            raise ScriptError(line, f"no condition {name} is declared{hint}")


def _review_size(sequence: Sequence) -> None:
    calls = sequence.calls()
    if not calls:
        raise ScriptError(sequence.line, "this sequence makes no call")
    if len(calls) > MOST_CALLS:
        problem = f"more calls than the limit of {MOST_CALLS:,}: split the sequence"
        raise ScriptError(calls[MOST_CALLS].code.line, problem)
    if len({call.thread for call in calls}) > MOST_THREADS:
        raise ScriptError(sequence.line, f"more threads than the limit of {MOST_THREADS}")


def _review_actions(sequence: Sequence) -> None:
    threads = {call.thread for call in sequence.calls()}
    numbers = {tick.number for tick in sequence.ticks}
    previous: dict[str, Call] = {}
    for tick in sequence.ticks:
        for action in tick.actions:
            if isinstance(action, Interrupt):
                _review_interrupt(action, threads)
            else:
                _review_completion(action, tick.number, numbers)
                _require_free(previous.get(action.thread), action, tick.number)
                previous[action.thread] = action


def _review_interrupt(interrupt: Interrupt, threads: set[str]) -> None:
    if interrupt.thread not in threads:
        hint = suggestion(interrupt.thread, threads)
        raise ScriptError(interrupt.line, f"no thread {interrupt.thread} in this sequence{hint}")


def _review_completion(call: Call, start: int, ticks: set[int]) -> None:
    for number in call.completes:
        if number not in ticks:
            raise ScriptError(call.checks["completes"], f"this sequence has no tick {number}")
        if number < start:
            raise ScriptError(call.checks["completes"], f"the call only starts at tick {start}")


def _require_free(earlier: Call | None, call: Call, tick: int) -> None:
    if earlier and (not earlier.completes or earlier.completes[-1] > tick):
        problem = f"{call.thread} may still be in its call on line {earlier.code.line}"
        raise ScriptError(call.code.line, f"{problem}: use another thread")
