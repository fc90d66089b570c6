"""Offering a command to the in-process utilities before starting the real program."""

import os
import stat

from tonga.sh.execute.redirects import names_a_descriptor
from tonga.sh.state import State
from tonga.sh.streams import PIPE_CAPACITY

_LARGEST_INPUT = 1 << 20


class _Surroundings:
    def __init__(self, sh: State) -> None:
        self._streams = sh.streams
        self._environment = sh.variables.environment

    def getenv(self, name: str) -> str | None:
        return self._environment.get(name)

    def peek_stdin(self) -> bytes | None:
        if self._streams.feed is not None:
            return self._streams.feed.rest()
        status = os.fstat(0)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_INPUT:
            return None
        offset = os.lseek(0, 0, os.SEEK_CUR)
        size = max(status.st_size - offset, 0)
        data = os.pread(0, size + 1, offset)
        # Files in /proc and /sys are not the size that they claim.
        return data if len(data) == size and not self.is_output(status) else None

    def is_output(self, status: os.stat_result) -> bool:
        return self._streams.capture is None and os.path.samestat(status, os.fstat(1))


def try_shortcut(sh: State, path: str, argv: list[str]) -> int | None:
    """The command's status, or None if nothing was done and the program must run."""
    from tonga.sh import utilities  # A third of a start, which a script may never need.

    name, streams = argv[0], sh.streams
    shortcut = utilities.find_shortcut(name, path)
    if shortcut is None or any(map(names_a_descriptor, argv)):
        return None
    done = shortcut(argv[1:], _Surroundings(sh))
    if done is None:
        return None
    status, output, input_used = done
    if streams.capture is not None:
        # More than a pipe holds would earn the real program a SIGPIPE if its reader left early.
        too_much = len(output) > PIPE_CAPACITY and sh.options.pipefail
        if too_much and name not in utilities.WRITES_FILES:
            return None
        streams.capture.append(output)
    else:
        try:
            if number := sh.write_as_child(output):
                status = 128 + number
        except OSError:
            return None  # The program meets the same error, and reports it in its own way.
    if streams.feed is not None:
        streams.feed.offset += input_used
    elif input_used:
        os.lseek(0, input_used, os.SEEK_CUR)
    return status
