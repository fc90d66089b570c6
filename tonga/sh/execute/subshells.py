"""Subshells: in a process of their own, or inline when the script cannot tell the difference."""

import os
import signal
import sys
from collections.abc import Callable

from tonga.sh.blame import Mailbox
from tonga.sh.errors import LoopJump, Return, ShellExit
from tonga.sh.jobs import exit_status
from tonga.sh.signals import EXIT, KEYBOARD_SIGNALS
from tonga.sh.state import Run, State
from tonga.sh.stopping import Stop
from tonga.sh.syntax.nodes import Place

_SEARCH_ONLY = getattr(os, "O_PATH", os.O_RDONLY)
_UNREMARKABLE_DEATHS = (signal.SIGINT, signal.SIGPIPE)


def within_limits(sh: State, run: Run) -> int:
    """Run, turning the exhaustion of a resource into an error of the current command."""
    try:
        return run()
    except RecursionError:
        raise sh.error("commands or expressions are nested too deeply") from None
    except MemoryError:
        raise sh.error("out of memory") from None
    except OSError as error:
        raise sh.error(error.strerror or str(error)) from None


def status_of(sh: State, run: Run) -> int:
    """Run the whole life of a shell or subshell, however it ends."""
    try:
        return within_limits(sh, run) & 0xFF
    except ShellExit as end:
        return end.status & 0xFF
    except Return as end:
        return end.args[0] & 0xFF
    except LoopJump:
        return 0


def run_exit_trap(sh: State, status: int) -> int:
    """Returns the status that the shell ends with."""
    action = sh.traps.actions.pop(EXIT, None)
    if not action:
        return status
    sh.status, sh.loops, blamed = status, 0, sh.blamed

    def run() -> int:
        try:
            sh.run_trap(EXIT, action)
        except Return:
            return status
        return status

    final = status_of(sh, run)
    if status and final:
        sh.blamed = blamed
    return final


def run_to_the_end(sh: State, run: Run) -> int:
    """Run a process's script and then its EXIT trap, also if the script is stopped."""
    try:
        return run_exit_trap(sh, run())
    except Stop:
        sh.streams.restore((0, None, None))
    # What the traps would end may have gone already, and their other steps must still be tried.
    sh.options.errexit = False
    sh.traps.pending[:] = [signal.SIGTERM]
    status_of(sh, lambda: sh.settle(0))
    return run_exit_trap(sh, 128 + signal.SIGTERM)


def run_inline(sh: State, run: Run, launch: Callable[[str, list[str]], int] | None = None) -> int:
    """Run a subshell that changes only variables, arguments and the directory, and undo that."""
    variables = sh.variables
    outer = sh.inline, sh.args, sh.status, sh.place, sh.last_places, sh.launch, sh.way_back
    outer_locals, option_cursor = variables.locals, variables.option_cursor
    journal = variables.begin_journal()
    sh.inline, sh.last_places, sh.launch, sh.way_back = True, (), launch, None
    if outer_locals is not None:
        variables.locals = {}
    try:
        return status_of(sh, run)
    finally:
        variables.roll_back(journal)
        variables.locals, variables.option_cursor = outer_locals, option_cursor
        _go_back(sh)
        sh.inline, sh.args, sh.status, sh.place, sh.last_places, sh.launch, sh.way_back = outer


def prepare_to_change_directory(sh: State) -> None:
    if sh.inline and sh.way_back is None:
        sh.way_back = sh.streams.hide(os.open(".", _SEARCH_ONLY)), sh.directory


def _go_back(sh: State) -> None:
    if sh.way_back is not None:
        fd, sh.directory = sh.way_back
        os.fchdir(fd)
        sh.streams.close(fd)


def fork(sh: State, run: Run, last_places: tuple[Place, ...] = (), job: bool = False) -> int:
    """Start a subshell in a new process, and return its id."""
    if sh.mailbox is None:
        sh.mailbox = Mailbox()
    # A signal sent at once must find the child's dispositions, not the parent's.
    held = [*sh.traps.handled(), *(KEYBOARD_SIGNALS if job else ())]
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, held) if held else None
    try:
        pid = os.fork()
        if pid == 0:
            _enter_child(sh, last_places, job)
    finally:
        if mask is not None:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    if pid:
        return pid
    status = 2
    try:
        status = run_to_the_end(sh, lambda: status_of(sh, run))
        if status and sh.blamed and not job:
            sh.mailbox.post(sh.blamed)
    except BaseException as fault:
        sys.excepthook(type(fault), fault, fault.__traceback__)
    os._exit(status)


def _enter_child(sh: State, last_places: tuple[Place, ...], job: bool) -> None:
    sh.traps.enter_subshell()
    sh.streams.enter_child()
    sh.jobs.enter_subshell()
    sh.variables.journal = None
    sh.forked, sh.inline, sh.last_places = True, False, last_places
    sh.launch = None
    if job:
        sh.position = None
        sh.traps.ignore_keyboard()


def wait_for(sh: State, pid: int) -> int:
    """Wait for a foreground process, and say so if a signal killed it."""
    wait_status = sh.jobs.wait(pid)
    if os.WIFSIGNALED(wait_status):
        number = os.WTERMSIG(wait_status)
        if number not in _UNREMARKABLE_DEATHS:
            core = " (core dumped)" if os.WCOREDUMP(wait_status) else ""
            sh.write_error(f"{signal.strsignal(number)}{core}\n")
    return exit_status(wait_status)


def adopt_blame(sh: State, pid: int, status: int) -> None:
    """Take over the explanation of a subshell that failed, or else blame the current command."""
    posted = sh.mailbox.collect(pid, status) if sh.mailbox else None
    if posted:
        sh.blamed = posted
    else:
        sh.blame(status, [])


def run_forked(sh: State, run: Run, last_places: tuple[Place, ...] = ()) -> int:
    pid = fork(sh, run, last_places)
    status = wait_for(sh, pid)
    if status:
        adopt_blame(sh, pid, status)
    return status
