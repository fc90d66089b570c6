"""The POSIX shell grammar, by recursive descent."""

from tonga.sh.errors import ParseError
from tonga.sh.names import SPECIAL_BUILTINS
from tonga.sh.syntax import nodes
from tonga.sh.syntax.nodes import Node, Place, Redirect, Word, bare_text, is_name
from tonga.sh.syntax.stream import DESCRIPTOR, TokenStream
from tonga.sh.syntax.tildes import as_assignment_value, split_assignment, with_tildes
from tonga.sh.syntax.tokens import END, WORD

_DEFAULT_FD = {"<": 0, "<<": 0, "<<-": 0, "<&": 0, "<>": 0, ">": 1, ">>": 1, ">&": 1, ">|": 1}
_REDIRECT_STARTS = frozenset({DESCRIPTOR, *_DEFAULT_FD})
_LIST_ENDS = frozenset(
    {END, ")", ";;", ";&", "}", "do", "done", "elif", "else", "esac", "fi", "then"}
)
_ALL_ARGUMENTS: Word = (nodes.Parameter("@", True),)


def _sequence(commands: list[Node]) -> Node:
    return commands[0] if len(commands) == 1 else nodes.Sequence(commands)


class Parser(TokenStream):
    joins_assignments = False
    """The rule of `.cfg` files: `NAME=a b` is one assignment. It holds only at the top level."""

    def next_command(self) -> Node | None:
        """The next complete command, or None at the end. Reads nothing past its last line."""
        if self.skip_newlines() == END:
            return None
        commands = [self._and_or_item()]
        while self._took_separator() and self.peek_command() not in ("\n", END):
            commands.append(self._and_or_item())
        if self.peek() != END and not self.accept("\n"):
            raise self.unexpected()
        return _sequence(commands)

    def all_commands(self) -> list[Node]:
        return list(iter(self.next_command, None))

    def parse_substitution(self, start: int) -> Node:
        outer = self.awaiting_bodies, self.joins_assignments, self.taken_end
        self.awaiting_bodies, self.joins_assignments = [], False
        body = self._list(may_be_empty=True)
        if self.peek() == END:
            raise self.unterminated("$(", start)
        self.expect(")")
        self.awaiting_bodies, self.joins_assignments, self.taken_end = outer
        return body

    def parse_backquoted(self, text: str, start: int) -> Node:
        inner = self.nested(text, start)
        assert isinstance(inner, Parser)
        return _sequence(inner.all_commands())

    def _finish(self, place: Place, start: int) -> Place:
        place.source = self.text[start : self.taken_end]
        return place

    def _span(self, start: int) -> Place:
        """The place of all that was taken since `start`."""
        return self._finish(self.place_at(start), start)

    def _list(self, may_be_empty: bool = False) -> Node:
        commands = []
        while self.skip_newlines() not in _LIST_ENDS:
            commands.append(self._and_or_item())
            if not self._took_separator() and self.peek() != "\n":
                break
        if not commands and not may_be_empty:
            raise self.unexpected("a command")
        return _sequence(commands)

    def _list_before(self, closer: str) -> Node:
        body = self._list()
        self.expect(closer)
        return body

    def _took_separator(self) -> bool:
        return self.accept(";") or self.accept("&")

    def _and_or_item(self) -> Node:
        start = self.start
        commands = [self._pipeline()]
        operators = []
        while (operator := self.peek()) in ("&&", "||"):
            self.take()
            self.skip_newlines()
            operators.append(operator)
            commands.append(self._pipeline())
        command = nodes.AndOr(commands, operators) if operators else commands[0]
        return nodes.Background(self._span(start), command) if operator == "&" else command

    def _pipeline(self) -> Node:
        negated = self.peek_command() == "!"
        start = self.start
        if negated:
            self.take()
        stages = [self._command()]
        while self.accept("|"):
            self.skip_newlines()
            stages.append(self._command())
        command = nodes.Pipeline(self._span(start), stages) if len(stages) > 1 else stages[0]
        return nodes.Not(self._span(start), command) if negated else command

    def _command(self) -> Node:
        kind = self.peek_command()
        if kind == WORD or kind in _REDIRECT_STARTS:
            return self._simple()
        if kind not in _COMPOUND:
            raise self.unexpected()
        start = self.start
        place = self.place_at(start)
        self.descend(start)
        self.take()
        command = _COMPOUND[kind](self, place, start)
        self.depth -= 1
        redirects = []
        while self.peek() in _REDIRECT_STARTS:
            redirects.append(self._redirect())
        if redirects:
            place = Place(place.path, place.line, "", place.library)
            return nodes.Redirected(self._finish(place, start), command, redirects)
        return command

    def _redirect(self) -> Redirect:
        fd = int(self.bare or "") if self.accept(DESCRIPTOR) else None
        operator = self.peek()
        self.take()
        target = self.expect_word()
        redirect = Redirect(_DEFAULT_FD[operator] if fd is None else fd, operator, ())
        if operator.startswith("<<"):
            self.awaiting_bodies.append((redirect, self.text[self.start : self.offset]))
        else:
            redirect.target = with_tildes(target)
        return redirect

    def _simple(self) -> Node:
        start = self.start
        place = self.place_at(start)
        assignments: list[tuple[str, Word]] = []
        words: list[Word] = []
        redirects = []
        while True:
            kind = self.peek()
            if kind in _REDIRECT_STARTS:
                redirects.append(self._redirect())
            elif kind != WORD:
                break
            elif words:
                self._add_words(words)
            elif assignments and self.joins_assignments:
                assignments[0] = self._joined(assignments[0], start)
            elif assignment := split_assignment(self.word):
                self.take()
                assignments.append(assignment)
            elif not self.expand_alias():
                self._add_words(words)
        if kind == "(" and len(words) == 1 and not assignments and not redirects:
            return self._function(words[0], place, start)
        return nodes.Simple(self._finish(place, start), assignments, words, redirects)

    def _add_words(self, words: list[Word]) -> None:
        words.append(with_tildes(self.word))
        self.take()
        self.take_plain_words(words)

    def _joined(self, assignment: tuple[str, Word], start: int) -> tuple[str, Word]:
        """`assignment` with the next word added to its value."""
        if split_assignment(self.word):
            raise self._ambiguous_assignment(assignment[0], start)
        name, value = assignment
        words = value[0].words if value and type(value[0]) is nodes.Joined else [value]
        return name, (nodes.Joined([*words, as_assignment_value(self.expect_word())]),)

    def _ambiguous_assignment(self, name: str, start: int) -> ParseError:
        first, second = self.text[start : self.taken_end], self.text[self.start : self.offset]
        value = first.partition("=")[2]
        return self.error(
            f'this could be one assignment or two: write {name}="{value} {second}" for one, '
            f"or {first} and {second} on two lines",
            self.start,
        )

    def _function(self, word: Word, place: Place, start: int) -> Node:
        self.take()
        self.expect(")")
        name = bare_text(word) or ""
        if not is_name(name) or name in SPECIAL_BUILTINS:
            raise self.error("bad function name", start)
        self._finish(place, start)
        self.skip_newlines()
        self.descend(start)
        joins, self.joins_assignments = self.joins_assignments, False
        body = self._command()
        self.joins_assignments = joins
        self.depth -= 1
        # The line end after the body comes with any here-documents that were still open.
        end = self.offset if self.kind == "\n" else self.taken_end
        return nodes.FunctionDefinition(place, body, name, self.text[start:end])

    def _group(self, place: Place, start: int) -> Node:
        return self._list_before("}")

    def _subshell(self, place: Place, start: int) -> Node:
        body = self._list_before(")")
        source = self._finish(place, start).source
        if type(body) is nodes.Subshell and source.startswith("((") and source.endswith("))"):
            return nodes.DoubleParentheses(place, body.body)
        return nodes.Subshell(place, body)

    def _if(self, place: Place, start: int) -> Node:
        branches = []
        while True:
            branches.append((self._list_before("then"), self._list()))
            if not self._accept_reserved("elif"):
                break
        otherwise = self._list() if self._accept_reserved("else") else None
        self.expect("fi")
        return nodes.If(branches, otherwise)

    def _accept_reserved(self, word: str) -> bool:
        return self.peek() == WORD and self.bare == word and self.accept(WORD)

    def _while(self, place: Place, start: int, until: bool = False) -> Node:
        condition = self._list()
        self._finish(place, start)
        return nodes.While(place, self._loop_body(), condition, until)

    def _until(self, place: Place, start: int) -> Node:
        return self._while(place, start, until=True)

    def _loop_body(self) -> Node:
        self.skip_newlines()
        self.expect("do")
        return self._list_before("done")

    def _for(self, place: Place, start: int) -> Node:
        name = bare_text(self.expect_word()) or ""
        if not is_name(name):
            raise self.error("bad for loop variable", self.start)
        self.skip_newlines()
        words = [_ALL_ARGUMENTS]
        if self._accept_reserved("in"):
            words = []
            while self.peek() == WORD:
                self._add_words(words)
        self._finish(place, start)
        self.accept(";")
        return nodes.For(place, self._loop_body(), name, words)

    def _case(self, place: Place, start: int) -> Node:
        subject = with_tildes(self.expect_word())
        self.skip_newlines()
        self.expect("in")
        self._finish(place, start)
        items = []
        while True:
            while self.accept("\n"):
                pass
            if self._accept_reserved("esac"):
                break
            patterns = self._patterns()
            body = self._list(may_be_empty=True)
            falls_through = self.accept(";&")
            items.append(nodes.CaseItem(patterns, body, falls_through))
            if not falls_through and not self.accept(";;"):
                self.expect("esac")
                break
        return nodes.Case(place, subject, items)

    def _patterns(self) -> list[Word]:
        self.accept("(")
        patterns = [with_tildes(self.expect_word())]
        while self.accept("|"):
            patterns.append(with_tildes(self.expect_word()))
        self.expect(")")
        return patterns


_COMPOUND = {
    "{": Parser._group,
    "(": Parser._subshell,
    "if": Parser._if,
    "while": Parser._while,
    "until": Parser._until,
    "for": Parser._for,
    "case": Parser._case,
}
