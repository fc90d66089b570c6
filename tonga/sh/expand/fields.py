"""Expanding words to fields. Each word gets the cheapest closure that its shape allows."""

from collections.abc import Callable

from tonga.sh import pattern
from tonga.sh.expand.parameters import Text
from tonga.sh.expand.pathnames import matching_paths
from tonga.sh.expand.shapes import (
    constant_field,
    has_wildcard,
    is_choice,
    is_lone_expansion,
    is_one_field,
    is_repeatable,
    may_affect_splitting,
    may_be_list,
)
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
from tonga.sh.expand.strings import StringExpander
from tonga.sh.syntax.nodes import Literal, Parameter, Part, Word
from tonga.sh.variables import DEFAULT_IFS

Fields = Callable[[], list[str]]
_Resplit = Callable[[str], list[str]]
_Emit = Callable[[list[Piece]], None]


class Expander(StringExpander):
    def fields(self, words: list[Word]) -> Fields:
        """Each call of the result returns a new list."""
        template: list[str] = []
        singles: list[tuple[int, Text]] = []
        doubtful: list[tuple[int, _Resplit]] = []
        can_wait = False
        for index, word in enumerate(words):
            constant = constant_field(word)
            if constant is None:
                if not is_one_field(word):
                    can_wait = can_wait or not any(map(may_affect_splitting, words[index + 1 :]))
                    resplit = can_wait and self._resplit(word)
                    if not resplit:
                        start = self._filled(template, singles, doubtful)
                        return self._varying(start, words[index:])
                    doubtful.insert(0, (index, resplit))
                singles.append((index, self.string(word)))
            template.append(constant or "")
        return self._filled(template, singles, doubtful)

    def split_value(self, text: str) -> list[str]:
        """The fields of an unquoted expansion that is a whole word."""
        fields = split_text(text, self.sh.variables.values.get("IFS", DEFAULT_IFS))
        if not has_wildcard(text) or self.sh.options.noglob:
            return fields
        return [
            path
            for field in fields
            for path in (has_wildcard(field) and matching_paths(field)) or (field,)
        ]

    def _resplit(self, word: Word) -> _Resplit | None:
        """For a word that is usually one field: its fields, given a string that shows it is not."""
        if is_lone_expansion(word):
            return self.split_value
        if not is_repeatable(word):
            return None
        emit = self._emitter(word, UNQUOTED)
        return lambda text: self._general(emit)

    def _filled(
        self,
        template: list[str],
        singles: list[tuple[int, Text]],
        doubtful: list[tuple[int, _Resplit]],
    ) -> Fields:
        if not singles:
            return template.copy
        variables = self.sh.variables

        def expand() -> list[str]:
            fields = template.copy()
            for index, text in singles:
                fields[index] = text()
            for index, resplit in doubtful:
                field = fields[index]
                if not field or not variables.field_breakers.isdisjoint(field):
                    fields[index : index + 1] = resplit(field)
            return fields

        return expand

    def _varying(self, start: Fields, rest: list[Word]) -> Fields:
        """`rest` starts with a word that may give any number of fields."""
        adders = [self._adder(word) for word in rest]

        def expand() -> list[str]:
            fields = start()
            for add in adders:
                fields += add()
            return fields

        return expand

    def _adder(self, word: Word) -> Fields:
        sh, first = self.sh, word[0]
        if is_one_field(word) or is_lone_expansion(word):
            return self.fields([word])
        if len(word) == 1 and type(first) is Parameter and first.quoted and not first.operator:
            return lambda: sh.args
        emit = self._emitter(word, UNQUOTED)
        return lambda: self._general(emit)

    def _general(self, emit: _Emit) -> list[str]:
        pieces: list[Piece] = []
        emit(pieces)
        fields: list[str] = []
        for field in split_pieces(pieces, self.sh.variables.values.get("IFS", DEFAULT_IFS)):
            fields += self._paths(field) or (joined(field),)
        return fields

    def _paths(self, field: list[Piece]) -> list[str]:
        unquoted = "".join([text if kind == UNQUOTED else "_" for kind, text in field])
        if self.sh.options.noglob or not has_wildcard(unquoted):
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
            if not part.operator and may_be_list(part):
                return self._arguments_emitter(part.quoted, lambda: self.sh.args)
            if part.operator[:1] in ("#", "%") and may_be_list(part):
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
