"""The type `shell`: a script, run as its #! line asks."""

import codecs
import os
import re

from tonga.kinds.base import Kind, Test, Tools
from tonga.model import ERROR, Decided, Program, Script, Step

_PLAIN_SH = re.compile(r"(?:(?:/usr)?/bin/|(?:/usr)?/bin/env\s+)sh(?:\s+-([aCefuvx]*))?")


class ShellKind(Kind):
    extension = ".sh"
    private_folders = ("TMPDIR", "HOME")

    def prepare(self, test: Test, tools: Tools) -> Step:
        args = test.words("TEST_ARGS")
        first = first_line(test.path)
        line = os.fsdecode(first.removeprefix(codecs.BOM_UTF8)).partition("\r")[0]
        if not line.startswith("#!"):
            return Script(test.path, args, "e")
        interpreter = line[2:].strip()
        if match := _PLAIN_SH.fullmatch(interpreter):
            return Script(test.path, args, match[1] or "")
        if not interpreter:
            raise Decided(ERROR, "start", f"{test.entry.source}:1: #! names no program")
        if re.search(r"sh\b", interpreter) and (b"\r" in first or first[0] != ord("#")):
            cause = "has CRLF line ends or a byte-order mark, which that shell would misread"
            raise Decided(ERROR, "start", f"{test.entry.source}:1: {line.strip()} {cause}")
        # As the kernel does: the program, and the rest of the line as one argument.
        return Program([*interpreter.split(None, 1), test.path, *args])


def first_line(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(512).partition(b"\n")[0]
    except OSError as problem:
        raise Decided(ERROR, "start", f"can't read {path}: {problem.strerror}") from None


KINDS = {"shell": ShellKind()}
