"""Parsing a word into literal text and expansions, each marked as quoted or not."""

from __future__ import annotations

import re

from tonga.sh.syntax import escapes
from tonga.sh.syntax.nodes import (
    Arithmetic,
    BadParameter,
    Literal,
    Node,
    Parameter,
    Part,
    Substitution,
    Word,
)
from tonga.sh.syntax.scanner import Scanner
from tonga.sh.syntax.tildes import with_tildes
from tonga.sh.syntax.tokens import END

_SPECIAL_PARAMETERS = "@*#?-$!"
_DIGITS = "0123456789"
_NAME_CHARACTERS = re.compile(r"[A-Za-z0-9_]*").match


class _Context:
    """How text is read: what ends it, which quotes work, and what a backslash escapes."""

    def __init__(self, stops: str, quotes: str, escapable: str | None) -> None:
        self.stops = stops + END
        self.escapable = escapable
        self.quoted = escapable is not None
        self.specials = self.stops + quotes + "\\$`"


_WORD = _Context(" \t\n;&|<>()", "'\"", None)
_OPERAND = _Context("}", "'\"", None)
_DOUBLE_QUOTES = _Context('"', "", '$`"\\')
_QUOTED_OPERAND = _Context("}", '"', '$`"\\}')
_QUOTES_IN_OPERAND = _Context('"', "", '$`"\\}')
_HERE_DOCUMENT = _Context("", "", "$`\\")
_ARITHMETIC = _Context("()", "", '$`"\\')

_WORD_TEXT = re.compile(r"""[^ \t\n;&|<>()'"\\$`\0]*""").match
_QUOTED_TEXT = re.compile(r"""[^()}'"\\$`\0]*""").match


def _add_text(parts: list[Part], text: str, quoted: bool) -> None:
    last = parts[-1] if parts else None
    if type(last) is Literal and last.quoted == quoted:
        last.text += text
    else:
        parts.append(Literal(text, quoted))


def _end_of(match: re.Match[str] | None) -> int:
    assert match, "the pattern also matches nothing"
    return match.end()


