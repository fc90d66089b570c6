"""Compiling simple commands, with shorter paths for the shapes that fill loops."""

from tonga.sh.errors import LoopJump, Return
from tonga.sh.execute import dispatch
from tonga.sh.execute.comparisons import compile_comparison
from tonga.sh.execute.redirects import compile_redirects
from tonga.sh.expand.fields import Expander
from tonga.sh.expand.shapes import constant_field, substitutes
from tonga.sh.state import Run, State
from tonga.sh.syntax.nodes import Joined, Literal, Simple, Word
from tonga.sh.syntax.tildes import split_assignment

_DECLARATIONS = ("export", "local", "readonly")
_NEVER_BLOCKING = frozenset({":", "[", "false", "local", "return", "set", "shift", "test", "true"})


def as_condition(sh: State, run: Run) -> Run:
    """A command whose failure is an answer, so that `set -e` does not apply inside it."""

    def tested() -> int:
        if sh.tested:
            return run()
        sh.tested = True
        try:
            return run()
        finally:
            sh.tested = False

    return tested


def compile_simple(expander: Expander, node: Simple, tested: bool = False) -> Run:
    name = constant_field(node.words[0]) if node.words else None
    if node.redirects or node.assignments or node.place.library:
        name = None
    if name in ("[", "test"):

        def in_full() -> int:
            run = SimpleCommand(expander, node).run
            return as_condition(expander.sh, run)() if tested else run()

        if comparison := compile_comparison(expander, node, name, tested, in_full):
            return comparison
    run = SimpleCommand(expander, node).specialised(name)
    return as_condition(expander.sh, run) if tested else run


def _declared(words: list[Word]) -> list[Word]:
    """For `export` and its like, `words` with each `NAME=value` expanding as an assignment."""
    for word in words:
        name = constant_field(word)
        if name in _DECLARATIONS:
            return [_as_declaration(word) for word in words]
        if name != "command":
            break
    return words


def _as_declaration(word: Word) -> Word:
    found = split_assignment(word)
    return (Joined([(Literal(found[0] + "=", True), *found[1])]),) if found else word


class SimpleCommand:
    """A command's expansions, apart, so that a pipeline can look before it starts a process."""

    __slots__ = ("assignments", "node", "redirections", "sh", "words")

    def __init__(self, expander: Expander, node: Simple) -> None:
        self.sh = expander.sh
        self.node = node
        self.words = expander.fields(_declared(node.words))
        self.redirections = compile_redirects(expander, node.redirects)
        self.assignments = [(name, expander.string(value)) for name, value in node.assignments]

    def run(self) -> int:
        sh = self.sh
        sh.arrive(self.node.place)
        sh.substitution_status = 0
        argv = self.words()
        return sh.settle(dispatch.run_command(sh, argv, self.redirections(), self.assignments))

    def specialised(self, name: str | None) -> Run:
        """`name` is the command's, if it is constant and only arguments go with it."""
        node = self.node
        if name is None:
            if node.words or node.redirects or any(substitutes(v) for _, v in node.assignments):
                return self.run
            return self._assignments()
        if name in ("break", "continue", "return") and len(node.words) == 1:
            return self._jump(name)
        return self._builtin(name) if name in self.sh.builtins else self._call(name)

    def _assignments(self) -> Run:
        sh, place, in_full = self.sh, self.node.place, self.run
        options, variables = sh.options, sh.variables
        values, plain = variables.values, variables.plain
        assignments = self.assignments

        def run() -> int:
            if options.xtrace:
                return in_full()
            sh.place = place
            for name, expand in assignments:
                if name in plain:
                    values[name] = expand()
                else:
                    variables.set(name, expand())
            sh.status = 0
            return 0

        return run

    def _jump(self, name: str) -> Run:
        sh, resumes = self.sh, name == "continue"

        def leave_function() -> int:
            if sh.options.xtrace:
                return self.run()
            raise Return(sh.status)

        def leave_loop() -> int:
            if sh.options.xtrace or not sh.loops:
                return self.run()
            raise LoopJump(1, resumes)

        return leave_function if name == "return" else leave_loop

    def _builtin(self, name: str) -> Run:
        sh, place, words, in_full = self.sh, self.node.place, self.words, self.run
        options, functions, builtins = sh.options, sh.functions, sh.builtins
        call_builtin, pending = dispatch.call_builtin, sh.traps.pending
        # A watcher needs the line only where the shell can stay for long.
        may_block = name not in _NEVER_BLOCKING

        def run() -> int:
            if options.xtrace or name in functions:
                return in_full()
            sh.place = place
            if may_block and sh.position is not None:
                sh.position.mark(place)
            status = sh.status = call_builtin(sh, builtins[name], words())
            return sh.settle(status) if status or pending else 0

        return run

    def _call(self, name: str) -> Run:
        sh, place, words, in_full = self.sh, self.node.place, self.words, self.run
        options, functions = sh.options, sh.functions
        call_function, pending = dispatch.call_function, sh.traps.pending

        def run() -> int:
            if options.xtrace or name not in functions:
                return in_full()
            sh.place = place
            status = sh.status = call_function(sh, functions[name], words())
            return sh.settle(status) if status or pending else 0

        return run
