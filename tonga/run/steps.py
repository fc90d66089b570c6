"""Decides which steps need no shell, and writes any step as a command."""

import os
import re
import shlex
from collections.abc import Mapping

from tonga.model import ERROR, Call, Decided, Program, Script, ShellText, Step
from tonga.sh.environment import files_on_path
from tonga.sh.names import NOT_PROGRAMS

_PLAIN_COMMAND = re.compile(
    r"""[ \t]*+([\w/.+-]++)((?:[ \t](?>(?:[\w/.,:=+@%^ \t-]++|'[^']*+')*))?)"""
)


def direct_argv(step: Step, functions: frozenset[str]) -> list[str] | None:
    """The program that a step amounts to, or None if it takes the shell."""
    if isinstance(step, Program):
        return step.argv
    if isinstance(step, Call):
        return step.argv if "/" in step.argv[0] else None
    plain = _PLAIN_COMMAND.fullmatch(step.text) if isinstance(step, ShellText) else None
    if not plain or plain[1] in NOT_PROGRAMS or plain[1] in functions:
        return None
    words = plain[2]
    return [plain[1], *(shlex.split(words) if "'" in words else words.split())]


def program_path(argv: list[str], environment: Mapping[bytes, bytes]) -> str:
    """The file that a command starts. If there is none, a path that fails to start."""
    if "/" in argv[0]:
        return argv[0]
    search_path = os.fsdecode(environment.get(b"PATH", os.defpath))
    return next(files_on_path(search_path, argv[0], os.X_OK), "")


def command_text(step: Step) -> str:
    if isinstance(step, ShellText):
        return step.text
    if isinstance(step, Script):
        options = [f"-{step.options}"] if step.options else []
        return shlex.join(["tonga-sh", *options, step.path, *step.args])
    classpath = (step.environment or {}).get("CLASSPATH") if isinstance(step, Program) else None
    return (f"CLASSPATH={shlex.quote(classpath)} " if classpath else "") + shlex.join(step.argv)


def cannot_start(argv: list[str], problem: OSError) -> Decided:
    return Decided(ERROR, "start", f"can't start {argv[0]}: {problem.strerror}")
