"""The process that clears up after a run whose own processes were killed.

While it waits it is a plain `sh`, which costs next to nothing and has no "tonga" in its name or
arguments for pkill to find. It is the dispatcher's grandchild, so that it also outlives a kill of
the dispatcher and all its children. Only if it is needed does it become this module.
"""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from tonga.run.forking import high_pipe, spawn
from tonga.run.work_area import WorkArea, reclaim
from tonga.sh.environment import write_all

_SCRIPT = """
trap '' HUP INT QUIT TERM
(
    while read -r line; do
        [ "$line" != done ] || exit 0
        stopped=$line
    done
    [ -z "$stopped" ] || kill -CONT $stopped 2>/dev/null
    read -r line <&3
    cd / && exec "$GUARDIAN_PYTHON" -m "$GUARDIAN_MODULE"
)
exit
"""


class Guardian:
    def __init__(self, area: WorkArea, presence: int) -> None:
        """`presence` is a pipe that ends once the run's workers and keepers have all gone."""
        orders, self._orders = high_pipe()
        variables = {
            b"GUARDIAN_PYTHON": os.fsencode(sys.executable),
            b"GUARDIAN_MODULE": __name__.encode(),
            b"GUARDIAN_AREA": os.fsencode(area.path),
        }
        descriptors = {0: orders, 1: 2, 3: presence, 4: area.lock}
        self.pid = spawn(
            "/bin/sh", ["sh", "-c", _SCRIPT], {**os.environb, **variables}, descriptors
        )
        os.close(orders)

    def note_stopped(self, pids: Iterable[int]) -> None:
        """If the dispatcher is killed during Ctrl-Z, these must go on in order to clean up."""
        self._tell(" ".join(map(str, pids)))

    def dismiss(self) -> None:
        self._tell("done")
        os.close(self._orders)
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)

    def _tell(self, line: str) -> None:
        with suppress(BrokenPipeError):
            write_all(self._orders, f"{line}\n".encode())


if __name__ == "__main__":
    from tonga.run.terminal import show

    for sentence in reclaim(os.environ["GUARDIAN_AREA"]):
        show(f"tonga: warning: {sentence}\n")
