"""What a suite's tonga.sh and -D leave for its tests."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from tonga.masking import secrets_among

RUN_ID = "TONGA_RUN_ID"
"""A variable that all of a run's processes inherit, by which they are found after `kill -9`."""
_READ_FROM_CALLER = ("JAVA_HOME", "PYTHON", "PATH")
NOT_INHERITED = {
    # With these, a test's git would work on the user's repository, wherever it ran.
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
    *("GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE"),
    *("GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE", "GIT_REFLOG_ACTION"),
    *("GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "HG_PENDING", "HG_SHAREDPENDING"),
    # With these, a test's make or npm would take itself for a part of the caller's.
    *("MAKEFLAGS", "MFLAGS", "GNUMAKEFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MAKE_RESTARTS"),
    *("MAKE_TERMOUT", "MAKE_TERMERR", "CARGO_MAKEFLAGS"),
    *("INIT_CWD", "npm_command", "npm_config_local_prefix", "PYTEST_CURRENT_TEST"),
    # With these, `cd -` or `cd src` would take a test among the user's files.
    *("OLDPWD", "CDPATH"),
    # It removes assert statements, so that Python tests would pass by accident.
    "PYTHONOPTIMIZE",
}
_OF_THE_CALLERS_JOB = ("GIT_PUSH_", "npm_package_", "npm_lifecycle_", "PYTEST_XDIST_WORKER")
_OF_A_GIT_HOOK = ("GIT_AUTHOR_", "GIT_EDITOR")
"""Outside a hook, the user has set these on purpose."""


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
        return secrets_among(self.environment | self.variables, answered) | answered


def initial(root: str, caller: Mapping[str, str], defines: Mapping[str, str]) -> Configuration:
    """The configuration before tonga.sh runs, or without one."""
    standard = {"TESTBASE": root, "PS": os.pathsep, "ARCH": os.uname().machine}
    return Configuration(root, dict(defines), {**inheritable(caller), **standard, **defines})


def inheritable(caller: Mapping[str, str]) -> dict[str, str]:
    """The caller's variables, without those that are about the caller's own job."""
    in_hook = "GIT_INDEX_FILE" in caller or "GIT_DIR" in caller
    prefixes = _OF_THE_CALLERS_JOB + (_OF_A_GIT_HOOK if in_hook else ())
    return {
        name: value
        for name, value in caller.items()
        if name not in NOT_INHERITED and not name.startswith(prefixes)
    }
