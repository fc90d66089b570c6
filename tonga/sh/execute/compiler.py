"""Compiling a syntax tree to closures, each bound to one shell."""

from collections.abc import Callable

from tonga.sh.errors import LoopJump
from tonga.sh.execute import analysis, dispatch, pipelines, programs, redirects, subshells
from tonga.sh.execute.pipelines import Stage
from tonga.sh.execute.simple import SimpleCommand, as_condition, compile_simple
from tonga.sh.expand.fields import Expander
from tonga.sh.expand.parameters import Text
from tonga.sh.expand.shapes import constant_field
from tonga.sh.state import Function, Run, State
from tonga.sh.syntax import bashisms, nodes
from tonga.sh.syntax.nodes import Node


class Compiler:
    def __init__(self, sh: State) -> None:
        self.sh = sh
        self.expander = Expander(sh, self._substitution)

    def compile(self, node: Node) -> Run:
        return _COMPILERS[type(node)](self, node)

    def function(self, definition: nodes.FunctionDefinition) -> Function:
        return Function(definition, self.compile(definition.body))

    def _condition(self, node: Node) -> Run:
        if isinstance(node, nodes.Simple):
            return compile_simple(self.expander, node, tested=True)
        return as_condition(self.sh, self.compile(node))

    def _stages(self, node: Node) -> list[Stage]:
        parts = node.stages if isinstance(node, nodes.Pipeline) else [node]
        return [self._stage(part) for part in parts]

    def _stage(self, node: Node) -> Stage:
        while type(node) is nodes.Subshell:  # A stage is a subshell already.
            node = node.body
        if isinstance(node, nodes.Simple):
            simple = SimpleCommand(self.expander, node)
            return Stage(node, simple.run, simple)
        return Stage(node, self.compile(node), None)

    def _substitution(self, body: Node) -> Text:
        sh, stages = self.sh, self._stages(body)
        if isinstance(body, nodes.Sequence) and not body.commands:
            return str
        return lambda: pipelines.substitute(sh, stages)

    def _simple(self, node: nodes.Simple) -> Run:
        return compile_simple(self.expander, node)

    def _sequence(self, node: nodes.Sequence) -> Run:
        runs = [self.compile(command) for command in node.commands]
        if not runs:
            return self.sh.succeed

        def run() -> int:
            for command in runs:
                status = command()
            return status

        return run

    def _and_or(self, node: nodes.AndOr) -> Run:
        first, *rest = (*map(self._condition, node.commands[:-1]), self.compile(node.commands[-1]))
        if len(rest) == 1:
            second = rest[0]
            if node.operators == ["&&"]:
                return lambda: first() or second()
            return lambda: first() and second()
        steps = [(op == "||", step) for op, step in zip(node.operators, rest, strict=True)]

        def run() -> int:
            status = first()
            for on_failure, step in steps:
                if (status != 0) is on_failure:
                    status = step()
            return status

        return run

    def _not(self, node: nodes.Not) -> Run:
        sh, body = self.sh, self._condition(node.body)

        def run() -> int:
            if body():
                return sh.succeed()
            sh.place, sh.status = node.place, 1
            sh.blame(1, [])
            return 1

        return run

    def _if(self, node: nodes.If) -> Run:
        branches = [(self._condition(test), self.compile(body)) for test, body in node.branches]
        otherwise = self.compile(node.otherwise) if node.otherwise else self.sh.succeed

        def run() -> int:
            for condition, body in branches:
                if not condition():
                    return body()
            return otherwise()

        return run

    def _while(self, node: nodes.While) -> Run:
        sh, condition, body = self.sh, self._condition(node.condition), self.compile(node.body)

        def run() -> int:
            sh.arrive(node.place)
            return _loop(sh, condition, node.until, body)

        return run

    def _for(self, node: nodes.For) -> Run:
        sh, name, assign = self.sh, node.name, self.sh.variables.set
        words, body = self.expander.fields(node.words), self.compile(node.body)

        def run() -> int:
            sh.arrive(node.place)
            values = iter(words())

            def advance() -> int:
                for value in values:
                    assign(name, value)
                    return 0
                return 1

            return _loop(sh, advance, False, body)

        return run

    def _case(self, node: nodes.Case) -> Run:
        sh, place, subject = self.sh, node.place, self.expander.string(node.subject)
        bodies = [self.compile(item.body) for item in node.items]
        choices = [
            (self.expander.matcher(word), _from_item(node.items, bodies, index))
            for index, item in enumerate(node.items)
            for word in item.patterns
        ]

        def run() -> int:
            sh.place = place
            text = subject()
            for matches, body in choices:
                if matches(text):
                    return body()
            return sh.succeed()

        return run

    def _pipeline(self, node: nodes.Pipeline) -> Run:
        sh, stages = self.sh, self._stages(node)

        def run() -> int:
            sh.arrive(node.place)
            return sh.settle(pipelines.run_pipeline(sh, stages))

        return run

    def _background(self, node: nodes.Background) -> Run:
        sh, stages = self.sh, self._stages(node.body)

        def run() -> int:
            sh.arrive(node.place)
            tested, sh.tested = sh.tested, False
            try:
                pipelines.start_job(sh, stages)
            finally:
                sh.tested = tested
            return sh.settle(0)

        return run

    def _subshell(self, node: nodes.Subshell) -> Run:
        sh, stage = self.sh, Stage(node.body, self.compile(node.body), None)

        def run() -> int:
            sh.arrive(node.place)
            if sh.inline or analysis.can_run_inline(sh, stage.profile(), must_end=False):
                return sh.settle(subshells.run_inline(sh, stage.run))
            last_places = analysis.last_places(node.body)
            if sh.forked and node.place in sh.last_places and not any(sh.traps.actions.values()):
                sh.last_places = last_places
                sh.jobs.enter_subshell()
                return sh.settle(stage.run())
            return sh.settle(subshells.run_forked(sh, stage.run, last_places))

        return run

    def _double_parentheses(self, node: nodes.DoubleParentheses) -> Run:
        sh, subshell, name = self.sh, self._subshell(node), _first_command_name(node.body)

        def run() -> int:
            sh.place = node.place
            if name is None or (name and dispatch.resolve(sh, name)):
                return subshell()
            if name and programs.find_program(sh, name):
                return subshell()
            raise sh.error(bashisms.advice("(("))

        return run

    def _redirected(self, node: nodes.Redirected) -> Run:
        sh, streams, body = self.sh, self.sh.streams, self.compile(node.body)
        redirections = redirects.compile_redirects(self.expander, node.redirects)

        def run() -> int:
            sh.arrive(node.place)
            mark = streams.mark()
            try:
                if redirects.apply(sh, redirections()):
                    if streams.feed is not mark[1]:
                        streams.make_input_real()
                    return body()
            finally:
                streams.restore(mark)
            sh.blame(dispatch.REDIRECTION_FAILED, [])
            return sh.settle(dispatch.REDIRECTION_FAILED)

        return run

    def _definition(self, node: nodes.FunctionDefinition) -> Run:
        sh, function = self.sh, self.function(node)

        def run() -> int:
            sh.functions[node.name] = function
            return sh.succeed()

        return run


