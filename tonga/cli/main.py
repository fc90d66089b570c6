"""The `tonga` program: turns every way of ending into a message and a status."""

import gc
import os
import signal
import sys

from tonga.cli import status
from tonga.signals import Interrupted, signal_name

# Until `main` runs, Ctrl-C gives Python's traceback, and importing typing takes milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def main() -> "NoReturn":
    if sys.argv[1:2] == ["sh"]:
        # Straight to the shell, whose options are its own and which needn't wait for click.
        from tonga.sh.main import main as shell_main

        del sys.argv[1]
        sys.exit(shell_main())
    try:
        sys.unraisablehook = _notice_dropped_interrupt
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, _unwind)
        _prepare_process()
        os._exit(_run_command())
    except BaseException as problem:
        _stop_if_interrupted(problem)
        raise


def _unwind(number: int, frame: object) -> None:
    """Ctrl-C, unless the command handles it itself. A second one doesn't wait for the clean-up."""
    signal.signal(number, _stop)
    raise Interrupted(number)


def _stop(number: int, frame: object = None) -> "NoReturn":
    # Only os is used, since the signal may have come halfway through any import.
    try:
        os.write(2, f"tonga: stopped by {signal_name(number)}\n".encode())
    finally:
        os._exit(status.STOPPED_BY_SIGNAL + number)


def _stop_if_interrupted(problem: BaseException | None) -> None:
    """Python wraps some exceptions in others, such as one raised while a class is being made."""
    while problem:
        if isinstance(problem, Interrupted):
            _stop(problem.number)
        problem = problem.__cause__ or problem.__context__


def _notice_dropped_interrupt(dropped: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops an exception that is raised in a finalizer. Every import has one."""
    _stop_if_interrupted(dropped.exc_value)
    sys.__unraisablehook__(dropped)


def _prepare_process() -> None:
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # Lists and results are UTF-8, so file names and output must be read as that too.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Nearly all that is made while starting lives on, so collecting begins only with a run.
    gc.disable()
    _fill_standard_descriptors()


def _fill_standard_descriptors() -> None:
    """If the caller closed one, the next file opened would receive the console's text."""
    while (fd := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(fd, True)
    os.close(fd)


def _run_command() -> int:
    import click

    from tonga.cli.commands import tonga
    from tonga.cli.streams import check_output, complain
    from tonga.model import NothingSelected, UserError

    try:
        # With no complete_var, click's own completion scripts, which don't quote, are off.
        code = tonga.main(prog_name="tonga", complete_var="", standalone_mode=False)
        check_output()
        return int(code or status.ALL_WELL)
    except click.ClickException as problem:
        problem.show()
        return status.WRONG_CALL
    except UserError as problem:
        complain(*problem.args)
        return (
            status.NOTHING_SELECTED if isinstance(problem, NothingSelected) else status.WRONG_CALL
        )
    except status.OwnFault as problem:
        complain(str(problem))
    except OSError as problem:
        complain(f"{problem.filename}: {problem.strerror}" if problem.filename else str(problem))
    except MemoryError:
        complain("out of memory")
    except Exception as problem:
        _stop_if_interrupted(problem)
        import traceback

        complain(f"internal error; please report it\n{traceback.format_exc()}")
    return status.OWN_FAULT
