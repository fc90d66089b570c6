"""A script for the Python under test: runs pytest, and writes JUnit XML to $SUBTESTS.

Unlike --junitxml it writes each case as it starts and ends, so that a hang or crash leaves what
was done. Only a whole run closes the root element. Arguments: the folder to call pytest from, the
suite root, then pytest's.
"""

from __future__ import annotations

import os
import re
import sys
from html import escape

if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    del sys.path[0]  # This folder's modules are not the test's.

import pytest

_NOT_XML = re.compile("[^\t\n -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_PLACE = r"(?m)^(\S.*?\.py)(:\d+):(?= |$)"
_LONGEST = 2**20


class Reporter:
    def __init__(self, root: str, one_file: bool) -> None:
        self._root, self._one_file, self._start = root + os.sep, one_file, os.getcwd()
        self.file = open(os.environ["SUBTESTS"], "wb")  # noqa: SIM115 - main closes it
        self._phases: dict[str, list[pytest.TestReport]] = {}
        self._finished = 0
        self._write("<testsuite>")

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> None:
        os.chdir(self._start)
        # Last, so that an installed package is the one that is tested.
        sys.path.append(str(early_config.rootpath))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._case(report.nodeid or "collection", 0.0, self._outcome(report))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._phases[nodeid] = []
        self._write(f'<started name="{self._name(nodeid)}"/>')

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._phases.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        phases = self._phases.pop(nodeid, [])
        inside = "".join(map(self._outcome, phases))
        if any(phase.failed for phase in phases):
            output = "".join(f"{title}:\n{text}\n" for title, text in phases[-1].sections)
            inside += f"<system-out>{_text(output)}</system-out>"
        elif not inside and not any(phase.when == "call" for phase in phases):
            inside = '<error message="it was set up, but never called"/>'
        self._case(nodeid, sum(phase.duration for phase in phases), inside)
        self._finished += 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if os.path.isdir(self._start):
            os.chdir(self._start)  # Plugins write their files now.
        # pytest.exit() can stop a run with status 0.
        if session.testsfailed or self._finished >= session.testscollected:
            self._write("</testsuite>")

    def _outcome(self, report: pytest.TestReport | pytest.CollectReport) -> str:
        if report.skipped:
            if hasattr(report, "wasxfail"):
                return f'<skipped type="pytest.xfail" message="{_text(report.wasxfail)}"/>'
            reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
            return f'<skipped message="{_text(re.sub("^Skipped(: |$)", "", reason))}"/>'
        if not report.failed:
            return ""
        tag = "failure" if report.when == "call" else "error"
        trace = re.sub(_PLACE, self._from_root, report.longreprtext)
        return f'<{tag} message="{_text(self._message(report, trace))}">{_text(trace)}\n</{tag}>'

    def _from_root(self, place: re.Match[str]) -> str:
        """pytest gives a path from the scratch folder, which means nothing to a reader."""
        path = os.path.normpath(os.path.join(self._start, place[1]))
        if not os.path.isfile(path):
            return place[0]
        return f"{path[len(self._root) :] if path.startswith(self._root) else path}{place[2]}:"

    def _message(self, report: pytest.TestReport | pytest.CollectReport, trace: str) -> str:
        """The cause, after the innermost place that is in the suite."""
        crash = getattr(report.longrepr, "reprcrash", None)
        causes = re.findall(r"(?m)^E +(\S.*)", trace)[-1:] or trace.splitlines()[:1] or [""]
        cause = crash.message.partition("\n")[0] if crash else causes[0]
        places = map("".join, re.findall(_PLACE, trace))
        own = [place for place in places if place[0] != "/" and "site-packages" not in place]
        stage = f"in {report.when}" if report.when in ("setup", "teardown") else ""
        return ": ".join(filter(None, [*own[-1:], stage, cause]))

    def _case(self, nodeid: str, seconds: float, inside: str) -> None:
        self._write(f'<testcase name="{self._name(nodeid)}" time="{seconds}">{inside}</testcase>')

    def _name(self, nodeid: str) -> str:
        return _text(nodeid.split("::", 1)[-1] if self._one_file else nodeid)

    def _write(self, xml: str) -> None:
        self.file.write(f"{xml}\n".encode())
        self.file.flush()


def _text(text: str) -> str:
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], escape(text[:_LONGEST]))


def main(top: str, root: str, target: str, *args: str) -> int:
    reporter = Reporter(root, os.path.isfile(target))
    cache = f"cache_dir={os.environ['WORKDIR']}/.pytest_cache"
    options = ["-q", "--tb=short", "--no-summary", "--color=no", "-o", cache]
    # Where it is called from decides which conftest.py files count.
    os.chdir(top)
    sys.argv[1:] = [*options, target, *args]
    with reporter.file:
        return pytest.main(sys.argv[1:], [reporter])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
