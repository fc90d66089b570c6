"""`tonga-sh`: the shell, called as `sh` is."""

import gc
import os
import signal
import sys


def main(args: list[str] | None = None) -> int:
    """Run the shell with `args`, by default the command line's, and end the process."""
    # Before the slow imports, so that Ctrl-C ends it as it does any shell, with no traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Importing makes no garbage, and what it makes need never be visited by the collector.
    gc.disable()
    from tonga.sh.invocation import run_shell

    gc.freeze()
    gc.enable()
    os._exit(run_shell(sys.argv[1:] if args is None else args))
