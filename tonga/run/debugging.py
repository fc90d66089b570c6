"""What --debug changes: the test's output shows at once, and its JVM waits for a debugger."""

import os
from collections.abc import Callable
from contextlib import suppress

from tonga.masking import Mask
from tonga.model import ERROR, Decided, Output, Program
from tonga.run.capture import Capture, Overflow
from tonga.run.case import Case

_DEFAULT_PORT = "5005"


class Echoed(Capture):
    def __init__(self, case: Case, limit: int, make_overflow: Callable[[], Overflow]) -> None:
        super().__init__(limit, make_overflow)
        self._case = case
        self._held = b""

    def add(self, chunk: bytes) -> None:
        super().add(chunk)
        data, mask = self._held + chunk, self._case.mask
        cut = mask.prompt_cut(data)
        self._held = data[cut:]
        _show(mask.data(data[:cut]))

    def close(self, mask: Mask) -> Output:
        _show(mask.data(self._held))
        return super().close(mask)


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
