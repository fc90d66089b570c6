"""bashlex's tokenizer, behind one function. No other module knows about bashlex."""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType

WORD = "word"
END = "\0"
"""Ends every text that is parsed, so that looking one character ahead is always safe."""
_NOT_WORD_STARTS = " \t\n;&|<>()#\\" + END

# Operators that only bash has, with the POSIX operator that each one starts with.
_POSIX_PREFIX = {"&>": "&", "&>>": "&", "|&": "|", "<<<": "<<", ";;&": ";;"}


def _import_tokenizer() -> ModuleType:
    """Import the module without its package's `__init__`, which builds LALR tables for 60 ms."""
    spec = PathFinder.find_spec("bashlex")
    if spec is None or "bashlex" in sys.modules:
        return import_module("bashlex.tokenizer")
    package = sys.modules["bashlex"] = ModuleType("bashlex")
    package.__path__ = list(spec.submodule_search_locations or ())
    try:
        return import_module("bashlex.tokenizer")
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "bashlex"]:
            del sys.modules[name]


_bashlex = _import_tokenizer()
_OPERATORS = {id(kind): kind.value for kind in _bashlex.tokentype}


class _NoContext:
    """Stands in for bashlex's parser flags: our grammar knows the context, so none is ever set."""

    def __and__(self, flag: object) -> bool:
        return False

    def __ior__(self, flag: object) -> "_NoContext":
        return self

    def add(self, flag: object) -> None:
        pass

    discard = add


class _Tokenizer(_bashlex.tokenizer):  # type: ignore[name-defined,misc]
    def _readtokenword(self, first: str) -> str:
        """Stop at a word: bashlex's scan loses its quoting, so the word parser reads it."""
        # bashlex takes `<(` for the start of a word.
        return first if first in "<>\0" else WORD

    def read(self, text: str, offset: int) -> tuple[str, int, int]:
        """The kind, start and end of the token at or after `offset`.

        The kind is an operator, a newline, END or WORD. Where a word ends is not yet known.
        """
        start = offset + (text[offset] == " ")
        # Most tokens follow one space or none, and bashlex takes microseconds to see a word
        # or a newline.
        if text[start] not in _NOT_WORD_STARTS:
            return WORD, start, start
        if text[start] == "\n":
            return "\n", start, start + 1
        self._shell_input_line = text
        self._shell_input_line_index = offset
        found = self._readtoken()
        start, end = self._positions.pop(), self._shell_input_line_index
        if found is WORD:
            return WORD, start, end
        if end == len(text):
            return END, end - 1, end - 1
        kind = _OPERATORS.get(id(found), found)
        if kind in _POSIX_PREFIX:
            kind = _POSIX_PREFIX[kind]
            end = start + len(kind)
        return kind, start, end


read_token = _Tokenizer("", _NoContext()).read
