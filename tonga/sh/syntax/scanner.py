"""A cursor over source text: offsets, line numbers, alias replacement and located errors."""

from tonga.sh.errors import ParseError
from tonga.sh.syntax import bashisms
from tonga.sh.syntax.nodes import Place
from tonga.sh.syntax.tokens import END

MAX_NESTING = 200


def clean_source(text: str) -> str:
    """A file's text without a byte-order mark, and with LF line ends unless a CR may be data."""
    text = text.removeprefix("\ufeff")
    # Not all: a tool that adds a line to a CRLF file often ends it with LF.
    if text.find("\r\n") == text.find("\n") - 1 and 2 * text.count("\r\n") > text.count("\n"):
        return text.replace("\r\n", "\n")
    # With old Mac line ends, a first comment would swallow the whole script.
    if "\n" not in text and (text.endswith("\r") or text.startswith("#")):
        return text.replace("\r", "\n")
    return text


class Scanner:
    def __init__(self, text: str, origin: Place, aliases: dict[str, str]) -> None:
        self.text = text.replace(END, "") + END
        self.offset = 0
        self.origin = origin
        self.aliases = aliases
        self.depth = 0
        self.ran_out = False
        """Whether more text could have changed what was read."""
        self.requires_delimiters = False
        self._line = origin.line
        self._counted = 0
        self._aliased_until = 0
        self._alias_ends: dict[str, int] = {}
        self.next_alias_at = 0
        """If not 0, the first word from here on follows an alias that ends in a blank."""

    def line_at(self, offset: int) -> int:
        """The line of `offset`, counted from the last one asked about."""
        offset = max(offset, self._aliased_until)
        if offset >= self._counted:
            self._line += self.text.count("\n", self._counted, offset)
        else:
            self._line -= self.text.count("\n", offset, self._counted)
        self._counted = offset
        return self._line

    def place_at(self, offset: int) -> Place:
        origin = self.origin
        return Place(origin.path, self.line_at(offset), "", origin.library)

    def peek_char(self) -> str:
        """The next character, after any line continuations."""
        while self.text.startswith("\\\n", self.offset):
            self.offset += 2
        return self.text[self.offset]

    def accept_char(self, choices: str) -> str:
        """Consume and return the next character if it is one of `choices`."""
        char = self.peek_char()
        if char not in choices:
            return ""
        self.offset += 1
        return char

    def descend(self, offset: int) -> None:
        """Enter a nested construct. The caller lowers `depth` again."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"nested more than {MAX_NESTING} levels deep", offset)

    def replace_alias(self, name: str, start: int, end: int) -> bool:
        """Put the value of `name` in place of the word, unless that value is being read."""
        ends = self._alias_ends
        if name not in self.aliases or ends.get(name, 0) > start:
            return False
        value = self.aliases[name]
        value_end = start + len(value)
        self.line_at(start)
        self.text = self.text[:start] + value + self.text[end:]

        def moved(offset: int) -> int:
            return max(offset + value_end - end, value_end)

        self._alias_ends = {other: moved(at) for other, at in ends.items() if at > start}
        self._alias_ends[name] = value_end
        # Newlines in the value are not lines of the file.
        self._counted = self._aliased_until = moved(self._counted)
        if value.endswith((" ", "\t")):
            self.next_alias_at = value_end
        elif self.next_alias_at > start:
            self.next_alias_at = moved(self.next_alias_at)
        self.offset = start
        return True

    def unterminated(self, what: str, start: int) -> ParseError:
        self.ran_out = True
        return self.error(f"unterminated {what}", start)

    def error(self, message: str, offset: int) -> ParseError:
        text = self.text[:-1]
        line = self.line_at(offset)
        line_start = text.rfind("\n", 0, offset) + 1
        source = text[line_start:].partition("\n")[0]
        message = f"syntax error: {message}{bashisms.hint_for_line(source)}"
        return ParseError(message, self.origin.path, line, offset - line_start + 1, source)