def _loop(sh: State, condition: Run, until: bool, body: Run) -> int:
    pending, status, blamed = sh.traps.pending, 0, None
    sh.loops += 1
    try:
        while True:
            try:
                if pending:
                    sh.run_traps()
                if (condition() == 0) is until:
                    break
                if status := body():
                    blamed = sh.blamed
            except LoopJump as jump:
                status = sh.status = 0
                levels, resumes = jump.args
                if levels > 1:
                    raise LoopJump(levels - 1, resumes) from None
                if not resumes:
                    break
    finally:
        sh.loops -= 1
    if status:
        sh.blamed = blamed  # The condition that ended the loop has failed since.
    sh.status = status
    return status


def _from_item(items: list[nodes.CaseItem], bodies: list[Run], start: int) -> Run:
    """The body of a case item, and those that it falls into with `;&`."""
    end = next((at for at in range(start, len(items)) if not items[at].falls_through), len(items))
    if end == start:
        return bodies[start]
    return lambda: [body() for body in bodies[start : end + 1]][-1]


def _first_command_name(node: Node) -> str | None:
    """Empty if the first simple command has no constant name; None if it is not simple."""
    while isinstance(node, nodes.AndOr | nodes.Sequence | nodes.Pipeline):
        node = node.stages[0] if isinstance(node, nodes.Pipeline) else node.commands[0]
    if not isinstance(node, nodes.Simple):
        return None
    return (constant_field(node.words[0]) or "") if node.words else ""


_COMPILERS: dict[type[Node], Callable[..., Run]] = {
    nodes.Simple: Compiler._simple,
    nodes.Sequence: Compiler._sequence,
    nodes.AndOr: Compiler._and_or,
    nodes.Not: Compiler._not,
    nodes.If: Compiler._if,
    nodes.While: Compiler._while,
    nodes.For: Compiler._for,
    nodes.Case: Compiler._case,
    nodes.Pipeline: Compiler._pipeline,
    nodes.Background: Compiler._background,
    nodes.Subshell: Compiler._subshell,
    nodes.DoubleParentheses: Compiler._double_parentheses,
    nodes.Redirected: Compiler._redirected,
    nodes.FunctionDefinition: Compiler._definition,
}
