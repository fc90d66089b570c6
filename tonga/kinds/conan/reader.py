"""Hands out a script's lines, and finds where the Java code in one ends."""

import re

from tonga.kinds.conan.script import MOST_BRACKETS, MOST_BYTES, Java, ScriptError

_GAP = re.compile(r"\s+|(?:#|//).*|/\*[\s\S]*?\*/")
_TOKEN = re.compile(
    r"""(?P<comment> (?:\#|//).* | /\*[\s\S]*?\*/ )
      | "{3} (?:\\[\s\S]|[^\\])*? "{3} | "(?!"") (?:\\.|[^"\\\n])* " | ' (?:\\.|[^'\\\n])* '
      | (?P<unclosed> ["'] | /\* )
      | [\w$]+ | [\s\S]""",
    re.VERBOSE,
)
_OR = re.compile(r"(?<=\s)or(?=\s|\Z)")
_REST = re.compile(r".*")
_CHECK = r"(?<=\s)(?i:returns|throws|completes|never\s+completes)(?![\w$.])"
_AT_CHECK = re.compile(_CHECK)
_CLAUSE = re.compile(rf"(?:(?!{_CHECK})[^#/\n])*")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def read_text(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        text = file.read(MOST_BYTES + 1)
    if len(text) > MOST_BYTES:
        raise ScriptError(1, f"larger than the limit of {MOST_BYTES >> 20} MiB")
    if bad := re.search("[\0\udc80-\udcff]", text):
        raise ScriptError(text.count("\n", 0, bad.start()) + 1, "not UTF-8 text: save it as that")
    return text


class Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self.line = 1

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
            self.line += match[0].count("\n")
        return match

    def is_at(self, text: str) -> bool:
        return self._text.startswith(text, self._at)

    def next_statement(self) -> bool:
        """Skip blanks and comments, and say whether anything is left."""
        while self.take(_GAP):
            pass
        return self._at < len(self._text)

    def prose(self) -> str:
        """The rest of the line, with single spaces. Here a comment's mark must stand alone."""
        return re.split("(?:^| )(?:#|//) ", self._spaced(_REST))[0]

    def clause(self) -> str:
        """The line up to the next check."""
        return self._spaced(_CLAUSE).rstrip(",; ")

    def _spaced(self, pattern: re.Pattern[str]) -> str:
        match = self.take(pattern)
        return " ".join(match[0].split()) if match else ""

    def words(self) -> list[str]:
        """The rest of the line, in which commas and colons are as good as spaces."""
        return re.findall(r"[^\s,:;]+", re.split("#|//", self.prose())[0])

    def java(self) -> Java:
        """The line up to the next check, and further lines for as long as a bracket is open."""
        first, parts = self.line, [[""]]
        while self._at < len(self._text) and not self.is_at("\n"):
            if _AT_CHECK.match(self._text, self._at):
                break
            if self.take(_OR):
                parts.append([])
            else:
                parts[-1].append(self._piece())
        return Java(first, ["".join(part) for part in parts])

    def block(self) -> Java:
        """What is between the brace that comes next and its partner."""
        block = Java(self.line, [self._piece()[1:-1]])
        if self.words():
            raise ScriptError(self.line, f"nothing may follow the end of line {block.line}'s block")
        return block

    def _piece(self) -> str:
        """One token, or a pair of brackets with all that is in it."""
        texts: list[str] = []
        brackets: list[tuple[str, int]] = []
        while token := self.take(_TOKEN):
            self._balance(token, brackets)
            texts.append(" " + "\n" * token[0].count("\n") if token["comment"] else token[0])
            if not brackets:
                return "".join(texts)
        raise ScriptError(brackets[-1][1], f"this {brackets[-1][0]} is never closed")

    def _balance(self, token: re.Match[str], brackets: list[tuple[str, int]]) -> None:
        text = token[0]
        if token["unclosed"]:
            raise ScriptError(self.line, f"this {text} is never closed")
        if text in _CLOSERS:
            brackets.append((text, self.line))
            if len(brackets) > MOST_BRACKETS:
                raise ScriptError(self.line, f"brackets nest past the limit of {MOST_BRACKETS}")
        elif text in _CLOSERS.values():
            if not brackets:
                raise ScriptError(self.line, f"this {text} closes nothing")
            opener, line = brackets.pop()
            if _CLOSERS[opener] != text:
                raise ScriptError(line, f"this {opener} meets a {text} on line {self.line}")
