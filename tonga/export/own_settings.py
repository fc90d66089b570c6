"""A test's line and .cfg: evaluated here for its type, and written as plain sh to run again."""

import mmap
import os
import re
import select
import shlex
import signal
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from tonga.export.words import Words
from tonga.kinds.base import Kind
from tonga.masking import is_secret, names_in, secrets_among
from tonga.model import ERROR, SKIPPED, Decided
from tonga.run.case import Case
from tonga.run.child import Shells
from tonga.run.notes import Notebook, Notes
from tonga.run.tools import StepTools
from tonga.sh.errors import ParseError
from tonga.sh.execute.scripts import read_source
from tonga.sh.syntax.nodes import Node, Place, Simple, Word
from tonga.sh.syntax.parser import Parser
from tonga.suite.plan import Plan
from tonga.suite.words import split_words

CHOSEN_THERE = ("JAVA_HOME", "PYTHON")
"""Whoever runs the export sets these."""


class _NoSteps(Kind):
    """With this as its type, a test's shell ends once it has its settings."""

    needs_shell = False


class Evaluator:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    @cached_property
    def _shells(self) -> Shells:
        plan = self._plan
        return Shells(plan, Notebook(plan.folder), StepTools(plan, ""), mmap.mmap(-1, 1))

    def configure(self, case: Case) -> Mapping[str, str]:
        """Returns what its programs inherit. Raises Decided."""
        if case.configure_from_line():
            suite = case.suite
            return suite.configuration.environment | suite.exports | case.own_environment()
        notes = self._run_shell(case)
        if notes.settings is not None:
            case.configure(notes.settings)
        if notes.skip is not None:
            raise Decided(SKIPPED, "skip", notes.skip)
        if notes.verdict:
            raise Decided(*notes.verdict[0])
        if not notes.handed_back:
            raise Decided(ERROR, "config", "its line or .cfg did not finish")
        return notes.handed_back.environment

    def _run_shell(self, case: Case) -> Notes:
        shells, notes = self._shells, Notes()
        ended, ends = os.pipe()
        if not (pid := os.fork()):
            try:
                os.setsid()
                for fd in range(3):
                    os.dup2(os.open(os.devnull, os.O_RDWR), fd)
                case.kind = _NoSteps()
                case.enter_start_folder()
                shells.run_test(case, announces=False)
            finally:
                os.write(ends, b".")
                os._exit(0)
        os.close(ends)
        select.select([ended], [], [], case.provisional_timeout)
        os.close(ended)
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        shells.notebook.read_into(notes)
        shells.notebook.clear()
        return notes


def as_plain_sh(case: Case) -> tuple[str, list[str]]:
    """Its line and .cfg, and the secrets whose values were taken out of them. Raises Decided."""
    line = "".join(f"{word}\n" for word in split_words(case.entry.assignments)[0])
    try:
        text = line + (read_source(case.cfg, settings=True) if case.cfg else "")
        translator = _Translator(text, Place(case.cfg, 1), {})
        return translator.translate(), translator.secrets
    except OSError as problem:
        raise Decided(ERROR, "config", f"{case.cfg}: {problem.strerror}") from None
    except ParseError as problem:
        raise Decided(ERROR, "config", f"{case.cfg}: {problem.message}") from None


class _Translator(Parser):
    """Quotes the spaces in `NAME=a b`, and drops assignments that must not travel."""

    def __init__(self, text: str, origin: Place, aliases: dict[str, str]) -> None:
        super().__init__(text, origin, aliases)
        self.secrets: list[str] = []
        self._edits: list[tuple[int, int, str]] = []

    def translate(self) -> str:
        self.joins_assignments = True
        has_commands = bool(self.all_commands())
        text = self.text[:-1]
        for start, end, replacement in reversed(self._edits):
            text = text[:start] + replacement + text[end:]
        return text.rstrip("\n") if has_commands else ""

    def _joined(self, assignment: tuple[str, Word], start: int) -> tuple[str, Word]:
        self._edits.append((self.taken_end, self.start, "' '"))
        return super()._joined(assignment, start)

    def _simple(self) -> Node:
        start, edits = self.start, len(self._edits)
        node = super()._simple()
        found = isinstance(node, Simple) and re.fullmatch(
            r"(?s)(?:export\s+)?(\w+)=(.+)", node.place.source
        )
        if not found:
            return node
        if replacement := self._without_value(found[1], found[2]):
            self._edits[edits:] = [(start, self.taken_end, replacement)]
        return node

    def _without_value(self, name: str, written: str) -> str:
        """The assignment as it may travel, if it can't as it is."""
        if name in CHOSEN_THERE:
            return f"export {name}"
        if re.search(r"[$`]", re.sub(r"'[^']*'", "", written)):
            return ""
        try:
            value = " ".join(shlex.split(written))
        except ValueError:
            value = written
        if is_secret(name, value):
            self.secrets.append(name)
            return f"export {name}"
        secrets = secrets_among({name: value})
        self.secrets += names_in(secrets.values())
        return f"{name}={Words({}, secrets).word(value)}" if secrets else ""
