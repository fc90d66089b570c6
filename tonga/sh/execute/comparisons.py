"""`[ A OPERATOR B ]`, `[ -n A ]` and `[ -z A ]`, decided without building a command.

These run in nearly every loop. Operands that are not plain go to the builtin after all.
"""

import operator
from collections.abc import Callable

from tonga.sh.execute.dispatch import call_builtin
from tonga.sh.expand.fields import Expander
from tonga.sh.expand.shapes import constant_field, is_lone_expansion, is_one_field
from tonga.sh.state import Run
from tonga.sh.syntax.nodes import Simple, Word

NUMERIC: dict[str, Callable[[int, int], bool]] = {
    "-eq": operator.eq,
    "-ne": operator.ne,
    "-lt": operator.lt,
    "-le": operator.le,
    "-gt": operator.gt,
    "-ge": operator.ge,
}
_MAX_SAFE_DIGITS = 18


def compile_comparison(
    expander: Expander, node: Simple, name: str, tested: bool, in_full: Run
) -> Run | None:
    """None unless `node` is a `test` or `[` of one of the simple forms."""
    words = node.words[1:]
    if name == "[" and not (words and constant_field(words.pop()) == "]"):
        return None
    symbol = constant_field(words.pop(-2)) if len(words) in (2, 3) else None
    if not symbol or not all(is_one_field(word) or is_lone_expansion(word) for word in words):
        return None
    comparison = _Comparison(expander, node, name, symbol, words, tested)
    if len(words) == 1:
        return comparison.emptiness(in_full) if symbol in ("-n", "-z") else None
    if symbol in NUMERIC:
        return comparison.of_numbers(in_full)
    return comparison.of_strings(in_full) if symbol in ("=", "!=") else None


class _Comparison:
    def __init__(
        self,
        expander: Expander,
        node: Simple,
        name: str,
        symbol: str,
        words: list[Word],
        tested: bool,
    ) -> None:
        self.sh = expander.sh
        self.expander = expander
        self.place = node.place
        self.name = name
        self.symbol = symbol
        self.words = words
        self.splits = [not is_one_field(word) for word in words]
        self.closer = ["]"] if name == "[" else []
        self.tested = tested

    def of_numbers(self, in_full: Run) -> Run:
        sh, place, name, compare = self.sh, self.place, self.name, NUMERIC[self.symbol]
        options, functions, variables = sh.options, sh.functions, sh.variables
        left, right = map(self.expander.string, self.words)

        def run() -> int:
            if options.xtrace or name in functions:
                return in_full()
            sh.place = place
            a, b = left(), right()
            both = a + b
            if not (a and b and both.isdigit() and both.isascii()):
                return self._by_builtin(a, b)
            if len(both) > _MAX_SAFE_DIGITS or variables.splits_digits:
                return self._by_builtin(a, b)
            if compare(int(a), int(b)):
                sh.status = 0
                return 0
            return self._false([name, a, self.symbol, b])

        return run

    def of_strings(self, in_full: Run) -> Run:
        sh, place, name, if_equal = self.sh, self.place, self.name, self.symbol == "="
        options, functions, variables = sh.options, sh.functions, sh.variables
        left, right = map(self.expander.string, self.words)
        splits = any(self.splits)

        def run() -> int:
            if options.xtrace or name in functions:
                return in_full()
            sh.place = place
            a, b = left(), right()
            if not a.isascii() or (
                splits and not (a and b and variables.field_breakers.isdisjoint(a + b))
            ):
                return self._by_builtin(a, b)
            if (a == b) is if_equal:
                sh.status = 0
                return 0
            return self._false([name, a, self.symbol, b])

        return run

    def emptiness(self, in_full: Run) -> Run | None:
        sh, place, name, if_empty = self.sh, self.place, self.name, self.symbol == "-z"
        if any(self.splits):
            return None
        options, functions = sh.options, sh.functions
        operand = self.expander.string(self.words[0])

        def run() -> int:
            if options.xtrace or name in functions:
                return in_full()
            sh.place = place
            text = operand()
            if (not text) is if_empty:
                sh.status = 0
                return 0
            return self._false([name, self.symbol, text])

        return run

    def _false(self, argv: list[str]) -> int:
        sh = self.sh
        sh.blamed = (self.place, argv + self.closer, 1, sh.calls, "")
        sh.status = 1
        return 1 if self.tested else sh.settle(1)

    def _by_builtin(self, a: str, b: str) -> int:
        sh, split = self.sh, self.expander.split_value
        left, right = split(a) if self.splits[0] else [a], split(b) if self.splits[1] else [b]
        argv = [self.name, *left, self.symbol, *right, *self.closer]
        sh.status = call_builtin(sh, sh.builtins[self.name], argv)
        return sh.status if self.tested else sh.settle(sh.status)
