"""Writes a test's steps as calls of the functions in shell/export/."""

import os
from collections.abc import Iterator

from tonga.export.recorder import Recorded, Recorder
from tonga.export.words import Words, stand_in
from tonga.jvm import files, javac
from tonga.model import Call, Compile, Program, Script, ShellText, Step
from tonga.run.case import Case

_COMPILER_SECONDS = 120
"""On top of TIMEOUT, which was chosen for a warm compiler and a cache."""
_FOREVER = 10**7
_WRAPPER_PASSED, _WRAPPER_FAILED = 95, 97
_OF_THE_DESKTOP = ("DISPLAY", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "XAUTHORITY")
"""What a jtreg test inherits there, though it may be unset here."""


class StepWriter:
    def __init__(self, case: Case, recorder: Recorder, words: Words) -> None:
        self._case, self._recorder, self._words = case, recorder, words
        self.lines: list[str] = []
        self.seconds = 0.0
        """For all the steps together."""
        self._set: dict[str, str] = {}

    def write(self, last: Step | None, shared: list[Compile]) -> None:
        recorded = self._recorder.steps
        for step in shared:
            self._compile("tonga_compile_once", step)
        if self._case.kind.uses_java:
            self._write_generated()
        for each in recorded:
            self._early(each)
        final = recorded[-1].step if recorded else None
        if last:
            self._last(last)
        elif isinstance(final, Program) and _WRAPPER_PASSED in final.passes:
            self._add("tonga_heed_skip", [])

    def _add(self, start: str, values: list[str]) -> None:
        self.lines.append(self._words.command(start, values))

    def _assign(self, name: str, value: str) -> None:
        if self._set.get(name) != value:
            self._set[name] = value
            self.lines.append(f"    {name}={self._words.word(value)}")

    def _write_generated(self) -> None:
        if os.path.isdir(subtests := self._case.standard_variables()["SUBTESTS"]):
            self._add("mkdir", [subtests])
        for path in self._generated():
            if (folder := os.path.dirname(path)) != self._case.private:
                self._add("mkdir -p", [folder])
            text = self._words.word(os.fsdecode(files.read(path)))
            self.lines.append(f"    printf %s {text} >{self._words.word(path)}")

    def _generated(self) -> Iterator[str]:
        """The files that its type wrote, as opposed to the compiler."""
        outputs = {step.classes for step, _ in self._recorder.steps if isinstance(step, Compile)}
        for folder, folders, names in os.walk(self._case.private):
            folders[:] = sorted(name for name in folders if f"{folder}/{name}" not in outputs)
            yield from (f"{folder}/{name}" for name in sorted(names) if not name.endswith(".class"))

    def _early(self, recorded: Recorded) -> None:
        step = recorded.step
        if isinstance(step, Compile):
            self._own_compile(step)
            return
        self._limit(recorded.seconds)
        given = self._environment(step.environment or {})
        if isinstance(step, Script):
            self._add("mkdir -p", [(step.environment or {})["TESTCLASSES"]])
            start = f"tonga_shell_action {'passes' if 0 in step.passes else 'fails'}"
            self._add(start, [*given, stand_in("TONGA_SH"), step.path, *step.args])
        elif 0 in step.passes:
            self._add("tonga_shell_action passes", [*given, *step.argv])
        else:
            start = f"tonga_action {'fails' if _WRAPPER_FAILED in step.passes else 'passes'}"
            self._add(start, [*given, *step.argv])

    def _own_compile(self, step: Compile) -> None:
        if 0 in step.passes:
            expected = "accepts"
        else:
            expected = "rejects" if self._case.entry.kind == "jtreg" else "rejects-source"
        if expected == "rejects-source" and "-encoding" in step.options:
            self._assign("tonga_names_encoding", "yes")
        self._compile(f"tonga_compile {expected}", step)
        if step.messages:
            self._add("tonga_messages", [step.messages])

    def _compile(self, start: str, step: Compile) -> None:
        self.seconds += max(_COMPILER_SECONDS, self._case.settings.timeout)
        arguments = javac.arguments(step, step.classes, f"{self._case.private}/empty")
        if not javac.can_share_jvm(step, {}):
            arguments[2:2] = [f"-J{option}" for option in step.jvm_options]
        self._add(start, arguments)

    def _limit(self, allowed: float) -> None:
        seconds = min(allowed or self._case.settings.timeout, _FOREVER)
        self._assign("tonga_limit", seconds_text(seconds))
        # A step's own timeout must come first.
        self.seconds += seconds + 5

    def _environment(self, own: dict[str, str]) -> list[str]:
        """Assignments for what a step adds. What it inherits goes by name, without a value."""
        inherited = self._recorder.environment
        kept = {name for name, value in own.items() if inherited.get(name) == value}
        self._assign("tonga_keep", " ".join(sorted(kept.union(_OF_THE_DESKTOP))))
        return [f"{name}={value}" for name, value in own.items() if name not in kept]

    def _last(self, step: Step) -> None:
        if isinstance(step, Program) and self._case.kind.uses_java:
            self._limit(0)
            self._add("tonga_java" if 0 in step.passes else "tonga_java_fails", step.argv)
            return
        self.seconds += self._case.settings.timeout
        if isinstance(step, Script):
            self._add("tonga_script", [f"-{step.options}", step.path, *step.args])
        elif isinstance(step, ShellText):
            self._add('tonga_command "$COMMAND"', step.args)
        else:
            self._add("tonga_call" if isinstance(step, Call) else "tonga_program", step.argv)


def seconds_text(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")
