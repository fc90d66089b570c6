"""The `tonga` program: turns every way of ending into a message and a status."""

import gc
import os
import signal
import sys
from typing import NoReturn

from tonga.cli import status


def main() -> NoReturn:
    if sys.argv[1:2] == ["sh"]:
        # Straight to the shell, whose options are its own and which needn't wait for click.
        from tonga.sh.main import main as shell_main

        del sys.argv[1]
        sys.exit(shell_main())
    # Until a run has something to clean up, Ctrl-C just ends this, with no traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # Lists and results are UTF-8, so file names and output must be read as that too.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Nearly all that is made while starting lives on, so collecting begins only with a run.
    gc.disable()
    _fill_standard_descriptors()
    os._exit(_run_command())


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
    except Exception:
        import traceback

        complain(f"internal error; please report it\n{traceback.format_exc()}")
    return status.OWN_FAULT
