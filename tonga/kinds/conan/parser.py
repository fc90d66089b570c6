"""Reads a script's statements. Each is one method, named after its keyword."""

import re

from tonga.kinds.conan.reader import Reader
from tonga.kinds.conan.review import review
from tonga.kinds.conan.script import (
    Call,
    Interrupt,
    Java,
    Scope,
    Script,
    ScriptError,
    Sequence,
    Tick,
)
from tonga.suite.spelling import suggestion

_KEYWORDS = (
    *("package", "import", "condition", "setup", "teardown", "timed"),
    *("sequence", "covers", "tick", "interrupt", "returns", "throws", "completes", "never"),
)
_START = re.compile(r"(?P<word>\w[\w-]*)[^\S\n]*(?P<colon>:)?")
_CONDITION = re.compile(r"(\w[\w.-]*)(?: ?:| |$) ?(.*)")
_NUMBER = r"\d{1,9}"


def parse(text: str) -> Script:
    """Raises ScriptError."""
    script = _Parser(Reader(text)).script()
    review(script)
    return script


class _Parser:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._script = Script()
        self._line = 1

    def script(self) -> Script:
        while self._reader.next_statement():
            self._line = self._reader.line
            start = self._reader.take(_START)
            word = start["word"] if start else self._reader.prose()[:40]
            if word.lower() in _KEYWORDS:
                getattr(self, f"_{word.lower()}")()
            elif start and start["colon"]:
                self._call(word)
            else:
                hint = suggestion(word, _KEYWORDS) or "; a call is written THREAD: CODE"
                raise ScriptError(self._line, f"'{word}' is not a keyword{hint}")
        return self._script

    def _require(self, condition: object, problem: str) -> None:
        if not condition:
            raise ScriptError(self._line, problem)

    def _phrase(self) -> str:
        return " ".join(self._reader.words()).lower()

    def _code(self, example: str) -> Java:
        code = self._reader.java()
        code.parts[-1] = code.parts[-1].rstrip().rstrip(",;")
        self._require(all(map(str.strip, code.parts)), f"something is missing, as in {example}")
        return code

    def _package(self) -> None:
        self._require(not self._script.heading, "package must come first")
        self._script.package = self._declaration("package")

    def _import(self) -> None:
        self._declaration("import")

    def _declaration(self, keyword: str) -> str:
        script = self._script
        early = not (script.setup or script.teardown or script.sequences)
        self._require(early, f"{keyword} must come before setup, teardown and the sequences")
        name = self._code(f"{keyword} com.example.queues").text
        script.heading.append(Java(self._line, [f"{keyword} {name};"]))
        return "".join(name.split())

    def _condition(self) -> None:
        match = _CONDITION.fullmatch(self._reader.prose())
        if not match:
            raise ScriptError(self._line, "a condition is written: condition C1: TEXT")
        self._require(match[1] not in self._script.conditions, f"{match[1]} is declared twice")
        self._script.conditions[match[1]] = match[2]

    def _scope(self, what: str) -> Scope:
        if not self._script.sequences:
            return self._script
        sequence = self._script.sequences[-1]
        self._require(not sequence.ticks, f"{what} goes before the ticks, or before all sequences")
        return sequence

    def _setup(self) -> None:
        scope = self._scope("setup")
        self._require(not scope.setup, "there is a setup already")
        self._require(not scope.teardown, "setup must come before teardown")
        scope.setup = self._block("setup")

    def _teardown(self) -> None:
        scope = self._scope("teardown")
        self._require(not scope.teardown, "there is a teardown already")
        scope.teardown = self._block("teardown")

    def _block(self, keyword: str) -> Java:
        self._reader.next_statement()
        self._require(self._reader.is_at("{"), f"{keyword} is written: {keyword} {{ CODE }}")
        return self._reader.block()

    def _timed(self) -> None:
        self._require(self._phrase() == "waits block", "did you mean 'timed waits block'?")
        self._scope("'timed waits block'").timed_waits_block = True

    def _sequence(self) -> None:
        name = self._reader.prose()
        self._require(name, "a sequence needs a name")
        self._script.sequences.append(Sequence(self._line, name))

    def _current_sequence(self) -> Sequence:
        self._require(self._script.sequences, "this belongs in a sequence: add 'sequence NAME'")
        return self._script.sequences[-1]

    def _covers(self) -> None:
        names = self._reader.words()
        self._require(names, "something is missing, as in covers C1, C2")
        self._current_sequence().covers.update(dict.fromkeys(names, self._line))

    def _tick(self) -> None:
        ticks, number = self._current_sequence().ticks, self._phrase()
        self._require(re.fullmatch(_NUMBER, number), "a tick's line has just its number: tick 1")
        if ticks and int(number) <= ticks[-1].number:
            raise ScriptError(self._line, f"tick {number} can't follow tick {ticks[-1].number}")
        ticks.append(Tick(self._line, int(number), []))

    def _current_tick(self) -> Tick:
        ticks = self._current_sequence().ticks
        self._require(ticks, "this belongs in a tick: add 'tick 1'")
        return ticks[-1]

    def _call(self, thread: str) -> None:
        tick = self._current_tick()
        tick.actions.append(Call(thread, self._code(f"{thread}: queue.take()"), [tick.number]))

    def _interrupt(self) -> None:
        names = self._reader.words()
        self._require(names, "something is missing, as in interrupt consumer")
        self._current_tick().actions.extend(Interrupt(self._line, name) for name in names)

    def _checked_call(self, keyword: str, *rivals: str) -> Call:
        actions = self._current_tick().actions
        if not actions or not isinstance(call := actions[-1], Call):
            raise ScriptError(self._line, f"{keyword} must follow the call that it checks")
        for other in call.checks.keys() & {keyword, *rivals}:
            line = call.checks[other]
            raise ScriptError(self._line, f"this conflicts with '{other}' on line {line}")
        call.checks[keyword] = self._line
        return call

    def _returns(self) -> None:
        call = self._checked_call("returns", "throws", "never completes")
        call.returns = self._code('returns "a" or "b"')

    def _throws(self) -> None:
        call = self._checked_call("throws", "returns", "never completes")
        call.throws = self._code("throws InterruptedException")

    def _completes(self) -> None:
        call, phrase = self._checked_call("completes", "never completes"), self._reader.clause()
        wanted = rf"(at|in)( ticks?)? {_NUMBER}(,?( or)?( tick)? {_NUMBER})*"
        self._require(re.fullmatch(wanted, phrase.lower()), "write it as: completes at tick 2 or 3")
        call.completes = sorted({int(number) for number in re.findall(_NUMBER, phrase)})

    def _never(self) -> None:
        self._require(self._phrase() == "completes", "did you mean 'never completes'?")
        self._checked_call("never completes", "returns", "throws", "completes").completes = []
