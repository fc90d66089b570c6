"""Starts a test's process, in the cheapest way that it can't tell from any other."""

import os
import time

from tonga.model import ERROR, Decided, Program, Step
from tonga.run.case import Case, encoded
from tonga.run.notes import Notes
from tonga.run.steps import cannot_start, command_text, direct_argv, find_program
from tonga.run.supervisor import Process
from tonga.run.workshop import Workshop
from tonga.suite.words import literal_assignments


def launch(workshop: Workshop, case: Case, process: Process, notes: Notes) -> bool:
    """Whether the process is a fork, which leaves notes. Raises Decided if none can start."""
    line = None if case.cfg else literal_assignments(case.entry.assignments)
    step = None
    if line is not None:
        case.configure(line)
        if not case.kind.uses_java:
            step = case.last_step(workshop.tools)
            notes.steps.append((time.time(), command_text(step)))
    try:
        os.chdir(case.start_folder)
    except OSError as problem:
        raise Decided(ERROR, "start", f"{case.start_folder}: {problem.strerror}") from None
    if step and _spawned(workshop, case, process, step):
        return False
    shell = workshop.shell(case.entry.root)
    shell.before_fork(step)
    workshop.supervisor.fork(process, lambda: shell.run_test(case, step))
    return True


def _spawned(workshop: Workshop, case: Case, process: Process, step: Step) -> bool:
    configuration = case.suite.configuration
    argv = direct_argv(step, configuration.functions)
    if argv is None or configuration.limits or configuration.umask is not None:
        return False
    own = {**case.standard_variables(), "PWD": case.start_folder, **case.own_variables}
    assert case.test is not None
    path = find_program(argv[0], case.test.variables.get("PATH", os.defpath))
    try:
        workshop.supervisor.spawn(process, path, argv, case.suite.environment | encoded(own))
    except OSError as problem:
        if isinstance(step, Program):
            raise Decided(ERROR, "start", cannot_start(argv, problem)) from None
        # The shell knows what to do with a script that has no #!, and what to say otherwise.
        return False
    return True
