"""Runs the steps that come before a test's last, on behalf of its type."""

import os
import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tonga.kinds.base import Exit
from tonga.model import CACHE_FOLDER, Compile, Compiled, Decided, Program, Script
from tonga.run.capture import Capture
from tonga.run.steps import command_text
from tonga.run.supervisor import Process
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    import socket

    from tonga.run.execution import Execution

_LONGEST_ANSWER = 2**24


class StepTools:
    """One worker's. It is also the compiler's `Surroundings`."""

    execution: "Execution"
    """The attempt that it serves at present."""

    def __init__(self, plan: Plan, compile_server: str) -> None:
        self.same_vm = plan.policy.same_vm and not plan.policy.debug
        self.timeout_factor = plan.policy.timeout_factor
        self.server = compile_server
        self.cache = f"{plan.folder}/{CACHE_FOLDER}"
        self._compiled: dict[str, Compiled] = {}
        self._answers: dict[str, Exit] = {}

    @property
    def environment(self) -> Mapping[str, str]:
        return self.execution.environment

    @property
    def private(self) -> str:
        return self.execution.case.private

    def compile(self, step: Compile) -> Compiled:
        from tonga.jvm import compiler, javac

        self.execution.announce(shlex.join(javac.equivalent(step)))
        return compiler.compile_java(step, self)

    def compile_once(self, step: Compile) -> Compiled:
        from tonga.jvm import compiler

        if not (compiled := self._compiled.get(repr(step))):
            compiled = compiler.compile_for_many(step, self)
            if compiled.status == 0:
                self._compiled[repr(step)] = compiled
        return compiled

    def run(self, step: Program | Script) -> Exit:
        execution, process = self.execution, self.execution.process
        before = process.stdout.size, process.stderr.size
        execution.notes.failure = None
        execution.announce(command_text(step))
        execution.run_step(step)
        execution.workshop.supervisor.drain()
        execution.listen()
        if decided := execution.notes.verdict:
            raise Decided(*decided[0], decided[1])
        assert process.returncode is not None
        output = process.stdout.since(before[0]), process.stderr.since(before[1])
        return Exit(process.returncode, *output, (execution.notes.failure or ("", ""))[:2])

    def ask(self, step: Program) -> Exit:
        if not (answer := self._answers.get(repr(step))):
            answer = Exit(*self.run_aside(step))
            if answer.status == 0:
                self._answers[repr(step)] = answer
        return answer

    def allow(self, seconds: float) -> None:
        self.execution.allow(seconds)

    def run_aside(self, step: Program) -> tuple[int, bytes, bytes]:
        process = Process(Capture(_LONGEST_ANSWER), Capture(_LONGEST_ANSWER))
        try:
            self.execution.run_program(process, step)
        finally:
            self.execution.workshop.supervisor.release(process)
        assert process.returncode is not None
        return process.returncode, process.stdout.kept(), process.stderr.kept()

    def receive(self, connection: "socket.socket") -> bytes:
        supervisor, received = self.execution.workshop.supervisor, list[bytes]()
        supervisor.listen(connection.fileno(), received.append)
        try:
            self.execution.wait_until(lambda: bool(received))
        finally:
            supervisor.ignore(connection.fileno())
        return b"".join(received)

    def show(self, out: str, err: str) -> None:
        self.execution.process.stdout.add(os.fsencode(out))
        self.execution.process.stderr.add(os.fsencode(err))
