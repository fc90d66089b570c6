"""The parser's view of the text: one token of lookahead, with aliases and here-documents done."""

import re

from tonga.sh.errors import ParseError
from tonga.sh.names import RESERVED_WORDS
from tonga.sh.syntax.nodes import Literal, Place, Redirect, Word, bare_text
from tonga.sh.syntax.tokens import END, WORD, read_token
from tonga.sh.syntax.words import WordParser

DESCRIPTOR = "descriptor"

_QUOTING = r"""(?s)'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)"""
_PLAIN_WORD = re.compile(
    r""" (?:([^ \t\n;&|<>()'"\\$`\0#~]++)|'([^']*+)'|"([^"\\$`]*+)")(?=[ \n;&|)\0])"""
).match


def _unquoted(quoting: re.Match[str]) -> str:
    if quoting[2] is not None:
        return re.sub(r'\\([$`"\\])', r"\1", quoting[2])
    return quoting[1] or quoting[3] or ""


class TokenStream(WordParser):
    def __init__(self, text: str, origin: Place, aliases: dict[str, str]) -> None:
        super().__init__(text, origin, aliases)
        self.kind = ""
        """The kind of the token looked at, or "" if there is none."""
        self.start = 0
        self.word: Word = ()
        self.bare: str | None = None
        self.taken_end = 0
        self.awaiting_bodies: list[tuple[Redirect, str]] = []

    def nested(self, text: str, start: int) -> "TokenStream":
        """A parser for `text`, which was cut out of this one's at `start`."""
        inner = type(self)(text, self.place_at(start), self.aliases)
        inner.depth = self.depth
        inner.descend(0)
        return inner

    def peek(self) -> str:
        while not self.kind:
            self._read_token()
        return self.kind

    def take(self) -> None:
        self.kind = ""
        self.taken_end = self.offset

    def accept(self, kind: str) -> bool:
        if self.peek() != kind:
            return False
        self.take()
        return True

    def peek_command(self) -> str:
        """As `peek` where a command may start: a reserved word is its own kind."""
        while self.peek() == WORD:
            if self.bare in RESERVED_WORDS:
                return self.bare
            if not self.expand_alias():
                break
        return self.kind

    def skip_newlines(self) -> str:
        """Move to where a command may start, and say what is there."""
        while (kind := self.peek_command()) == "\n":
            self.take()
        return kind

    def expand_alias(self) -> bool:
        if self.aliases and self.bare and self.replace_alias(self.bare, self.start, self.offset):
            self.kind = ""
            return True
        return False

    def expect(self, kind: str) -> None:
        if self.peek_command() != kind:
            raise self.unexpected(f'"{kind}"')
        self.take()

    def expect_word(self) -> Word:
        if self.peek() not in (WORD, DESCRIPTOR):
            raise self.unexpected("a word")
        self.take()
        return self.word

    def take_plain_words(self, words: list[Word]) -> None:
        """With no token looked at, add the words ahead that are only text: most of any script."""
        while not self.next_alias_at and (found := _PLAIN_WORD(self.text, self.offset)):
            form = found.lastindex or 0
            words.append((Literal(found[form], form > 1),))
            self.offset = self.taken_end = found.end()

    def unexpected(self, expected: str = "") -> ParseError:
        suffix = f" (expecting {expected})" if expected else ""
        if self.kind == END:
            last_line_end = len(self.text[:-1].rstrip())
            return self.error(f"unexpected end of file{suffix}", last_line_end)
        found = "newline" if self.kind == "\n" else f'"{self.text[self.start : self.offset]}"'
        return self.error(f"unexpected {found}{suffix}", self.start)

    def _read_token(self, may_be_alias: bool = False) -> None:
        kind, start, self.offset = read_token(self.text, self.offset)
        bare = None
        if kind is WORD:
            self.offset = start
            word = self.word = self.read_word()
            bare = bare_text(word)
            if self.text[self.offset] in "<>" and bare and len(bare) == 1 and bare in "0123456789":
                kind = DESCRIPTOR
        elif kind == END:
            self.ran_out = True
        elif kind == "\n" and self.awaiting_bodies:
            self._read_bodies()
        self.kind, self.start, self.bare = kind, start, bare
        if self.next_alias_at and start >= self.next_alias_at:
            self.next_alias_at, may_be_alias = 0, True
        if may_be_alias and self.expand_alias():
            self._read_token(may_be_alias)

    def _read_bodies(self) -> None:
        waiting, self.awaiting_bodies = self.awaiting_bodies, []
        for redirect, written in waiting:
            start = self.offset
            delimiter = written = written.replace("\\\n", "")
            if "'" in written or '"' in written or "\\" in written:
                delimiter = re.sub(_QUOTING, _unquoted, written)
            expands = delimiter == written
            body = self._read_body(delimiter, redirect.operator == "<<-", expands)
            redirect.operator = "<<"
            if expands:
                redirect.target = self.nested(body, start).read_here_document()
            else:
                redirect.target = (Literal(body, True),)

    def _read_body(self, delimiter: str, strips_tabs: bool, joins_lines: bool) -> str:
        lines, start = [], self.offset
        while self.text[self.offset] != END:
            line = self._read_line().lstrip("\t" if strips_tabs else "")
            while joins_lines and self._is_continued(line):
                line += self._read_line()
            if line.removesuffix("\n") == delimiter:
                break
            lines.append(line)
        else:
            self.ran_out = True
            if self.requires_delimiters:
                cause = f"here-document: no line is exactly {delimiter}"
                raise self.unterminated(cause, max(0, start - 1))
        return "".join(lines)

    def _read_line(self) -> str:
        start = self.offset
        self.offset = self.text.find("\n", start) + 1 or len(self.text) - 1
        return self.text[start : self.offset]

    def _is_continued(self, line: str) -> bool:
        if not line.endswith("\\\n") or self.text[self.offset] == END:
            return False
        return (len(line) - 1 - len(line[:-1].rstrip("\\"))) % 2 == 1
