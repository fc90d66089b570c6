"""The type `python`: a file in a fresh interpreter."""

import os
import re
import shutil
import signal
from collections.abc import Mapping
from functools import cache

from tonga.kinds.base import Exit, Kind, Test, Tools
from tonga.model import ERROR, FAILED, Decided, Program, Step, Verdict

_TRACEBACK = r"(?m)^Traceback \(most recent call last\):\n((?:  .*\n)++)(.+)"
_FRAME = r'(?m)^  File "(.+)", line (\d+)'


def interpreter(variables: Mapping[str, str], root: str) -> str | None:
    """The Python under test. A relative path is below the suite root."""
    return _find(variables.get("PYTHON", ""), variables.get("PATH", os.defpath), root)


@cache
def _find(chosen: str, search_path: str, root: str) -> str | None:
    if "/" in chosen:
        return shutil.which(os.path.join(root, chosen))
    found = (
        shutil.which(n, path=search_path) for n in ([chosen] if chosen else ["python3", "python"])
    )
    return next(filter(None, found), None)


class PythonKind(Kind):
    extension = ".py"
    stack_signal = signal.SIGABRT

    def prepare(self, test: Test, tools: Tools) -> Step:
        python = interpreter(test.variables, test.entry.root)
        if python is None:
            wanted = test.variables.get("PYTHON") or "python3"
            raise Decided(ERROR, "missing", f"{wanted} not found: set PYTHON to an interpreter")
        # -B keeps __pycache__ out of the sources; faulthandler gives stacks on a crash or hang.
        return Program([python, "-B", "-X", "faulthandler", test.path, *test.words("TEST_ARGS")])

    def judge(self, test: Test, ending: Exit) -> Verdict:
        verdict = super().judge(test, ending)
        if verdict.status != FAILED or ending.status != 1:
            return verdict
        tracebacks = re.findall(_TRACEBACK, os.fsdecode(ending.stderr))
        if not tracebacks:
            return verdict
        frames, exception = tracebacks[-1]
        return verdict._replace(message=_place(frames, test.entry.root + "/") + exception)


def _place(frames: str, root: str) -> str:
    """The innermost frame that is in the suite."""
    own = [(path, line) for path, line in re.findall(_FRAME, frames) if path.startswith(root)]
    return f"{own[-1][0].removeprefix(root)}:{own[-1][1]}: " if own else ""


KINDS = {"python": PythonKind()}
