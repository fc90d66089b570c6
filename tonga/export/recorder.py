"""The tools that a type gets while it is exported: they write its steps down."""

import os
import re
import socket
import subprocess
from collections.abc import Mapping
from typing import NamedTuple

from tonga.jvm import compiler, files
from tonga.jvm.jtreg.description import class_name
from tonga.kinds.base import Exit
from tonga.model import CACHE_FOLDER, ERROR, Compile, Compiled, Decided, Program, Script

_PATIENCE = 600
"""For the compiler, and for a JVM that is asked about itself."""


class Recorded(NamedTuple):
    step: Compile | Program | Script
    seconds: float
    """What its type allowed it in place of TIMEOUT, or zero."""


class Recorder:
    """Every step seems to do its part, so that the steps after a failing one are known too.

    Only the compiler really runs, since a type chooses its next steps by the classes.
    """

    same_vm = False
    timeout_factor = 1.0

    def __init__(self, server: str, folder: str) -> None:
        self.server = server
        self.cache = f"{folder}/{CACHE_FOLDER}"
        self.shared_folder = f"{folder}/shared"
        self.shared: dict[str, Compile] = {}
        """The compilations that serve many tests, by the folders of their classes."""
        self._once: dict[str, Compiled] = {}
        self._answers: dict[str, Exit] = {}
        self.begin("", {})

    def begin(self, private: str, environment: Mapping[str, str]) -> None:
        self.private, self.environment = private, environment
        self.steps: list[Recorded] = []
        self._allowed = 0.0

    def compile(self, step: Compile) -> Compiled:
        step = step._replace(classes=step.classes or f"{self.private}/classes")
        self.steps.append(Recorded(step, 0))
        compiled = compiler.compile_java(step, self)
        if step.messages:
            said = files.read(step.messages).decode(errors="replace")
        else:
            said = "" if 0 in step.passes else f"{''.join(step.sources[:1])}:2: error: as expected"
        mains = _likely_mains(step.sources) if compiled.status else compiled.mains
        return Compiled(step.passes[0], compiled.classes, said, mains)

    def compile_once(self, step: Compile) -> Compiled:
        if (key := repr(step)) not in self._once:
            step = step._replace(classes=f"{self.shared_folder}/{len(self.shared) + 1}")
            self.shared[step.classes] = step
            self._once[key] = compiler.compile_java(step, self)
        return self._once[key]

    def run(self, step: Program | Script) -> Exit:
        self.steps.append(Recorded(step, self._allowed))
        if isinstance(step, Program) and step.argv[:2] == ["rm", "-f"]:
            # What is compiled next depends on which classes are left.
            self.run_aside(step)
        return Exit(step.passes[0], b"", b"")

    def ask(self, step: Program) -> Exit:
        if (key := repr(step)) not in self._answers:
            self._answers[key] = Exit(*self.run_aside(step))
        return self._answers[key]

    def allow(self, seconds: float) -> None:
        self._allowed = seconds

    def run_aside(self, step: Program) -> tuple[int, bytes, bytes]:
        try:
            done = subprocess.run(
                step.argv,
                env=self.environment if step.environment is None else step.environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as problem:
            raise Decided(ERROR, "start", f"{step.argv[0]}: {problem}") from None
        return done.returncode, done.stdout, done.stderr

    def receive(self, connection: socket.socket) -> bytes:
        connection.settimeout(_PATIENCE)
        return connection.recv(2**16)

    def show(self, out: str, err: str) -> None:
        """The compiler will say the same when the export runs."""


def _likely_mains(sources: list[str]) -> list[str]:
    """For sources that don't compile yet: someone may mend them in the export."""
    names = {}
    for path in filter(os.path.isfile, sources):
        text = os.fsdecode(files.read(path)).removeprefix("\ufeff")
        names[class_name(path, text)] = bool(re.search(r"\bmain\s*\(", text))
    return [name for name, has_main in names.items() if has_main] or list(names)[:1]
