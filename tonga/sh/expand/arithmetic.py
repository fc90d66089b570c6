"""`$(( ))`: expressions over 64-bit integers, compiled to closures."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable

from tonga.sh.expand.parameters import line_number
from tonga.sh.state import State
from tonga.sh.syntax import bashisms
from tonga.sh.syntax.nodes import is_name
from tonga.sh.syntax.scanner import MAX_NESTING

Evaluate = Callable[[], int]
Operation = Callable[[int, int], int]

SLOT = "\0"
"""In an expression's text, stands for a number that is supplied at each evaluation."""

LARGEST = 2**63 - 1
SMALLEST = -(2**63)

_TOKEN = re.compile(r"\w+|(?:<<|>>|[-+*/%&|^<>=!])=|&&|\|\||<<|>>|[^ \t\n]", re.ASCII)
_CONSTANT = r"[ \t\n]*([-+]?)(?:0[xX]([0-9a-fA-F]+)|(0[0-7]*)|([1-9][0-9]{0,99}))[ \t\n]*"


class BadExpression(Exception):
    pass


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def _remainder(left: int, right: int) -> int:
    return left % abs(right) if left >= 0 else -(-left % abs(right))


_BINARY: dict[str, tuple[int, Operation]] = {
    "*": (10, operator.mul),
    "/": (10, _divide),
    "%": (10, _remainder),
    "+": (9, operator.add),
    "-": (9, operator.sub),
    "<<": (8, lambda left, right: left << (right & 63)),
    ">>": (8, lambda left, right: left >> (right & 63)),
    "<": (7, operator.lt),
    "<=": (7, operator.le),
    ">": (7, operator.gt),
    ">=": (7, operator.ge),
    "==": (6, operator.eq),
    "!=": (6, operator.ne),
    "&": (5, operator.and_),
    "^": (4, operator.xor),
    "|": (3, operator.or_),
}
_STRENGTH = {"||": 1, "&&": 2} | {symbol: entry[0] for symbol, entry in _BINARY.items()}
_ASSIGNMENTS = frozenset({"=", "*=", "/=", "%=", "+=", "-=", "<<=", ">>=", "&=", "^=", "|="})
_UNARY: dict[str, Callable[[int], int]] = {
    "+": operator.pos,
    "-": lambda value: _wrapped(-value),
    "~": lambda value: -1 - value,
    "!": operator.not_,
}


def _wrapped(value: int) -> int:
    return (value - SMALLEST) % 2**64 + SMALLEST


def is_plain_number(text: str) -> bool:
    """Whether `text` is a number in range that Python reads and writes as the shell does."""
    return text.isdigit() and text.isascii() and len(text) < 19 and (text[0] != "0" or text == "0")


def parse_integer(text: str) -> int | None:
    """The value of a decimal, octal or hexadecimal constant, which may be out of range."""
    if is_plain_number(text):
        return int(text)
    found = re.fullmatch(_CONSTANT, text)
    if not found:
        return None
    sign, hexadecimal, octal, decimal = found.groups()
    return int(sign + (hexadecimal or octal or decimal), 16 if hexadecimal else 8 if octal else 10)


def compile_expression(sh: State, text: str, slots: list[int]) -> Evaluate:
    """Raises BadExpression. A comparison's result is a bool, so format results with `%d`."""
    return _Compiler(sh, text, slots).whole()


def error_for(sh: State, problem: object, text: str) -> Exception:
    bash = re.search(r"\+\+|--|\*\*|[,#[]", text)
    hint = f" ({bashisms.advice(bash[0])})" if bash and isinstance(problem, BadExpression) else ""
    return sh.error(f'arithmetic expression: {problem}: "{text}"{hint}')


