"""Starts processes that hold nothing of their parent's by accident."""

import fcntl
import os
import signal
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NoReturn

from tonga.run.system import can_spawn_sessions, open_descriptors

OWN_FAULT = 4
_ALL_SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}
_ALL_NUMBERS = tuple(map(int, signal.valid_signals()))
"""Naming every signal spares the C library from asking about each one."""
_OUT_OF_SCRIPTS_REACH = 100


def spawn(
    path: str, argv: list[str], environment: Mapping[bytes, bytes], descriptors: dict[int, int]
) -> int:
    """Start a program in a new session. `descriptors` maps its numbers to this process's.

    Where Python can't do that, the program gets a group of its own in its helper's session.
    """
    apart: dict[str, Any] = {"setsid": True} if can_spawn_sessions() else {"setpgroup": 0}
    return os.posix_spawn(
        path,
        argv,
        environment,
        file_actions=[(os.POSIX_SPAWN_DUP2, ours, its) for its, ours in descriptors.items()],
        setsigmask=(),
        setsigdef=_ALL_NUMBERS,
        **apart,
    )


def as_fresh_process(main: Callable[[], int]) -> int:
    """In a fork of a supervisor: leave its session and its signal handling behind."""
    os.setsid()
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    return main()


def fork_helper(main: Callable[[], None], keep: Iterable[int]) -> int:
    """Fork a worker or keeper: a process in a group of its own, deaf to signals.

    Only its parent's pipes tell it to stop, so that no test can, and so that it always
    gets to clean up.
    """
    # Blocked across the fork, so that the child never runs its parent's handlers.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ALL_SIGNALS)
    pid = os.fork()
    if pid == 0:
        live_and_exit(lambda: _become_helper(main, keep))
    signal.pthread_sigmask(signal.SIG_SETMASK, before)
    return pid


def _become_helper(main: Callable[[], None], keep: Iterable[int]) -> int:
    if can_spawn_sessions():
        os.setpgid(0, 0)
    else:
        # The programs that it starts share its session, which must not be the terminal's.
        os.setsid()
    signal.set_wakeup_fd(-1)
    # Tests get default handling, even of what the caller or Python ignores.
    for number in _ALL_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    close_all_but(keep)
    main()
    return 0


def live_and_exit(main: Callable[[], int]) -> NoReturn:
    """Run a fork's whole life. Nothing may return from it into its parent's code."""
    status = OWN_FAULT
    try:
        status = main()
    except BaseException:
        sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
    finally:
        os._exit(status)


def close_all_but(keep: Iterable[int]) -> None:
    """Close every descriptor above standard error, except these.

    Not by os.closerange, which in many builds of Python makes a system call for every number.
    """
    for fd in set(open_descriptors()).difference((0, 1, 2), keep):
        with suppress(OSError):
            os.close(fd)


def high_pipe() -> tuple[int, int]:
    """A pipe that a script's `exec 3>file` won't overwrite."""
    reader, writer = map(moved_high, os.pipe())
    return reader, writer


def moved_high(fd: int) -> int:
    high = fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, _OUT_OF_SCRIPTS_REACH)
    os.close(fd)
    return high
