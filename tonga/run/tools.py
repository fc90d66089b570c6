"""Runs the steps that come before a test's last, in the test's own process."""

import os
import shlex
import time

from tonga.model import CACHE_FOLDER, Compile, Compiled
from tonga.run import notes


class StepTools:
    def __init__(self, folder: str, compile_server: str, notebook: notes.Notebook) -> None:
        self._cache = f"{folder}/{CACHE_FOLDER}"
        self._compile_server = compile_server
        self._notebook = notebook
        self.private = ""

    def compile(self, step: Compile) -> Compiled:
        from tonga.jvm.compiler import compile_java

        self._notebook.write(notes.STEP, time.time(), shlex.join(_as_javac(step)))
        return compile_java(
            step, server=self._compile_server, cache=self._cache, private=self.private
        )


def _as_javac(step: Compile) -> list[str]:
    """The command that does the same."""
    paths = (("-cp", step.classpath), ("-sourcepath", step.sourcepath))
    path_options = [word for flag, path in paths if path for word in (flag, os.pathsep.join(path))]
    return [step.javac, *path_options, *step.options, *step.sources]
