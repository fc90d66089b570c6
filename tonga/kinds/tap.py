"""The type `tap`: any program that prints the Test Anything Protocol."""

import os
import re

from tonga.kinds.base import Test, Tools, missing
from tonga.kinds.command import CommandKind
from tonga.kinds.reporting import Report, ReportingKind
from tonga.kinds.shell import ShellKind, first_line
from tonga.kinds.tap_stream import read_tap
from tonga.model import Program, Step

_EXTENSIONS = (".t", ".bats", ".sh", ".py", ".pl", ".tap")


class TapKind(ReportingKind):
    needs_file = False
    private_folders = ()
    reads_output = True
    no_cases = "its plan is 1..0: to skip it on purpose, print 1..0 # SKIP and the reason"

    def prepare(self, test: Test, tools: Tools) -> Step:
        if "COMMAND" in test.variables:
            return CommandKind().prepare(test, tools)
        test = test._replace(path=test.path or _file_with_extension(test))
        line, args = os.fsdecode(first_line(test.path)), test.words("TEST_ARGS")
        marked = line.removeprefix("\ufeff").startswith("#!")
        extension = os.path.splitext(test.path)[1]
        if extension == ".bats" or (marked and re.search(r"\bbats\s*$", line)):
            return Program(["bats", "--tap", "--timing", *args, test.path])
        if re.search(r"\bperl\b", line) if marked else _is_perl(extension, line):
            # As under prove, the perl on PATH runs it. Taint mode must be asked for at the start.
            taint = re.findall(r"\s-\w*?([Tt])", line)[:1] if marked else []
            return Program(["perl", *(f"-{flag}" for flag in taint), test.path, *args])
        if marked or extension == ".sh":
            return ShellKind().prepare(test, tools)
        if extension == ".py":
            from tonga.kinds.python import launcher

            return Program([*launcher(test), test.path, *args])
        if extension == ".tap":
            return Program(["cat", test.path])
        return CommandKind().prepare(test, tools)

    def report(self, test: Test, stdout: bytes | None, stderr: bytes) -> Report:
        if stdout is not None:
            return read_tap(stdout, stderr, test.entry.root)
        report = Report()
        report.spoil("its output is over the limit for reading TAP: split the test")
        return report


def _is_perl(extension: str, line: str) -> bool:
    return extension in (".t", ".pl") and not line.startswith("\x7fELF")


def _file_with_extension(test: Test) -> str:
    stem = f"{test.entry.root}/{test.entry.source}"
    stem = f"{stem}/{os.path.basename(stem)}" if test.is_folder else stem
    for path in (stem + extension for extension in _EXTENSIONS):
        if os.path.isfile(path):
            return path
    raise missing(test, "")


KINDS = {"tap": TapKind()}
