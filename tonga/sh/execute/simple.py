"""Compiling simple commands, with shorter paths for the shapes that fill loops."""

from tonga.sh.execute import dispatch
from tonga.sh.execute.analysis import substitutes
from tonga.sh.execute.redirects import compile_redirects
from tonga.sh.expand.fields import Expander, constant_field
from tonga.sh.state import Run
from tonga.sh.syntax.nodes import Joined, Literal, Simple, Word
from tonga.sh.syntax.tildes import split_assignment

_DECLARATIONS = ("export", "local", "readonly")
_NEVER_BLOCKING = frozenset(
    {":", "[", "break", "continue", "false", "local", "return", "shift", "test", "true"}
)


def _declared(words: list[Word]) -> list[Word]:
    """For `export` and its like, `words` with each `NAME=value` expanding as an assignment."""
    names = (constant_field(word) for word in words)
    if next((name for name in names if name != "command"), None) not in _DECLARATIONS:
        return words
    return [
        (Joined((Literal(found[0] + "=", True), *found[1])),)
        if (found := split_assignment(word))
        else word
        for word in words
    ]


class SimpleCommand:
    """A command's expansions, apart, so that a pipeline can look before it starts a process."""

    def __init__(self, expander: Expander, node: Simple) -> None:
        self.sh = expander.sh
        self.node = node
        self.words = expander.fields(_declared(node.words))
        self.redirections = compile_redirects(expander, node.redirects)
        self.assignments = [(name, expander.string(value)) for name, value in node.assignments]

    def compile(self) -> Run:
        node = self.node
        if node.redirects:
            return self.run
        if not node.words:
            return self._assignment() if len(node.assignments) == 1 else self.run
        name = constant_field(node.words[0])
        if name is None or node.assignments or node.place.library:
            return self.run
        return self._builtin(name) if name in self.sh.builtins else self._call(name)

    def run(self) -> int:
        sh = self.sh
        sh.arrive(self.node.place)
        sh.substitution_status = 0
        argv = self.words()
        return sh.settle(dispatch.run_command(sh, argv, self.redirections(), self.assignments))

    def _assignment(self) -> Run:
        sh, place, in_full = self.sh, self.node.place, self.run
        options, variables = sh.options, sh.variables
        values, plain = variables.values, variables.plain
        [(name, expand)] = self.assignments
        if substitutes(self.node.assignments[0][1]):
            return in_full

        def run() -> int:
            if options.xtrace:
                return in_full()
            sh.place = place
            if name in plain:
                values[name] = expand()
            else:
                variables.set(name, expand())
            sh.status = 0
            return 0

        return run

    def _builtin(self, name: str) -> Run:
        sh, place, words, in_full = self.sh, self.node.place, self.words, self.run
        options, functions, builtins = sh.options, sh.functions, sh.builtins
        call_builtin, pending = dispatch.call_builtin, sh.traps.pending
        # A watcher needs the line only where the shell can stay for long.
        is_brief = name in _NEVER_BLOCKING

        def run() -> int:
            if options.xtrace or name in functions:
                return in_full()
            if is_brief:
                sh.place = place
            else:
                sh.arrive(place)
            status = sh.status = call_builtin(sh, builtins[name], words())
            return sh.settle(status) if status or pending else 0

        return run

    def _call(self, name: str) -> Run:
        sh, place, words, in_full = self.sh, self.node.place, self.words, self.run
        options, functions = sh.options, sh.functions
        call_function = dispatch.call_function

        def run() -> int:
            if options.xtrace or name not in functions:
                return in_full()
            sh.arrive(place)
            return sh.settle(call_function(sh, functions[name], words()))

        return run
