"""Runs tonga.sh in a process of its own, answers its questions, and brings back what it set."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from tonga.masking import declare_secret, secrets_among
from tonga.model import UserError
from tonga.run.explain import describe, place
from tonga.run.keeper import Ready
from tonga.run.messages import Inbox, send
from tonga.run.suite_output import FAILED, FINISHED, QUESTION, SECRETS, WARNING, SuiteOutput
from tonga.sh.errors import ShellExit
from tonga.sh.shell import Shell
from tonga.sh.variables import Variables
from tonga.suite.configuration import Configuration
from tonga.suite.evaluation import run_suite_script
from tonga.suite.layout import CONFIGURATION
from tonga.suite.questions import Question, parse_question
from tonga.suite.settings import refuse_line_only, settings_from
from tonga.suite.textfile import shown_path
from tonga.suite.words import LineError


class _Refused(Exception):
    """Ends the script, whatever condition or `||` the `ask` stands in."""


class SuiteScript:
    """A keeper's job. It tells the configuration's fields, or an error's text."""

    def __init__(self, before: Configuration, answers: int, reply: int) -> None:
        self._before = before
        self._answers = _messages(answers)
        self._here = os.getcwd()
        self._path = shown_path(os.path.join(before.root, CONFIGURATION))
        self.output = SuiteOutput(self._path, before.secrets(), reply)

    def serve(self, lifeline: int, ready: Ready) -> None:
        os.chdir(self._before.root)
        shell = Shell(self._before.environment)
        shell.add_builtin("ask", lambda shell, args: self._ask(shell, args, ready))
        _report_secrets(shell.variables, lambda secrets: self.output.tell(SECRETS, secrets))
        outcome = self._run(shell)
        ready()
        self.output.tell(*outcome)
        os.read(lifeline, 1)
        self._run_exit_trap(shell)

    def _run(self, shell: Shell) -> tuple[int, object]:
        try:
            configuration = run_suite_script(shell, self._before)
            refuse_line_only(configuration.variables)
            settings_from(configuration.variables)
        except ShellExit as stop:
            early = f"exited with status {stop.status} before its end; `return` ends it early"
            return FAILED, self._explained(shell, stop.status) or f"{self._path}: {early}"
        except LineError as problem:
            return FAILED, f"{self._path}: {problem}"
        except _Refused as problem:
            return FAILED, str(problem)
        return FINISHED, tuple(configuration)

    def _run_exit_trap(self, shell: Shell) -> None:
        shell.blamed = None
        shell.add_builtin("ask", _too_late)
        if status := shell.finish(0):
            why = self._explained(shell, status) or f"{self._path}: exit {status}"
            self.output.tell(WARNING, f"the EXIT trap failed: {why}")

    def _explained(self, shell: Shell, status: int) -> str:
        failure = shell.explain() if status else None
        return "\n".join(describe(failure, self._here)) if failure else ""

    def _ask(self, shell: Shell, args: list[str], ready: Ready) -> int:
        here = shell.here()
        where = place(here.path, here.line, self._here)
        if shell.forked or shell.inline:
            ready()
            self.output.tell(FAILED, f"{where}: ask: its variable would be lost with this subshell")
            raise ShellExit(2)
        try:
            question = parse_question(where, args)
        except LineError as problem:
            raise _Refused(f"{where}: ask: {problem}") from None
        if question.secret:
            declare_secret(question.name)
        shell.set(question.name, self._answer(question, ready), export=True)
        return 0

    def _answer(self, question: Question, ready: Ready) -> str:
        # So that if the run ends at this question, the EXIT trap gets its time.
        ready()
        self.output.tell(QUESTION, tuple(question))
        for answer in self._answers:
            ready(False)
            return str(answer)
        raise _Refused


def _too_late(shell: Shell, args: list[str]) -> int:
    raise shell.error("ask: the run has ended")


def _report_secrets(variables: Variables, report: Callable[[dict[str, str]], None]) -> None:
    """By a change of class, so that no other shell's assignments pay for it."""

    class Watched(Variables):
        def _store(self, name: str, value: str | None) -> None:
            if secrets := secrets_among({name: value or ""}):
                report(secrets)
            super()._store(name, value)

    variables.__class__ = Watched


def receive_configuration(
    reader: int, answers: int, answer: Callable[[Question], str]
) -> Configuration:
    """The dispatcher's side. Raises UserError, or EOFError if the shell has died."""
    for kind, body in _messages(reader):
        if kind == FAILED:
            raise UserError(body)
        if kind == FINISHED:
            return Configuration(*body)
        try:
            send(answers, answer(Question(*body)))
        except BrokenPipeError:
            break
    raise EOFError


def _messages(fd: int) -> Iterator[Any]:
    inbox = Inbox()
    while data := os.read(fd, 2**16):
        yield from inbox.receive(data)
