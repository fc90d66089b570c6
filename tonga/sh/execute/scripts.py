"""Running source text, one complete command at a time."""

import os
import re

from tonga.sh.errors import ParseError, ShellError, ShellExit
from tonga.sh.execute.analysis import last_places
from tonga.sh.execute.compiler import Compiler
from tonga.sh.state import Run, State
from tonga.sh.syntax.nodes import Node, Place
from tonga.sh.syntax.parser import Parser
from tonga.sh.syntax.scanner import clean_source

SYNTAX_ERROR = 2
_CACHED_EVALS = 1024
_UTF_16_MARKS = (os.fsdecode(b"\xff\xfe"), os.fsdecode(b"\xfe\xff"))
_CURLY_VALUE = r"(?m)^([ \t]*(?:export +)?\w+=)[\u2018\u2019\u201c\u201d].*"

# How scripts make arrays. Each text is new, so it would be parsed and compiled every time.
_PLAIN_ASSIGNMENT = re.compile(
    r'([A-Za-z_]\w*)=(?:([-\w./,:+@%]*)|("?)\$(\{)?([A-Za-z_]\w*)(?(4)\})\3)', re.ASCII
).fullmatch


def read_source(path: str, settings: bool = False) -> str:
    """In a file of `settings`, a CR that ends a line is never data."""
    with open(path, "rb", buffering=0) as file:
        text = clean_source(os.fsdecode(file.readall()))
    return text.replace("\r\n", "\n") if settings else text


def checked_source(path: str, settings: bool) -> str:
    """Raises ParseError for a file that an editor has spoilt."""
    text = read_source(path, settings)
    if text.startswith(_UTF_16_MARKS):
        raise ParseError("the file is saved as UTF-16: save it as UTF-8", path, 1, 1, "")
    if settings and not text.isascii() and (curly := re.search(_CURLY_VALUE, text)):
        line = text.count("\n", 0, curly.start()) + 1
        cause = "the value starts with a curly quote: use ' or \""
        raise ParseError(cause, path, line, len(curly[1]) + 1, curly[0])
    return text


def report(sh: State, error: ParseError) -> ShellError:
    sh.write_error(f"{error}\n")
    place = Place(error.path, error.line, error.source.strip(), sh.place.library)
    sh.blamed = (place, [], SYNTAX_ERROR, sh.calls, error.message)
    return ShellError(SYNTAX_ERROR)


class ScriptRunner:
    def __init__(self, sh: State) -> None:
        self.sh = sh
        self.compiler = Compiler(sh)
        self._evals: dict[tuple[str, Place], Run] = {}

    def run_parsed(self, parser: Parser, status: int = 0, is_whole_life: bool = False) -> int:
        """Run all that `parser` reads. With `is_whole_life`, the shell ends after that."""
        sh = self.sh
        while node := self._next(parser, echoes=sh.options.verbose and not is_whole_life):
            if is_whole_life and not parser.text[parser.offset : -1].strip():
                sh.last_places = last_places(node)
            try:
                status = self.run_node(node)
            except ShellExit:
                # `set -n` stops the commands but not the checking of syntax.
                if not sh.options.noexec:
                    raise
                status = 0
        return status

    def run_node(self, node: Node) -> int:
        sh = self.sh
        if sh.options.noexec:
            return 0
        try:
            return self.compiler.compile(node)()
        except ShellError as error:
            if not sh.options.interactive or sh.depth or sh.forked:
                raise
            sh.status = error.status
            return error.status

    def evaluate(self, text: str) -> int:
        """Run `text` as part of the current command. A loop's `eval` is parsed only once."""
        sh, status = self.sh, 0
        if not sh.options.xtrace and (simple := _PLAIN_ASSIGNMENT(text)):
            name, literal, _, _, source = simple.groups()
            value = literal if source is None else sh.variables.values.get(source)
            if value is not None:
                sh.variables.set(name, value)
                return 0
        key = (text, sh.place)
        if key in self._evals and not sh.aliases and not sh.options.noexec:
            return self._evals[key]()
        parser = Parser(text, sh.place, sh.aliases)
        is_first = True
        while not sh.options.noexec and (node := self._next(parser, echoes=False)):
            run = self.compiler.compile(node)
            if is_first and parser.offset >= len(text) and not sh.aliases:
                if len(self._evals) >= _CACHED_EVALS:
                    self._evals.clear()
                self._evals[key] = run
                return run()
            status, is_first = run(), False
        return status

    def _next(self, parser: Parser, echoes: bool) -> Node | None:
        start = parser.offset
        try:
            node = parser.next_command()
        except ParseError as error:
            raise report(self.sh, error) from None
        if echoes:
            self.sh.write_error(parser.text[start : parser.offset])
        return node
