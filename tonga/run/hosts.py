"""The VMs that --same-vm keeps from test to test.

A host reads requests from descriptor 3. Each is a four-byte length, then fields with a NUL
between them: the folder to start in, the number of variables, each as NAME=VALUE, and the step's
own fields. It answers on descriptor 4, in lines:

    pid N                   the test runs in that process, rather than in the host's own
    end STATUS CPU PEAK     it has ended, and the host is fit for another; no CPU if it's the host's
    declined                nothing has run, and the test needs a VM of its own

A host that ends instead gives the test its own exit status.
"""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from tonga.model import Program
from tonga.run.case import Case, encoded
from tonga.run.forking import high_pipe, spawn
from tonga.run.supervisor import Process, Supervisor
from tonga.run.system import priorities, usage_so_far
from tonga.suite.settings import NAMES

if TYPE_CHECKING:
    from tonga.run.execution import Execution

_MOST_HOSTS = 4
_LONGEST_REQUEST = 60_000
"""It fits in a pipe, so that a host that never reads can't block its worker."""
_OF_STEPS = ("TEST_ARGS", "EXECUTE_CLASS", "CLASSPATH", "SOURCEPATH", "JAVAC_OPTS", "JAVA_OPTS")
_PER_TEST = {*Case.STANDARD_NAMES, *NAMES, *_OF_STEPS, "PWD", "OLDPWD", "LOCKS", "FIXTURES", "ON"}
"""The variables that no VM reads as it starts. A test that differs in others gets another VM."""


class Hosts:
    """One worker's, the most recently used last."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._hosts: dict[object, _Host] = {}

    def run(self, execution: "Execution", step: Program) -> bool:
        """Whether a host ran the step."""
        assert step.host is not None
        environment = execution.environment if step.environment is None else step.environment
        shared = {name: value for name, value in environment.items() if name not in _PER_TEST}
        own = [f"{name}={environment[name]}" for name in environment.keys() & _PER_TEST]
        folder = execution.case.enter_start_folder()
        request = os.fsencode("\0".join([folder, str(len(own)), *own, *step.host.request]))
        if len(request) > _LONGEST_REQUEST or not self._supervisor.can_keep:
            return False
        place = (folder, os.stat(".").st_ino) if step.host.keeps_folder else None
        key = (place, *step.host.argv, *shared.items())
        host = self._hosts[key] = self._take(key) or _Host(self._supervisor, step.host.argv, shared)
        host.start(execution.process, request)
        execution.wait(execution.process)
        self._supervisor.drain()
        if priorities(host.pid) != priorities(os.getpid()):
            self._supervisor.dismiss(host.pid)
        return not host.take_back()

    def _take(self, key: object) -> "_Host | None":
        """The living host for a key. Otherwise, make room for one."""
        host = self._hosts.pop(key, None)
        if host and self._supervisor.has_resident(host.pid):
            return host
        others = list(self._hosts)
        living = [
            other for other in others if self._supervisor.has_resident(self._hosts[other].pid)
        ]
        for other in set(others) - set(living[1 - _MOST_HOSTS :]):
            self._hosts.pop(other).close()
        if host:
            host.close()
        return None


class _Host:
    def __init__(self, supervisor: Supervisor, argv: list[str], variables: dict[str, str]) -> None:
        self._supervisor = supervisor
        self._process: Process | None = None
        self._heard = b""
        self._ending: list[bytes] = []
        self._cpu_before = 0.0
        requests, replies, out, err = self._pipes = [high_pipe() for _ in range(4)]
        self._sinks: dict[int, Callable[[bytes], None]] = {
            replies[0]: self._hear,
            out[0]: lambda data: self._process.stdout.add(data) if self._process else None,
            err[0]: lambda data: self._process.stderr.add(data) if self._process else None,
        }
        for fd, sink in self._sinks.items():
            supervisor.listen(fd, sink)
        descriptors = {1: out[1], 2: err[1], 3: requests[0], 4: replies[1]}
        self.pid = supervisor.keep(lambda: spawn(argv[0], argv, encoded(variables), descriptors))

    def start(self, process: Process, request: bytes) -> None:
        self._process, self._ending = process, []
        for _, stream in self._pipes[2:]:
            # An event loop in the last test may have changed that.
            os.set_blocking(stream, True)
        self._supervisor.lend(process, self.pid, self._report)
        os.write(self._pipes[0][1], len(request).to_bytes(4) + request)

    def take_back(self) -> bool:
        """Returns whether it declined the test."""
        self._process = None
        return self._ending == [b"declined"]

    def _hear(self, data: bytes) -> None:
        *lines, self._heard = (self._heard + data).split(b"\n")
        for words in map(bytes.split, lines):
            if words[0] != b"pid":
                self._ending = words
                self._supervisor.reap()
            elif self._process:
                self._process.pid = int(words[1])

    def _report(self) -> tuple[int, float, float, int] | None:
        if len(self._ending) == 4:
            return int(self._ending[1]), float(self._ending[2]), 0.0, int(self._ending[3])
        if not self._ending:
            return None
        before, (self._cpu_before, peak) = self._cpu_before, usage_so_far(self.pid)
        status = int(self._ending[1]) if self._ending[1:] else 0
        return status, max(0.0, self._cpu_before - before), self._cpu_before, peak

    def close(self) -> None:
        self._supervisor.dismiss(self.pid)
        for fd in self._sinks:
            self._supervisor.ignore(fd)
        for pipe in self._pipes:
            os.close(pipe[0])
            os.close(pipe[1])
