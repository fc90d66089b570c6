"""Finding programs on PATH, and starting them."""

import errno
import os
import signal

from tonga.sh.environment import files_on_path
from tonga.sh.errors import ShellError, ShellExit
from tonga.sh.execute import subshells
from tonga.sh.state import State
from tonga.sh.syntax import bashisms

DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

NOT_FOUND = 127
NOT_RUNNABLE = 126
_MISSING = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)


class CannotRun(ShellError):
    """A program could not be started. Only the command fails, unless that is `exec`."""


def find_program(sh: State, name: str) -> str | None:
    """The file that the command `name` runs. As in other shells, it is remembered."""
    if "/" in name:
        return name
    known = sh.variables.program_paths
    if name in known:
        return known[name]
    path = next(files_on_path(sh.variables.values.get("PATH", ""), name, os.X_OK), None)
    if path is not None and not sh.inline:
        known[name] = path
    return path


def require_program(sh: State, name: str) -> str:
    path = find_program(sh, name)
    if path is not None:
        return path
    if name in bashisms.KEYWORDS:
        raise sh.error(bashisms.advice(name))
    unusable = any(files_on_path(sh.variables.values.get("PATH", ""), name, os.F_OK))
    raise _cannot_run(sh, name, errno.EACCES if unusable else errno.ENOENT)


def spawn(sh: State, path: str, argv: list[str]) -> int:
    """Start a program on the shell's descriptors, and return its process id."""
    defaults = sh.traps.all_defaults_for_programs()
    try:
        return os.posix_spawn(path, argv, sh.variables.environment, setsigdef=defaults)
    except OSError as error:
        if moved := _moved(sh, argv[0], error):
            return spawn(sh, moved, argv)
        _require_script(sh, path, argv[0], error)
    return subshells.fork(sh, lambda: sh.run_as_new_shell(path, argv[1:]))


def replace_process(sh: State, path: str, argv: list[str]) -> ShellExit:
    """Become the program. Returns, with the exception to raise, only if that is a script."""
    for number in sh.traps.defaults_for_programs():
        signal.signal(number, signal.SIG_DFL)
    if sh.forked and sh.mailbox:
        sh.mailbox.post((sh.place, argv, 0, sh.calls, ""))
    try:
        os.execve(path, argv, sh.variables.environment)
    except OSError as error:
        if moved := _moved(sh, argv[0], error):
            return replace_process(sh, moved, argv)
        _require_script(sh, path, argv[0], error)
    sh.traps.enter_subshell()
    sh.streams.enter_child()
    return ShellExit(sh.run_as_new_shell(path, argv[1:]))


def _moved(sh: State, name: str, error: OSError) -> str | None:
    """Where a remembered program is now, if it has gone from where it was."""
    if error.errno != errno.ENOENT:
        return None
    old = sh.variables.program_paths.pop(name, None)
    new = old and find_program(sh, name)
    return new if new != old else None


def _require_script(sh: State, path: str, name: str, error: OSError) -> None:
    """Raise unless the system refused `path` only for being a text file with no `#!` line."""
    if error.errno == errno.ENOEXEC and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            if b"\0" not in file.readline(256):
                return
    raise _cannot_run(sh, name, error.errno or errno.ENOEXEC)


def _cannot_run(sh: State, name: str, number: int) -> CannotRun:
    missing = number in _MISSING or (number == errno.EACCES and "/" not in name)
    reason = "not found" if number in _MISSING[:2] else os.strerror(number)
    sh.complain(f"{name}: {reason}{bashisms.hint_for_command(name)}")
    return CannotRun(NOT_FOUND if missing else NOT_RUNNABLE)
