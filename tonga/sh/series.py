"""Runs one script after another in the same process, each in a shell as good as new."""

import mmap
import os
import stat
from collections.abc import Callable

from tonga.sh.shell import Shell
from tonga.sh.state import Builtin, Function, State
from tonga.sh.syntax import bashisms
from tonga.sh.syntax.nodes import FunctionDefinition
from tonga.sh.variables import Variables

_ADVICE = bashisms.advice("")
_CHANGE_THE_PROCESS = ("exec", "times", "ulimit", "umask")
"""Builtins whose effect, or whose answer, belongs to the process rather than to the shell."""


class SeriesShell(Shell):
    """A copy of a model shell, which knows whether its process could serve another script."""

    def __init__(self, model: Shell, marked: mmap.mmap) -> None:
        """`marked` is one shared byte, so that a subshell's use of `$$` counts too."""
        self._marked = marked
        self.on_bash_syntax: Callable[[str], None] = lambda message: None
        """Called in any subshell too, where the error would otherwise go unnoticed."""
        self._model = model
        super().__init__({})
        self.aliases.update(model.aliases)
        self.functions.update(self._copies(model.functions))
        self.library.update(self._copies(model.library))
        self.real_tools = model.real_tools
        self.requires_delimiters = True
        for name in _CHANGE_THE_PROCESS:
            self.builtins[name] = self._marking(self.builtins[name])

    def _set_first_variables(self) -> None:
        _copy_variables(self._model.variables, self.variables)

    @property
    def pid(self) -> int:
        # Scripts name their files after `$$`, so no two may see the same.
        self._marked[0] = 1
        return self._pid

    @pid.setter
    def pid(self, pid: int) -> None:
        self._pid = pid

    def note_change_to_process(self) -> None:
        self._marked[0] = 1

    def _marking(self, builtin: Builtin) -> Builtin:
        def run(sh: State, args: list[str]) -> int:
            self._marked[0] = 1
            return builtin(sh, args)

        return run

    def _copies(self, functions: dict[str, Function]) -> dict[str, Function]:
        return {
            name: self._when_called(function.definition) for name, function in functions.items()
        }

    def _when_called(self, definition: FunctionDefinition) -> Function:
        """Compiled code belongs to one shell, and most scripts call few of their functions."""

        def compile_and_run() -> int:
            copy.run = self.runner.compiler.function(definition).run
            return copy.run()

        copy: Function = Function(definition, compile_and_run)
        return copy

    def write_error(self, text: str, fd: int = 2) -> None:
        # A script that hides the message is asking whether this is bash, as portable ones do.
        if _ADVICE in text and not stat.S_ISCHR(os.fstat(fd).st_mode):
            self.on_bash_syntax(text.partition("\n")[0])
        super().write_error(text, fd)

    def drop_traps(self) -> None:
        """Once the script has ended: give every signal its default effect again."""
        self.traps.drop(self.place)

    def is_spotless(self) -> bool:
        """Whether the script has left nothing in the process: no change, trap or child."""
        if self._marked[0] or self.traps.actions or self.jobs.last_pid is not None:
            return False
        if self.traps.stop_request and self.traps.stop_request.is_made:
            return False
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return True
        return False


def _copy_variables(model: Variables, copy: Variables) -> None:
    copy.values.clear()
    copy.plain.clear()
    copy.values.update(model.values)
    copy.environment.update(model.environment)
    copy.exported.update(model.exported)
    copy.readonly.update(model.readonly)
    copy.field_breakers, copy.splits_digits = model.field_breakers, model.splits_digits
