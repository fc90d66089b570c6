"""A type that a suite defines as the function type_NAME."""

import os

from tonga.kinds.base import Kind, Test, Tools, missing
from tonga.model import Call, Step


class CustomKind(Kind):
    needs_file = False
    private_folders = ("TMPDIR", "HOME")

    def __init__(self, function: str, extension: str) -> None:
        self.function = function
        self.extension = extension

    def prepare(self, test: Test, tools: Tools) -> Step:
        path = test.path or os.path.join(test.entry.root, test.entry.source)
        if not os.path.exists(path):
            raise missing(test, self.extension)
        return Call([self.function, path, *test.words("TEST_ARGS")])
