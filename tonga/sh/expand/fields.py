"""Expanding words to fields. Each word gets the cheapest closure that its shape allows."""

from collections.abc import Callable

from tonga.sh import pattern
from tonga.sh.expand.parameters import Text
from tonga.sh.expand.pathnames import matching_paths
from tonga.sh.expand.splitting import (
    BOUNDARY,
    QUOTED,
    SPLITTABLE,
    UNQUOTED,
    Piece,
    joined,
    split_pieces,
    split_text,
)
from tonga.sh.expand.strings import StringExpander, constant_text, is_choice
from tonga.sh.syntax.nodes import Literal, Parameter, Part, Word
from tonga.sh.variables import DEFAULT_IFS

Fields = Callable[[], list[str]]
_Emit = Callable[[list[Piece]], None]


def _has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or ("[" in text and text != "[")


def _may_be_pattern(word: Word) -> bool:
    for part in word:
        if type(part) is Literal and not part.quoted:
            text = part.text
            if _has_wildcard(text) or (text == "[" and len(word) > 1):
                return True
    return False


def _may_be_list(part: Part) -> bool:
    """Whether the part can bring the boundaries between positional parameters with it."""
    if type(part) is not Parameter:
        return False
    if part.operator != "length" and (part.name == "@" or (part.name == "*" and not part.quoted)):
        return True
    return is_choice(part) and any(_may_be_list(inner) for inner in part.operand)


def is_one_field(word: Word) -> bool:
    for part in word:
        if type(part) is not Literal and (not part.quoted or _may_be_list(part)):
            return False
    return not _may_be_pattern(word)


def constant_field(word: Word) -> str | None:
    """The field that a word always expands to, if there is one."""
    text = constant_text(word)
    return None if text is None or _may_be_pattern(word) else text


def is_lone_expansion(word: Word) -> bool:
    """Whether the word's fields come from splitting one string."""
    if len(word) != 1 or _may_be_list(part := word[0]) or part.quoted or type(part) is Literal:
        return False
    if type(part) is Parameter and is_choice(part):
        return not any(inner.quoted or type(inner) is Parameter for inner in part.operand)
    return True


class Expander(StringExpander):
    def fields(self, words: list[Word]) -> Fields:
        """Each call of the result returns a new list."""
        template: list[str] = []
        singles: list[tuple[int, Text]] = []
        for index, word in enumerate(words):
            constant = constant_field(word)
            if constant is None:
                if not is_one_field(word):
                    return self._varying(template, singles, words[index:])
                singles.append((index, self.string(word)))
            template.append(constant or "")
        return _filled(template, singles)

    def split_value(self, text: str) -> list[str]:
        """The fields of an unquoted expansion that is a whole word."""
        fields = split_text(text, self.sh.variables.values.get("IFS", DEFAULT_IFS))
        if not _has_wildcard(text) or self.sh.options.noglob:
            return fields
        return [
            path
            for field in fields
            for path in (_has_wildcard(field) and matching_paths(field)) or (field,)
        ]

    def _varying(
        self, template: list[str], singles: list[tuple[int, Text]], rest: list[Word]
    ) -> Fields:
        """`rest` starts with a word that may give any number of fields."""
        start = _filled(template, singles)
        adders = [self._adder(word) for word in rest]

        def expand() -> list[str]:
            fields = start()
            for add in adders:
                add(fields)
            return fields

        return expand

    def _adder(self, word: Word) -> Callable[[list[str]], None]:
        sh, variables = self.sh, self.sh.variables
        if (constant := constant_field(word)) is not None:
            return lambda fields: fields.append(constant)
        if is_one_field(word):
            single = self.string(word)
            return lambda fields: fields.append(single())
        first = word[0]
        if len(word) == 1 and type(first) is Parameter and first.quoted and not first.operator:
            return lambda fields: fields.extend(sh.args)
        if not is_lone_expansion(word):
            emit = self._emitter(word, UNQUOTED)
            return lambda fields: self._add_general(fields, emit)
        value = self.string(word)

        def add_split(fields: list[str]) -> None:
            text = value()
            if not variables.field_breakers.isdisjoint(text):
                fields += self.split_value(text)
            elif text:
                fields.append(text)

        return add_split

    def _add_general(self, fields: list[str], emit: _Emit) -> None:
        pieces: list[Piece] = []
        emit(pieces)
        variables = self.sh.variables
        breakers = variables.field_breakers
        whole = ""
        for kind, text in pieces:
            if kind == BOUNDARY or (kind != QUOTED and not breakers.isdisjoint(text)):
                break
            whole += text
        else:
            if whole:
                fields.append(whole)
                return
        for field in split_pieces(pieces, variables.values.get("IFS", DEFAULT_IFS)):
            fields += self._paths(field) or (joined(field),)

    def _paths(self, field: list[Piece]) -> list[str]:
        unquoted = "".join([text if kind == UNQUOTED else "_" for kind, text in field])
        if self.sh.options.noglob or not _has_wildcard(unquoted):
            return []
        return matching_paths(
            "".join([pattern.escape(text) if kind == QUOTED else text for kind, text in field])
        )

    def _emitter(self, word: Word, literal_kind: int) -> _Emit:
        emitters = [self._part_emitter(part, literal_kind) for part in word]

        def emit(pieces: list[Piece]) -> None:
            for emit_part in emitters:
                emit_part(pieces)

        return emitters[0] if len(emitters) == 1 else emit

    def _part_emitter(self, part: Part, literal_kind: int) -> _Emit:
        if type(part) is Literal:
            piece = (QUOTED if part.quoted else literal_kind, part.text)
            return lambda pieces: pieces.append(piece)
        if type(part) is Parameter:
            if is_choice(part):
                return self._choice_emitter(part)
            if not part.operator and _may_be_list(part):
                return self._arguments_emitter(part.quoted, lambda: self.sh.args)
            if part.operator[:1] in ("#", "%") and _may_be_list(part):
                return self._arguments_emitter(part.quoted, self._trimmed_arguments(part))
        kind, text = QUOTED if part.quoted else SPLITTABLE, self.part(part)
        return lambda pieces: pieces.append((kind, text()))

    def _trimmed_arguments(self, part: Parameter) -> Fields:
        expand = self.pattern_text(part.operand)
        return lambda: list(map(pattern.trimmer(expand(), part.operator), self.sh.args))

    def _arguments_emitter(self, quoted: bool, arguments: Fields) -> _Emit:
        kind = QUOTED if quoted else SPLITTABLE

        def emit(pieces: list[Piece]) -> None:
            for index, argument in enumerate(arguments()):
                if index:
                    pieces.append((BOUNDARY, ""))
                pieces.append((kind, argument))

        return emit

    def _choice_emitter(self, part: Parameter) -> _Emit:
        uses_operand = self.uses_operand(part)
        emit_operand = self._emitter(part.operand, SPLITTABLE)
        emit_value = self._part_emitter(Parameter(part.name, part.quoted), UNQUOTED)
        has_value = part.operator.endswith("-")

        def emit(pieces: list[Piece]) -> None:
            if part.quoted:
                pieces.append((QUOTED, ""))
            if uses_operand():
                emit_operand(pieces)
            elif has_value:
                emit_value(pieces)

        return emit


def _filled(template: list[str], singles: list[tuple[int, Text]]) -> Fields:
    if not singles:
        return template.copy

    def expand() -> list[str]:
        fields = template.copy()
        for index, text in singles:
            fields[index] = text()
        return fields

    return expand
