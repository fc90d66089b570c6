"""The type `python`: a file in a fresh interpreter."""

import os
import re
import signal
from collections import Counter
from collections.abc import Mapping
from functools import cache

from tonga.kinds.base import Exit, Kind, Test, Tools
from tonga.model import ERROR, FAILED, Decided, Host, Program, Step, Verdict
from tonga.sh.environment import files_on_path

HOST = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python_host.py")
_TRACEBACK = r"(?m)^Traceback \(most recent call last\):\n((?>(?:  .*\n)+))(.+)"
_DEFINES_TEST = (
    r"(?m)^(?:(?:async )?def (test\w*)|class (\w+)\(.*TestCase"
    r"|class (Test\w+)(?=.*\n(?:\s.*\n)*?\s+def test))"
)
_MAY_RUN_TESTS = (
    r"(?m)main\(|Runner|\b(?:globals|locals|vars|dir|getmembers)\(|^@(?!pytest|unittest|mock|patch)"
)
_FRAME = r'(?m)^  File "(.+)", line (\d+)'


def interpreter(variables: Mapping[str, str], root: str) -> str | None:
    """The Python under test. A relative path is below the suite root."""
    return _find(variables.get("PYTHON", ""), variables.get("PATH", os.defpath), root)


@cache
def _find(chosen: str, search_path: str, root: str) -> str | None:
    if "/" in chosen:
        search_path, chosen = os.path.split(os.path.join(root, chosen))
    names = [chosen] if chosen else ["python3", "python"]
    return next((path for n in names for path in files_on_path(search_path, n, os.X_OK)), None)


def launcher(test: Test) -> list[str]:
    python = interpreter(test.variables, test.entry.root)
    if python is None:
        wanted = test.variables.get("PYTHON") or "python3"
        raise Decided(ERROR, "missing", f"{wanted} not found: set PYTHON to an interpreter")
    # -B keeps __pycache__ out of the sources; faulthandler gives stacks on a crash or hang.
    return [python, "-B", "-X", "faulthandler"]


def lacks_utf8_mode(environment: Mapping[str, str]) -> bool:
    """Python turns that mode on by itself in the C locale, unless told not to."""
    return environment.get("PYTHONUTF8") == "0"


def host(test: Test, start: list[str], script: list[str], *imported: str) -> Host:
    """Python resolves a relative entry of PYTHONPATH once, in the folder that it starts in."""
    path = test.variables.get("PYTHONPATH")
    is_relative = bool(path and not all(map(os.path.isabs, path.split(os.pathsep))))
    return Host([*start, HOST, *imported], script, keeps_folder=is_relative)


class PythonKind(Kind):
    extension = ".py"
    stack_signal = signal.SIGABRT

    @property
    def needs_shell(self) -> bool:
        return False

    def is_bound_to_locale(self, environment: Mapping[str, str]) -> bool:
        return lacks_utf8_mode(environment)

    def prepare(self, test: Test, tools: Tools) -> Step:
        start = launcher(test)
        if name := _test_that_nothing_runs(test.path):
            raise Decided(
                ERROR,
                "missing",
                f"{test.entry.source} defines {name}, but nothing in it runs that: give it the"
                " type pytest, or end it with unittest.main()",
            )
        script = [test.path, *test.words("TEST_ARGS")]
        return Program(start + script, host=host(test, start, script) if tools.same_vm else None)

    def judge(self, test: Test, ending: Exit) -> Verdict:
        verdict = super().judge(test, ending)
        if verdict.status != FAILED or ending.status != 1:
            return verdict
        tracebacks = re.findall(_TRACEBACK, os.fsdecode(ending.stderr))
        if not tracebacks:
            return verdict
        frames, exception = tracebacks[-1]
        return verdict._replace(message=_place(frames, test.entry.root + "/") + exception)


def _test_that_nothing_runs(path: str) -> str:
    """A file for pytest or unittest does nothing as a script, and so would pass."""
    try:
        with open(path, "rb") as file:
            text = os.fsdecode(file.read())
    except OSError:
        return ""  # Python will say so.
    found = re.findall(_DEFINES_TEST, text) if "test" in text.lower() else []
    names = ["".join(groups) for groups in found]
    if not names or re.search(_MAY_RUN_TESTS, text):
        return ""
    uses = Counter(re.findall(r"\w+", text))
    return "" if all(uses[name] > 1 for name in names) or _is_called(names, text) else names[0]


def _is_called(names: list[str], text: str) -> bool:
    return bool(re.search(rf"(?<!def )(?<!class )\b(?:{'|'.join(names)})\(", text))


def _place(frames: str, root: str) -> str:
    """The innermost frame that is in the suite."""
    own = [(path, line) for path, line in re.findall(_FRAME, frames) if path.startswith(root)]
    return f"{own[-1][0].removeprefix(root)}:{own[-1][1]}: " if own else ""


KINDS = {"python": PythonKind()}
