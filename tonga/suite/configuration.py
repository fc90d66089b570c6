"""What a suite's tonga.sh and -D leave for its tests."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from tonga.masking import secrets_among

_READ_FROM_CALLER = ("JAVA_HOME", "PYTHON", "PATH")


class Answer(NamedTuple):
    name: str
    question: str
    value: str


class Configuration(NamedTuple):
    root: str
    variables: dict[str, str]
    """Those that the configuration set, exported or not."""
    environment: dict[str, str]
    functions: frozenset[str] = frozenset()
    shell_state: bytes = b""
    umask: int | None = None
    limits: tuple[tuple[int, tuple[int, int]], ...] = ()
    """The resource limits that it changed."""
    answers: tuple[Answer, ...] = ()
    """To its questions, in their order."""

    @property
    def has_limits(self) -> bool:
        """Whether tests inherit more from it than variables."""
        return bool(self.limits) or self.umask is not None

    def settings(self) -> dict[str, str]:
        """The variables that may steer a test: of the caller's, very few."""
        inherited = {n: self.environment[n] for n in _READ_FROM_CALLER if n in self.environment}
        return inherited | self.variables

    def secrets(self) -> dict[str, str]:
        answered = secrets_among({answer.name: answer.value for answer in self.answers})
        return secrets_among(self.environment) | secrets_among(self.variables) | answered


def initial(root: str, caller: Mapping[str, str], defines: Mapping[str, str]) -> Configuration:
    """The configuration before tonga.sh runs, or without one."""
    standard = {"TESTBASE": root, "PS": os.pathsep, "ARCH": os.uname().machine}
    environment = {**caller, **standard, **defines}
    if "PYTHONOPTIMIZE" not in defines:
        # It removes assert statements, so that Python tests would pass by accident.
        environment.pop("PYTHONOPTIMIZE", None)
    return Configuration(root, dict(defines), environment)
