"""What --debug changes: the test's output shows at once, and its JVM waits for a debugger."""

import os
from contextlib import suppress

from tonga.model import ERROR, Decided, Program
from tonga.run.capture import Capture
from tonga.run.case import Case

_DEFAULT_PORT = "5005"


class Echoed(Capture):
    def add(self, chunk: bytes) -> None:
        super().add(chunk)
        _show(chunk)


def for_debugger(step: Program, case: Case) -> Program:
    assert case.test is not None
    if os.path.basename(step.argv[0]) != "java":
        return step
    port = case.test.variables.get("DEBUG_PORT", _DEFAULT_PORT)
    if not (port.isascii() and port.isdecimal() and 0 < int(port) < 2**16):
        raise Decided(ERROR, "config", f"DEBUG_PORT={port}: give a port's number")
    address = f"127.0.0.1:{port}"
    _show(f"the JVM waits for a debugger, such as: jdb -attach {address}\n".encode())
    # Quiet, since its greeting would end up in what is compared with a gold file.
    agent = f"-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address={address}"
    return step._replace(argv=[step.argv[0], agent, *step.argv[1:]])


def _show(data: bytes) -> None:
    with suppress(OSError), open(2, "wb", closefd=False) as stderr:
        stderr.write(data)
