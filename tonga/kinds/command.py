"""The type `command`: $COMMAND as shell text, else the executable that the name gives."""

import os

from tonga.kinds.base import Kind, Test, Tools
from tonga.model import ERROR, Call, Decided, ShellText, Step


class CommandKind(Kind):
    needs_file = False
    private_folders = ("TMPDIR", "HOME")

    def prepare(self, test: Test, tools: Tools) -> Step:
        text = test.variables.get("COMMAND")
        if text is not None:
            if not text.strip():
                raise Decided(ERROR, "config", "COMMAND is empty")
            return ShellText(text, test.words("TEST_ARGS"))
        if not test.path:
            source = test.entry.source
            raise Decided(ERROR, "missing", f"no COMMAND is set, and there is no file {source}")
        if not os.access(test.path, os.X_OK):
            raise Decided(ERROR, "start", f"{test.path} is not executable: run chmod +x on it")
        return Call([test.path, *test.words("TEST_ARGS")])


KINDS = {"command": CommandKind()}
