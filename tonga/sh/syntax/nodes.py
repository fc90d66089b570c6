"""The syntax tree. Plain classes, because importing `dataclasses` would slow every start."""

from __future__ import annotations


class Place:
    """Where a command is, and its text."""

    __slots__ = ("library", "line", "path", "source")

    def __init__(self, path: str, line: int, source: str = "", library: bool = False) -> None:
        self.path = path
        self.line = line
        self.source = source
        self.library = library


class Part:
    """A piece of a word. Quotes are not pieces: they mark the pieces between them."""

    __slots__ = ("quoted",)
    quoted: bool


class Literal(Part):
    __slots__ = ("text",)

    def __init__(self, text: str, quoted: bool) -> None:
        self.text = text
        self.quoted = quoted


class Tilde(Part):
    __slots__ = ("user",)

    def __init__(self, user: str) -> None:
        self.user = user
        self.quoted = True


class Parameter(Part):
    """`$name` or `${name OPERATOR operand}`. The operator of `${#name}` is "length"."""

    __slots__ = ("name", "operand", "operator")

    def __init__(self, name: str, quoted: bool, operator: str = "", operand: Word = ()) -> None:
        self.name = name
        self.quoted = quoted
        self.operator = operator
        self.operand = operand


class BadParameter(Part):
    """A `${...}` of no known form: an error only if it is ever expanded."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text
        self.quoted = True


class Substitution(Part):
    __slots__ = ("body",)

    def __init__(self, body: Node, quoted: bool) -> None:
        self.body = body
        self.quoted = quoted


class Arithmetic(Part):
    __slots__ = ("expression",)

    def __init__(self, expression: Word, quoted: bool) -> None:
        self.expression = expression
        self.quoted = quoted


class Joined(Part):
    """Words that expand to one string, with spaces between: a `.cfg` value, `export`'s operand."""

    __slots__ = ("words",)

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.quoted = True


Word = tuple[Part, ...]


def bare_text(word: Word) -> str | None:
    """The text of a word with no quoting and no expansion in it."""
    if len(word) == 1:
        part = word[0]
        if type(part) is Literal and not part.quoted:
            return part.text
    return None


def is_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()


class Redirect:
    """`target` is the body when the operator is `<<`."""

    __slots__ = ("fd", "operator", "target")

    def __init__(self, fd: int, operator: str, target: Word) -> None:
        self.fd = fd
        self.operator = operator
        self.target = target


class Node:
    """A command."""

    __slots__ = ()


class Simple(Node):
    __slots__ = ("assignments", "place", "redirects", "words")

    def __init__(
        self,
        place: Place,
        assignments: list[tuple[str, Word]],
        words: list[Word],
        redirects: list[Redirect],
    ) -> None:
        self.place = place
        self.assignments = assignments
        self.words = words
        self.redirects = redirects


class Pipeline(Node):
    __slots__ = ("place", "stages")

    def __init__(self, place: Place, stages: list[Node]) -> None:
        self.place = place
        self.stages = stages


class Enclosure(Node):
    """A command that runs one other in some special way."""

    __slots__ = ("body", "place")

    def __init__(self, place: Place, body: Node) -> None:
        self.place = place
        self.body = body


class Not(Enclosure):
    __slots__ = ()


class Background(Enclosure):
    __slots__ = ()


class Subshell(Enclosure):
    __slots__ = ()


class DoubleParentheses(Subshell):
    """`((...))`: two subshells to POSIX, but nearly always meant as bash's arithmetic."""

    __slots__ = ()


class Redirected(Enclosure):
    __slots__ = ("redirects",)

    def __init__(self, place: Place, body: Node, redirects: list[Redirect]) -> None:
        super().__init__(place, body)
        self.redirects = redirects


class FunctionDefinition(Enclosure):
    __slots__ = ("name", "source")

    def __init__(self, place: Place, body: Node, name: str, source: str) -> None:
        super().__init__(place, body)
        self.name = name
        self.source = source


class While(Enclosure):
    __slots__ = ("condition", "until")

    def __init__(self, place: Place, body: Node, condition: Node, until: bool) -> None:
        super().__init__(place, body)
        self.condition = condition
        self.until = until


class For(Enclosure):
    __slots__ = ("name", "words")

    def __init__(self, place: Place, body: Node, name: str, words: list[Word]) -> None:
        super().__init__(place, body)
        self.name = name
        self.words = words


class Sequence(Node):
    __slots__ = ("commands",)

    def __init__(self, commands: list[Node]) -> None:
        self.commands = commands


class AndOr(Node):
    """`operators[i]`, `&&` or `||`, stands between `commands[i]` and the next."""

    __slots__ = ("commands", "operators")

    def __init__(self, commands: list[Node], operators: list[str]) -> None:
        self.commands = commands
        self.operators = operators


class If(Node):
    __slots__ = ("branches", "otherwise")

    def __init__(self, branches: list[tuple[Node, Node]], otherwise: Node | None) -> None:
        self.branches = branches
        self.otherwise = otherwise


class CaseItem:
    __slots__ = ("body", "falls_through", "patterns")

    def __init__(self, patterns: list[Word], body: Node, falls_through: bool) -> None:
        self.patterns = patterns
        self.body = body
        self.falls_through = falls_through


class Case(Node):
    __slots__ = ("items", "place", "subject")

    def __init__(self, place: Place, subject: Word, items: list[CaseItem]) -> None:
        self.place = place
        self.subject = subject
        self.items = items
