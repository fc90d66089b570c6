"""The shell as other programs embed it."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Container, Mapping

from tonga.sh import builtins
from tonga.sh.blame import Blame, explanation, outside_library
from tonga.sh.environment import write_all
from tonga.sh.errors import ParseError, Return, ShellExit
from tonga.sh.execute import analysis, dispatch, programs, subshells
from tonga.sh.execute.scripts import ScriptRunner, checked_source, read_source, report
from tonga.sh.options import LETTERS
from tonga.sh.position import Position
from tonga.sh.state import Run, State
from tonga.sh.syntax.nodes import FunctionDefinition, Place
from tonga.sh.syntax.parser import Parser
from tonga.sh.syntax.scanner import clean_source
from tonga.sh.variables import DEFAULT_IFS

TYPE_CHECKING = False  # Importing `typing`, as `failure` does, takes a tenth of a start.
if TYPE_CHECKING:
    from tonga.sh.failure import Failure

_PYTHON_FRAMES = 60_000
"""Enough for the deepest calls that the shell allows, which takes many frames a call."""

_DEFAULTS = {"PATH": programs.DEFAULT_PATH, "PS1": "$ ", "PS2": "> ", "PS4": "+ "}


def warm_up() -> None:
    """Import and prime what typical scripts need, so that no later fork has to."""
    from tonga.sh import rehearsal

    shell = Shell({"PATH": "/usr/bin:/bin"})
    shell.track(Position())
    script = rehearsal.prepare(shell)
    for _ in range(rehearsal.ROUNDS):
        shell.enter_process()
        shell.finish(shell.run_text(script, "warm-up"))
    shell.here()


class Shell(State):
    """A POSIX shell that runs in the calling process. Making one changes nothing there."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        super().__init__(environ, dict(builtins.BUILTINS))
        self.runner = ScriptRunner(self)
        self.requires_delimiters = False
        """Whether a here-document that runs to the end of a file is a syntax error."""
        self._set_first_variables()
        self.enter_process()

    def _set_first_variables(self) -> None:
        for name, value in _DEFAULTS.items():
            self.variables.values.setdefault(name, value)
        self.set("IFS", DEFAULT_IFS)
        self.set("OPTIND", "1")

    # Variables, functions and options

    def get(self, name: str) -> str | None:
        return self.variables.values.get(name)

    def set(self, name: str, value: str, export: bool = False) -> None:
        """Raises ShellExit if the variable is read-only."""
        self.variables.set(name, value)
        if export:
            self.variables.export(name)

    def unset(self, name: str) -> None:
        self.variables.unset(name)

    def exported(self) -> dict[str, str]:
        return dict(self.variables.environment)

    def has_function(self, name: str) -> bool:
        return name in self.functions

    def function_names(self) -> list[str]:
        return list(self.functions)

    def set_arguments(self, zero: str, args: list[str]) -> None:
        self.zero, self.args = zero, list(args)

    def set_options(self, letters: str, on: bool = True) -> None:
        for letter in letters:
            self.set_option(LETTERS[letter], on)

    def record_assignments(self) -> None:
        self.variables.record_assignments()

    def assigned(self) -> dict[str, str | None]:
        """Each variable assigned, exported or unset (None) since `record_assignments`."""
        return {name: self.get(name) for name in sorted(self.variables.assigned or ())}

    # Moving between processes

    def save(self) -> bytes:
        """Variables, functions and aliases, for `restore` in a process of the same tonga."""
        import pickle

        _allow_deep_recursion()
        definitions = [function.definition for function in self.functions.values()]
        return pickle.dumps((self.variables.snapshot(), definitions, self.aliases))

    def restore(self, data: bytes) -> None:
        """Replace the variables, functions and aliases with those saved. `data` must be trusted."""
        import pickle

        _allow_deep_recursion()
        variables, definitions, aliases = pickle.loads(data)
        self.variables.restore(variables)
        self.functions.clear()
        self.functions.update({d.name: self.runner.compiler.function(d) for d in definitions})
        self.aliases.clear()
        self.aliases.update(aliases)

    def enter_process(self) -> None:
        """Refresh `$$`, `$PPID` and `$PWD`, after a fork or a change of directory."""
        self.pid, self.mailbox = os.getpid(), None
        self.directory = _working_directory(self.get("PWD") or "")
        self.variables.put_back(
            {"PPID": (str(os.getppid()), False, False), "PWD": (self.directory, True, False)}
        )

    def track(self, position: Position) -> None:
        self.position = position

    # Running

    def run_file(self, path: str, *, cfg: bool = False, settings: bool = False) -> int:
        """Run a file in this shell. Raises ShellExit if the shell must end.

        In a file of `settings`, as a `cfg` is, what an editor adds must not get into values.
        """
        parser = Parser(self._read(path, settings or cfg), Place(path, 1), self.aliases)
        parser.joins_assignments, parser.requires_delimiters = cfg, self.requires_delimiters
        return self.run_top_level(lambda: self.runner.run_parsed(parser))

    def run_text(self, text: str, path: str, line: int = 1) -> int:
        """As `run_file`, for text that stands at `line` of `path`."""
        parser = Parser(clean_source(text), Place(path, line), self.aliases)
        return self.run_top_level(lambda: self.runner.run_parsed(parser))

    def call(self, argv: list[str]) -> int:
        """Run one command, whose words are not expanded."""
        return self.run_top_level(lambda: self.settle(dispatch.run_command(self, argv, [], [])))

    def subshell(
        self, argv: list[str], *, errexit: bool, tame: Container[str] = ()
    ) -> tuple[int, Failure | None]:
        """Run one command as a subshell, with `set -e` on or off whatever the caller's state.

        `tame` names the library's functions that need no process of their own for that.
        """

        def run() -> int:
            _, self.place, self.calls = outside_library(self.place, [], self.calls)
            self.tested, self.loops, self.options.errexit = False, 0, errexit
            return self.call(argv)

        outer = self.blamed, self.calls, self.tested, self.loops, self.options.errexit
        is_inline = analysis.can_be_undone(self, argv, tame)
        status = subshells.run_inline(self, run) if is_inline else subshells.run_forked(self, run)
        failure = self.explain() if status else None
        self.blamed, self.calls, self.tested, self.loops, self.options.errexit = outer
        return status, failure

    def finish(self, status: int) -> int:
        """Run the EXIT trap, and return the status to end with."""
        return subshells.run_exit_trap(self, status & 0xFF)

    def run_to_the_end(self, run: Run) -> int:
        """Run a whole script, and `finish`. A StopRequest cuts the script short, not its trap."""

        def status() -> int:
            try:
                return run() & 0xFF
            except ShellExit as stop:
                return stop.status & 0xFF

        return subshells.run_to_the_end(self, status)

    def run_top_level(self, run: Run) -> int:
        """Run a whole file or its like, which `return` leaves."""
        _allow_deep_recursion()
        place = self.place
        try:
            self.status = subshells.within_limits(self, run)
        except Return as end:
            (self.status,) = end.args
        self.place = place
        return self.status

    # Extending

    def add_builtin(self, name: str, fn: Callable[[Shell, list[str]], int]) -> None:
        def builtin(sh: State, args: list[str]) -> int:
            earlier = self.blamed
            try:
                return fn(self, args)
            except ShellExit as end:
                if end.status and self.blamed is earlier:
                    self.blame(end.status, [name, *args])
                raise

        self.builtins[name] = builtin
        self.added_builtins.add(name)

    def add_library(self, path: str) -> None:
        """Take a file's functions as fallbacks, found after the script's own and after PATH."""
        for node in Parser(read_source(path), Place(path, 1, library=True), {}).all_commands():
            if not isinstance(node, FunctionDefinition):
                raise ValueError(f"{path}: a library holds only functions, each on its own lines")
            self.library[node.name] = self.runner.compiler.function(node)

    def write(self, fd: int, text: str) -> None:
        write_all(fd, os.fsencode(text))

    # Explaining

    def explain(self) -> Failure | None:
        """After a non-zero status, the command responsible."""
        return None if self.blamed is None else _failure(self.blamed)

    def here(self) -> Failure:
        """The script's current command, outside the library."""
        return _failure((self.place, [], self.status, self.calls, ""))

    # What the lower layers ask for

    def evaluate(self, text: str) -> int:
        place = self.place
        self.descend()
        try:
            status = self.runner.evaluate(text)
        finally:
            self.depth -= 1
        self.place = place
        return status

    def expand_prompt(self, text: str) -> str:
        word = Parser(text, self.place, self.aliases).read_here_document()
        return self.runner.compiler.expander.string(word)()

    def run_file_here(self, path: str) -> int:
        self.descend()
        tested, self.tested = self.tested, False
        try:
            return self.run_file(path)
        finally:
            self.depth -= 1
            self.tested = tested

    def run_as_new_shell(self, path: str, args: list[str]) -> int:
        shell = Shell(self.variables.environment)
        shell.set_arguments(path, args)
        shell.real_tools, shell.depth = self.real_tools, self.depth + 1
        shell.traps.actions.update(self.traps.actions)
        shell.traps.stop_request = self.traps.stop_request
        return shell.run_to_the_end(
            lambda: subshells.status_of(shell, lambda: shell.run_file_here(path))
        )

    def _read(self, path: str, settings: bool) -> str:
        try:
            return checked_source(path, settings)
        except ParseError as error:
            raise report(self, error) from None
        except OSError as error:
            raise self.error(f"cannot open {path}: {error.strerror}") from None


def _failure(blame: Blame) -> Failure:
    from tonga.sh.failure import Failure

    return Failure(*explanation(blame))


def _allow_deep_recursion() -> None:
    if sys.getrecursionlimit() < _PYTHON_FRAMES:
        sys.setrecursionlimit(_PYTHON_FRAMES)


def _working_directory(inherited: str) -> str:
    """The inherited name if it is still true, since it may go through symbolic links."""
    try:
        physical = os.getcwd()
    except OSError:
        return ""
    if inherited == physical or not inherited.startswith("/"):
        return physical
    return inherited if os.path.isdir(inherited) and os.path.samefile(inherited, ".") else physical
