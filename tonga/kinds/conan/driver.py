"""Writes a script as a Java source, and as the plan that tells the shim when to run each piece.

Each piece of code has the same line number in the source as in the script, so javac's messages
and stack frames need only another file name. That number also selects the piece, in a switch
(lambdas would slow the JVM's start), and minus a call's number selects what the call expects.
"""

from collections.abc import Iterator

from tonga.kinds.conan.script import Call, Java, Scope, Script, Sequence

CLASS = "ConanScript"

_METHOD = "Object $run(int $line) throws Throwable {"
_SWITCH = f"return new Object() {{ {_METHOD} switch ($line) {{"
_END_SWITCH = "} return null; } };"
_Piece = tuple[int, str]
"""Code and its line, or 0 for wherever the last piece ended."""


def source(script: Script) -> str:
    texts, at = [], 1
    for line, text in _script_pieces(script):
        texts.append("\n" * max(line - at, 0) + text + " ")
        at += texts[-1].count("\n")
    return "".join(texts) + "\n"


def _script_pieces(script: Script) -> Iterator[_Piece]:
    yield from ((each.line, each.text) for each in script.heading)
    line = (script.setup or script.teardown or script.sequences[0]).line
    members = f"final String[] args; {CLASS}(String[] given) {{ args = given; }}"
    yield line, f"class {CLASS} {{ {members} {_METHOD}"
    yield from _opening(script)
    for sequence in script.sequences:
        yield sequence.line, f"case {sequence.line}:"
        yield from _sequence_pieces(sequence)
    yield 0, f"{_END_SWITCH} }} }}"


def _sequence_pieces(sequence: Sequence) -> Iterator[_Piece]:
    # In a class of its own, a sequence's setup can declare a variable of the script's again.
    if sequence.setup:
        yield 0, f"return new Object() {{ {_METHOD}"
    yield from _opening(sequence)
    for call in sequence.calls():
        yield from _call_pieces(call)
    yield 0, _END_SWITCH + (" } }.$run(0);" if sequence.setup else "")


def _opening(scope: Scope) -> Iterator[_Piece]:
    if scope.setup:
        yield scope.setup.line, scope.setup.text
    yield 0, _SWITCH
    if scope.teardown:
        yield _statements(0, scope.teardown.line, scope.teardown.text)


def _call_pieces(call: Call) -> Iterator[_Piece]:
    line, text = call.code.line, call.code.text
    if call.returns:
        yield line, f"case {line}: return ({text});"
        yield _alternatives(line, call.returns, "new Object[] {{{}}}", "({})")
    else:
        yield _statements(line, line, text + ("" if _ends_in_block(text) else ";"))
    if call.throws:
        types = "java.util.Arrays.<Class<? extends Throwable>>asList({})"
        yield _alternatives(line, call.throws, types, "{}.class")


def _ends_in_block(text: str) -> bool:
    """After a loop that never ends, javac would call a semicolon unreachable."""
    return text.endswith("}") and text.lstrip().startswith(("while", "for", "synchronized", "try"))


def _statements(label: int, line: int, text: str) -> _Piece:
    # The condition keeps what follows reachable, even if the code always throws.
    return line, f"case {label}: if (true) {{ {text} }} break;"


def _alternatives(call: int, code: Java, whole: str, each: str) -> _Piece:
    listed = ", ".join(each.format(part) for part in code.parts)
    return code.line, f"case -{call}: return {whole.format(listed)};"


def plan(script: Script, name: str) -> str:
    """The script's name, then a line of fields for each sequence, tick, call and interrupt."""
    rows = (row for sequence in script.sequences for row in _rows(script, sequence))
    lines = [" ".join(name.splitlines()), *("\t".join(map(str, row)) for row in rows)]
    return "\n".join(lines) + "\n"


def _rows(script: Script, sequence: Sequence) -> Iterator[tuple[object, ...]]:
    timed = script.timed_waits_block or sequence.timed_waits_block
    setups = ((scope.setup or sequence).line for scope in (script, sequence))
    teardowns = (scope.teardown.line if scope.teardown else 0 for scope in (script, sequence))
    yield "sequence", sequence.line, sequence.name, timed, *setups, *teardowns
    for tick in sequence.ticks:
        yield "tick", tick.line, tick.number
        for action in tick.actions:
            yield _call_row(action) if isinstance(action, Call) else ("interrupt", *action)


def _call_row(call: Call) -> tuple[object, ...]:
    line, checks = call.code.line, call.checks
    timing = checks.get("completes") or checks.get("never completes") or line
    return (
        *("call", line, call.thread, _brief(call.code.text)),
        *(checks.get("returns", 0), checks.get("throws", 0), timing, *call.completes),
    )


def _brief(code: str) -> str:
    text = " ".join(code.split())
    return text if len(text) <= 80 else text[:77] + "..."
