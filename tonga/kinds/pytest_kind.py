"""The type `pytest`. This module has another name, so that it can't hide the real one."""

import os
import re
import signal
from collections.abc import Mapping

from tonga.kinds import python
from tonga.kinds.base import PASS, Exit, Test, Tools, missing
from tonga.kinds.junit_xml import read_streamed
from tonga.kinds.reporting import Report, ReportingKind
from tonga.model import ERROR, FAILED, Program, Step, Verdict

_MAIN = os.path.join(os.path.dirname(os.path.abspath(__file__)), "pytest_main.py")
_USAGE_ERROR, _NOTHING_COLLECTED = 4, 5


class PytestKind(ReportingKind):
    extension = ".py"
    needs_file = False
    private_folders = ()
    stack_signal = signal.SIGABRT
    no_cases = "pytest ran no test in it: it found none, or its options deselected them all"

    @property
    def needs_shell(self) -> bool:
        return False

    def is_bound_to_locale(self, environment: Mapping[str, str]) -> bool:
        return python.lacks_utf8_mode(environment)

    def prepare(self, test: Test, tools: Tools) -> Step:
        root = test.entry.root
        target = test.path or os.path.normpath(f"{root}/{test.entry.source}")
        if not os.path.exists(target):
            raise missing(test, self.extension)
        start = python.launcher(test)
        script = [_MAIN, _project_folder(root), root, target, *test.words("TEST_ARGS")]
        host = python.host(test, start, script, "pytest")
        return Program(start + script, host=host if tools.same_vm else None)

    def judge(self, test: Test, ending: Exit) -> Verdict:
        if ending.status in (0, _NOTHING_COLLECTED):
            return PASS
        said = os.fsdecode(ending.stderr)
        if said.rstrip().endswith("No module named 'pytest'"):
            advice = f"{python.launcher(test)[0]} has no pytest: install it there, or set PYTHON"
            return Verdict(ERROR, "missing", advice)
        causes = re.findall(r"(?m)^(?:E +|ERROR: (?!usage)|\S+: error: )(\S.*)", said)
        if ending.status == _USAGE_ERROR and causes:
            return Verdict(ERROR, "start", f"pytest didn't start: {causes[-1]}")
        return Verdict(FAILED, "exit", f"exit status {ending.status}")

    def report(self, test: Test, stdout: bytes | None, stderr: bytes) -> Report:
        return read_streamed(test.subtests_path, "pytest")


def _project_folder(root: str) -> str:
    """The suite root, or the highest folder above it with a conftest.py of the same owner."""
    top, folder, owner = root, root, os.stat(root).st_uid
    while folder != (folder := os.path.dirname(folder)):
        conftest = f"{folder}/conftest.py"
        if os.path.isfile(conftest) and os.stat(conftest).st_uid == owner:
            top = folder
    return top


KINDS = {"pytest": PytestKind()}