class _Compiler:
    def __init__(self, sh: State, text: str, slots: list[int]) -> None:
        self._sh = sh
        self._tokens: list[str] = ["", "", *reversed(_TOKEN.findall(text))]
        self._slots = slots
        self._slots_used = 0
        self._depth = 0
        self._constants: dict[Evaluate, int] = {}

    def whole(self) -> Evaluate:
        evaluate = self._assignment()
        self._expect("")
        return evaluate

    def _expect(self, token: str) -> None:
        found = self._tokens.pop()
        if found != token:
            raise BadExpression(f"expecting '{token}'" if token else f"unexpected '{found}'")

    def _nested(self, parse: Callable[[], Evaluate]) -> Evaluate:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise BadExpression(f"nested more than {MAX_NESTING} levels deep")
        evaluate = parse()
        self._depth -= 1
        return evaluate

    def _assignment(self) -> Evaluate:
        tokens = self._tokens
        if tokens[-2] not in _ASSIGNMENTS or not is_name(tokens[-1]):
            return self._conditional()
        name, symbol = tokens.pop(), tokens.pop()
        compute = self._nested(self._assignment)
        if symbol != "=":
            compute = self._combine(symbol[:-1], self._variable(name), compute)
        store = self._sh.variables.set

        def assign() -> int:
            value = compute()
            store(name, str(+value))
            return value

        return assign

    def _conditional(self) -> Evaluate:
        condition = self._binary(1)
        if self._tokens[-1] != "?":
            return condition
        self._tokens.pop()
        if_true = self._nested(self._assignment)
        self._expect(":")
        if_false = self._nested(self._conditional)
        return lambda: if_true() if condition() else if_false()

    def _binary(self, weakest: int) -> Evaluate:
        left = self._operand()
        while (strength := _STRENGTH.get(self._tokens[-1], 0)) >= weakest:
            symbol = self._tokens.pop()
            left = self._combine(symbol, left, self._binary(strength + 1))
        return left

    def _combine(self, symbol: str, left: Evaluate, right: Evaluate) -> Evaluate:
        if symbol == "&&":
            return lambda: 1 if left() and right() else 0
        if symbol == "||":
            return lambda: 1 if left() or right() else 0
        operation = _BINARY[symbol][1]
        constant = self._constants.get(right)

        def general() -> int:
            value = operation(left(), right())
            return value if SMALLEST <= value <= LARGEST else _wrapped(value)

        if constant is None:
            return general

        def with_constant() -> int:
            value = operation(left(), constant)
            return value if SMALLEST <= value <= LARGEST else _wrapped(value)

        def increased() -> int:
            value = left() + constant
            return value if value <= LARGEST else _wrapped(value)

        return increased if symbol == "+" else with_constant

    def _operand(self) -> Evaluate:
        token = self._tokens.pop()
        if token == "(":
            inner = self._nested(self._assignment)
            self._expect(")")
            return inner
        if token in _UNARY:
            operation, operand = _UNARY[token], self._nested(self._operand)
            return lambda: operation(operand())
        if token == SLOT:
            slots, index = self._slots, self._slots_used
            self._slots_used += 1
            return lambda: slots[index]
        return self._variable(token) if is_name(token) else self._constant(token)

    def _constant(self, token: str) -> Evaluate:
        parsed = parse_integer(token)
        if parsed is None:
            raise BadExpression(f"unexpected '{token}'" if token else "expecting an operand")
        value = min(parsed, LARGEST)

        def constant() -> int:
            return value

        self._constants[constant] = value
        return constant

    def _variable(self, name: str) -> Evaluate:
        sh = self._sh
        lookup = sh.variables.values.get

        def variable() -> int:
            text = lookup(name, "")
            # `is_plain_number`, without the cost of a call.
            if "1" <= text < ":" and len(text) < 19 and text.isdecimal():
                return int(text)
            return 0 if text == "0" else _unusual_value(sh, name)

        return variable


def _unusual_value(sh: State, name: str) -> int:
    text = sh.variables.values.get(name, line_number(sh) if name == "LINENO" else None)
    if text is None and sh.options.nounset:
        raise sh.error(f"{name}: parameter not set")
    value = parse_integer(text) if text and text.strip() else 0
    if value is None or not SMALLEST <= value <= LARGEST:
        raise sh.error(f"illegal number: {text}")
    return value
