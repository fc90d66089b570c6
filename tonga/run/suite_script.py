"""Runs tonga.sh in a process of its own, and brings back what it set."""

import os
from collections.abc import Callable

from tonga.masking import Mask, secrets_among
from tonga.model import UserError
from tonga.run.explain import describe
from tonga.run.messages import Inbox, send
from tonga.sh.errors import ShellExit
from tonga.sh.shell import Shell
from tonga.suite.configuration import Configuration
from tonga.suite.evaluation import run_suite_script
from tonga.suite.layout import CONFIGURATION
from tonga.suite.settings import refuse_line_only, settings_from
from tonga.suite.textfile import shown_path
from tonga.suite.words import LineError


def serve_suite_script(
    before: Configuration, reply: int, lifeline: int, ready: Callable[[], None]
) -> None:
    """A keeper's job. It replies with the configuration's fields, or with an error's text."""
    here = os.getcwd()
    path = shown_path(os.path.join(before.root, CONFIGURATION))
    os.chdir(before.root)
    shell = Shell(before.environment)
    shell.enter_process()
    answer: object
    try:
        configuration = run_suite_script(shell, before)
        refuse_line_only(configuration.variables)
        settings_from(configuration.variables)
        answer = tuple(configuration)
    except ShellExit as stop:
        answer = _why_stopped(shell, stop.status, path, here)
    except LineError as problem:
        answer = f"{path}: {problem}"
    ready()
    send(reply, answer)
    os.read(lifeline, 1)
    shell.finish(0)


def _why_stopped(shell: Shell, status: int, path: str, here: str) -> str:
    failure = shell.explain() if status else None
    if failure is None:
        return f"{path}: exited with status {status} before its end; `return` ends it early"
    assigned = {name: value or "" for name, value in shell.assigned().items()}
    mask = Mask(secrets_among(shell.exported() | assigned))
    message, details = describe(failure, here)
    return mask.text(f"{message}\n{details}")


def receive_configuration(reader: int) -> Configuration:
    inbox = Inbox()
    while data := os.read(reader, 2**16):
        for answer in inbox.receive(data):
            if isinstance(answer, str):
                raise UserError(answer)
            return Configuration(*answer)
    raise EOFError
