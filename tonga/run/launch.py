"""Starts a test's process, in the cheapest way that it can't tell from any other."""

import os
import time

from tonga.model import Program, Step
from tonga.run.case import Case, encoded
from tonga.run.notes import Notes
from tonga.run.steps import cannot_start, command_text, direct_argv, find_program
from tonga.run.supervisor import Process
from tonga.run.workshop import Workshop


def launch(workshop: Workshop, case: Case, process: Process, notes: Notes) -> bool:
    """Whether it runs in the shell, which leaves notes. Raises Decided if it can't start."""
    step = None
    if case.configure_from_line() and not case.kind.uses_java:
        step = case.last_step(workshop.tools)
        notes.steps.append((time.time(), command_text(step)))
        if _spawned(workshop, case, process, step):
            return False
    workshop.start_in_shell(process, case, announces=step is None)
    return True


def _spawned(workshop: Workshop, case: Case, process: Process, step: Step) -> bool:
    configuration = case.suite.configuration
    argv = direct_argv(step, configuration.functions)
    if argv is None or configuration.has_limits:
        return False
    own = case.standard_variables()
    own["PWD"] = case.enter_start_folder()
    own.update(case.own_variables)
    try:
        _spawn(workshop, process, argv, case.suite.environment | encoded(own))
    except OSError as problem:
        if isinstance(step, Program):
            raise cannot_start(argv, problem) from None
        # The shell knows what to do with a script that has no #!, and what to say otherwise.
        return False
    return True


def launch_prepared(
    workshop: Workshop, case: Case, process: Process, argv: list[str], environment: dict[str, str]
) -> None:
    """Start the program that a test's shell has handed back. Raises Decided."""
    case.enter_start_folder()
    try:
        _spawn(workshop, process, argv, encoded(environment))
    except OSError as problem:
        raise cannot_start(argv, problem) from None


def _spawn(
    workshop: Workshop, process: Process, argv: list[str], environment: dict[bytes, bytes]
) -> None:
    path = argv[0]
    if "/" not in path:
        path = find_program(path, os.fsdecode(environment.get(b"PATH", os.defpath)))
    workshop.supervisor.spawn(process, path, argv, environment)
