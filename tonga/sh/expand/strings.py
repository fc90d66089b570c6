"""Expanding a word to one string: no field splitting and no pathname expansion."""

import os
import pwd
from collections.abc import Callable

from tonga.sh import pattern
from tonga.sh.expand import arithmetic
from tonga.sh.expand.parameters import Text, compile_lookup, compile_value
from tonga.sh.expand.shapes import constant_text, is_choice
from tonga.sh.state import State
from tonga.sh.syntax import bashisms, nodes
from tonga.sh.syntax.nodes import Literal, Node, Parameter, Part, Word, is_name

_CACHED_EXPRESSIONS = 256


def _constant(text: str) -> Text:
    return lambda: text


def _concatenation(texts: list[Text]) -> Text:
    match texts:
        case [only]:
            return only
        case [first, second]:
            return lambda: first() + second()
        case [first, second, third]:
            return lambda: f"{first()}{second()}{third()}"
    return lambda: "".join([text() for text in texts])


class StringExpander:
    def __init__(self, sh: State, compile_substitution: Callable[[Node], Text]) -> None:
        self.sh = sh
        self._compile_substitution = compile_substitution
        self._expressions: dict[str, arithmetic.Evaluate] = {}

    def string(self, word: Word) -> Text:
        if len(word) == 1:
            return self.part(word[0])
        if len(word) == 2 and type(first := word[0]) is Literal:
            prefix, rest = first.text, self.part(word[1])
            return lambda: prefix + rest()
        return _concatenation([self.part(part) for part in word])

    def pattern_text(self, word: Word) -> Text:
        """The word as a pattern, in which what was quoted is literal."""
        return _concatenation([self._pattern_part(part) for part in word])

    def matcher(self, word: Word) -> pattern.Matcher:
        expand = self.pattern_text(word)
        if constant_text(word) is not None:
            return pattern.matcher(expand())
        return lambda text: pattern.matcher(expand())(text)

    def part(self, part: Part) -> Text:
        if type(part) is Literal:
            return _constant(part.text)
        if type(part) is Parameter:
            return self._parameter(part)
        if type(part) is nodes.Substitution:
            return self._compile_substitution(part.body)
        if type(part) is nodes.Arithmetic:
            return self._arithmetic(part.expression)
        if type(part) is nodes.Joined:
            return self._joined([self.string(word) for word in part.words])
        if type(part) is nodes.Tilde:
            return lambda: self._home(part.user)
        assert type(part) is nodes.BadParameter
        return lambda: self._reject(part.text)

    def uses_operand(self, part: Parameter) -> Callable[[], bool]:
        """For `-`, `=`, `?` and `+`: whether the operand comes into play."""
        lookup = compile_lookup(self.sh, part.name)
        if part.operator == ":-" and (part.name == "@" or (part.name == "*" and not part.quoted)):
            return lambda: self.sh.args in ([], [""])
        if part.operator == ":+":
            return lambda: bool(lookup())
        if part.operator == "+":
            return lambda: lookup() is not None
        if part.operator.startswith(":"):
            return lambda: not lookup()
        return lambda: lookup() is None

    def _pattern_part(self, part: Part) -> Text:
        if type(part) is Parameter and is_choice(part) and not part.quoted:
            return self._choice(part, self.pattern_text(part.operand))
        text = self.part(part)
        return (lambda: pattern.escape(text())) if part.quoted else text

    def _joined(self, words: list[Text]) -> Text:
        sh = self.sh

        def join() -> str:
            texts, failed = [], 0
            for word in words:
                texts.append(word())
                # A later substitution must not hide an earlier one's failure.
                failed = failed or sh.substitution_status
            sh.substitution_status = failed
            return " ".join(texts)

        return words[0] if len(words) == 1 else join

    def _parameter(self, part: Parameter) -> Text:
        operator = part.operator
        if not operator:
            return compile_value(self.sh, part.name)
        if operator == "length":
            value = compile_value(self.sh, part.name)
            return lambda: str(len(text if (text := value()).isascii() else os.fsencode(text)))
        if operator[0] in "#%":
            return self._trim(part)
        operand = self.string(part.operand)
        if operator.endswith("="):
            return self._choice(part, lambda: self._assign(part.name, operand()))
        if operator.endswith("?"):
            return self._choice(part, lambda: self._demand(part, operand()))
        return self._choice(part, operand)

    def _choice(self, part: Parameter, operand: Text) -> Text:
        if part.operator == ":-":
            lookup = compile_lookup(self.sh, part.name)
            return lambda: lookup() or operand()
        uses_operand = self.uses_operand(part)
        if part.operator.endswith("+"):
            return lambda: operand() if uses_operand() else ""
        value = compile_value(self.sh, part.name)
        return lambda: operand() if uses_operand() else value()

    def _trim(self, part: Parameter) -> Text:
        value, operator = compile_value(self.sh, part.name), part.operator
        expand = self.pattern_text(part.operand)
        if constant_text(part.operand) is not None:
            trim = pattern.trimmer(expand(), operator)
            return lambda: trim(value())

        def trim_by_expansion() -> str:
            text = value()
            return pattern.trimmer(expand(), operator)(text)

        return trim_by_expansion

    def _assign(self, name: str, value: str) -> str:
        if not is_name(name):
            raise self.sh.error(f"{name}: bad variable name")
        self.sh.variables.set(name, value)
        return value

    def _demand(self, part: Parameter, message: str) -> str:
        default = "parameter not set or null" if part.operator == ":?" else "parameter not set"
        raise self.sh.error(f"{part.name}: {message or default}")

    def _reject(self, text: str) -> str:
        raise self.sh.error(f"{text}: bad substitution{bashisms.hint_for_parameter(text)}")

    def _home(self, user: str) -> str:
        if not user:
            return self.sh.variables.values.get("HOME", "~")
        try:
            return pwd.getpwnam(user).pw_dir
        except KeyError:
            return "~" + user

    def _arithmetic(self, word: Word) -> Text:
        """Parse once, with a slot for each expansion, as those are nearly always just numbers."""
        sh = self.sh
        template = "".join(p.text if type(p) is Literal else arithmetic.SLOT for p in word)
        expansions = [self.part(part) for part in word if type(part) is not Literal]
        slots = [0] * len(expansions)

        def by_text(texts: list[str]) -> str:
            return self._evaluate(template.replace("%", "%%").replace("\0", "%s") % tuple(texts))

        try:
            evaluate = arithmetic.compile_expression(sh, template, slots)
        except arithmetic.BadExpression:
            return lambda: by_text([expand() for expand in expansions])

        def without_slots() -> str:
            try:
                return str(+evaluate())
            except ZeroDivisionError:
                raise arithmetic.error_for(sh, "division by zero", template) from None

        def with_slots() -> str:
            texts = [expand() for expand in expansions]
            for index, text in enumerate(texts):
                if not arithmetic.is_plain_number(text):
                    return by_text(texts)
                slots[index] = int(text)
            try:
                return str(+evaluate())
            except ZeroDivisionError:
                return by_text(texts)

        return with_slots if expansions else without_slots

    def _evaluate(self, text: str) -> str:
        expressions = self._expressions
        try:
            if text not in expressions:
                if len(expressions) >= _CACHED_EXPRESSIONS:
                    expressions.clear()
                expressions[text] = arithmetic.compile_expression(self.sh, text, [])
            return str(+expressions[text]())
        except ZeroDivisionError:
            raise arithmetic.error_for(self.sh, "division by zero", text) from None
        except arithmetic.BadExpression as problem:
            raise arithmetic.error_for(self.sh, problem, text) from None