class WordParser(Scanner):
    def parse_substitution(self, start: int) -> Node:
        """Parse the commands after the `$(` at `start`, and the closing parenthesis."""
        raise NotImplementedError

    def parse_backquoted(self, text: str, start: int) -> Node:
        """Parse `text`, which stood between backquotes at `start`."""
        raise NotImplementedError

    def read_word(self) -> Word:
        """The word at the cursor. Where a tilde counts depends on its use, so none is marked."""
        text, start = self.text, self.offset
        end = _end_of(_WORD_TEXT(text, start))
        if text[end] in _WORD.stops:
            self.offset = end
            return (Literal(text[start:end], False),)
        return tuple(self._read([], _WORD))

    def read_here_document(self) -> Word:
        """All the remaining text, as the body of a here-document with expansions."""
        return tuple(self._read([], _HERE_DOCUMENT))

    def _read(self, parts: list[Part], context: _Context) -> list[Part]:
        """Add to `parts` until the cursor is on one of the context's stops."""
        quoted = context.quoted
        skip_text = _WORD_TEXT if context is _WORD else _QUOTED_TEXT
        while True:
            text, start = self.text, self.offset
            end = _end_of(skip_text(text, start))
            while text[end] not in context.specials:
                end = _end_of(skip_text(text, end + 1))
            if end > start:
                _add_text(parts, text[start:end], quoted)
            char = text[end]
            if char in context.stops:
                self.offset = end
                return parts
            self.offset = end + 1
            if char == "$":
                self._dollar(parts, context, end)
            elif char == '"':
                self._double_quotes(parts, context, end)
            elif char == "'":
                self._single_quotes(parts, end)
            elif char == "\\":
                self._backslash(parts, context)
            else:
                parts.append(Substitution(self._backquotes(context, end), quoted))

    def _close(self, what: str, start: int) -> None:
        if self.text[self.offset] == END:
            raise self.unterminated(what, start)
        self.offset += 1

    def _backslash(self, parts: list[Part], context: _Context) -> None:
        char = self.text[self.offset]
        if char == "\n":
            self.offset += 1
        elif char != END and (context.escapable is None or char in context.escapable):
            self.offset += 1
            _add_text(parts, char, True)
        else:
            _add_text(parts, "\\", True)

    def _single_quotes(self, parts: list[Part], start: int) -> None:
        end = self.text.find("'", self.offset)
        if end < 0:
            raise self.unterminated("quoted string", start)
        _add_text(parts, self.text[self.offset : end], True)
        self.offset = end + 1

    def _double_quotes(self, parts: list[Part], outer: _Context, start: int) -> None:
        if self.peek_char() == '"':
            _add_text(parts, "", True)
        self._read(parts, _QUOTES_IN_OPERAND if outer is _QUOTED_OPERAND else _DOUBLE_QUOTES)
        self._close("quoted string", start)

    def _raw_until(self, closer: str, what: str, start: int) -> str:
        """The text up to a `closer` that no backslash escapes."""
        text, first = self.text, self.offset
        end = first
        while text[end] != closer and text[end] != END:
            end += 2 if text[end] == "\\" and text[end + 1] != END else 1
        self.offset = end
        self._close(what, start)
        return text[first:end]

    def _backquotes(self, context: _Context, start: int) -> Node:
        body = self._raw_until("`", "backquote substitution", start)
        if "\\" in body:
            escape = r'\\(?:([$`\\"])|\n)' if context.quoted else r"\\(?:([$`\\])|\n)"
            body = re.sub(escape, r"\1", body)
        return self.parse_backquoted(body, start)

    def _dollar(self, parts: list[Part], context: _Context, start: int) -> None:
        quoted = context.quoted
        if self.accept_char("{"):
            self.descend(start)
            parts.append(self._braces(quoted, start))
            self.depth -= 1
        elif self.accept_char("("):
            self.descend(start)
            if self.accept_char("("):
                parts.append(Arithmetic(self._arithmetic(start), quoted))
            else:
                parts.append(Substitution(self.parse_substitution(start), quoted))
            self.depth -= 1
        elif name := self.accept_char(_SPECIAL_PARAMETERS + _DIGITS) or self._name():
            parts.append(Parameter(name, quoted))
        elif not quoted and self.accept_char("'"):
            body = self._raw_until("'", "quoted string", start)
            _add_text(parts, escapes.unescape(body, escapes.DOLLAR_QUOTE).partition("\0")[0], True)
        else:
            _add_text(parts, "$", quoted)

    def _name(self) -> str:
        name = ""
        while True:
            start = self.offset
            end = self.offset = _end_of(_NAME_CHARACTERS(self.text, start))
            name += self.text[start:end]
            self.peek_char()
            if self.offset == end:
                return name

    def _braced_name(self) -> str:
        return self.accept_char(_SPECIAL_PARAMETERS) or self._name()

    def _braces(self, quoted: bool, start: int) -> Part:
        if length := self._length(quoted):
            return length
        name = self._braced_name()
        valid = bool(name) and (name.isdigit() or name[0] not in _DIGITS)
        if valid and self.accept_char("}"):
            return Parameter(name, quoted)
        operator = self._operator() if valid else ""
        # Double quotes around the expansion do not quote a pattern inside it.
        is_pattern = operator.startswith(("#", "%"))
        operand = self._read([], _QUOTED_OPERAND if quoted and not is_pattern else _OPERAND)
        self._close("${", start)
        if not operator:
            return BadParameter(self.text[start : self.offset])
        return Parameter(name, quoted, operator, with_tildes(tuple(operand)))

    def _length(self, quoted: bool) -> Parameter | None:
        """`#name}`, if that is what follows: `${#}` and `${#-x}` are about the parameter `#`."""
        start = self.offset
        if self.accept_char("#") and (name := self._braced_name()) and self.accept_char("}"):
            return Parameter(name, quoted, "length")
        self.offset = start
        return None

    def _operator(self) -> str:
        if trim := self.accept_char("#%"):
            return trim + self.accept_char(trim)
        colon = self.accept_char(":")
        test = self.accept_char("-=?+")
        return test and colon + test

    def _arithmetic(self, start: int) -> Word:
        parts: list[Part] = []
        open_parentheses = 0
        while True:
            self._read(parts, _ARITHMETIC)
            char = self.text[self.offset]
            self._close("$((", start)
            if char == "(":
                open_parentheses += 1
            elif open_parentheses:
                open_parentheses -= 1
            elif self.accept_char(")"):
                return tuple(parts)
            _add_text(parts, char, True)
