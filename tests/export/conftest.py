"""Runs an export as someone else would: under dash, with the suite gone and no tonga."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import require


class Export:
    def __init__(self, suite):
        self.suite = suite
        self.folder = suite.root.parent / "a bug's $report"
        (temporary := suite.root.parent / "temporary files").mkdir()
        jdk = Path(os.path.realpath(shutil.which("java") or "/usr/bin/java")).parent
        self.env = {"PATH": f"{jdk}:/usr/bin:/bin", "TMPDIR": str(temporary)}
        self.env["SUITE_MARK"] = suite.env["SUITE_MARK"]

    def make(self, *args, **options):
        made = self.suite.tonga("export", "-o", self.folder, *args, **options)
        assert made.status == 0, made
        return made

    def start(self, *args, env=None, shell="dash", before=()):
        return subprocess.Popen(
            [*before, require(shell), self.folder / "run.sh", *args],
            cwd="/",
            env=self.env | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *args, **options):
        """Its status. `verdicts` and `out` tell more."""
        process = self.start(*args, **options)
        self.out = process.communicate(timeout=240)[0]
        lines = re.findall(r"(?m)^(passed|failed|error|skipped|known-failure) ([^\s:]+)", self.out)
        self.verdicts = {name: verdict for verdict, name in lines}
        return process.returncode

    def agrees(self, expected, *args, env=None):
        """tonga and the export must both give each test its expected verdict."""
        run = self.suite.run(*args, env=env)
        assert run.statuses == expected, run
        made = self.make(*args, env=env)
        assert not made.err
        assert os.fsencode(self.suite.root) not in self.content()
        shutil.rmtree(self.suite.root)
        status = self.run(env=env)
        assert (self.verdicts, status) == (expected, run.status), self.out

    def names(self):
        suite = self.folder / "suite"
        return {str(path.relative_to(suite)) for path in suite.rglob("*") if not path.is_dir()}

    def content(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())


@pytest.fixture
def export(suite):
    return Export(suite)
