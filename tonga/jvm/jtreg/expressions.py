"""The expressions of @requires. Every value is text, as in jtreg."""

import operator
import re
from collections.abc import Callable

Lookup = Callable[[str], str]
Expression = Callable[[Lookup], str]

_DEEPEST = 100
_TOKEN = re.compile(r"""\s*("(?:[^"\\]|\\[bfnrt\\'"])*"|\d+[kKmMgG]?|[^\W\d_][\w.]*|[<>=!~]=|\S)""")
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_SCALES = {"k": 2**10, "m": 2**20, "g": 2**30}
_LEVELS = (("|",), ("&",), ("==", "!=", "~="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
_ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    # Java rounds towards zero.
    "/": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    "%": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
}


class BadExpression(Exception):
    pass


def parse(text: str, is_known: Callable[[str], bool]) -> Expression:
    tokens = ["", *reversed(_TOKEN.findall(text))]
    expression = _Parser(tokens, is_known).level(0, 0)
    if tokens[-1]:
        raise BadExpression(f"unexpected {tokens[-1]}")
    return expression


def truth(value: str) -> bool:
    if value not in ("true", "false"):
        raise BadExpression(f"{value} is neither true nor false")
    return value == "true"


class _Parser:
    def __init__(self, tokens: list[str], is_known: Callable[[str], bool]) -> None:
        self._tokens = tokens
        self._is_known = is_known

    def level(self, level: int, depth: int) -> Expression:
        if level == len(_LEVELS):
            return self._term(depth)
        first, rest = self.level(level + 1, depth), []
        while self._tokens[-1] in _LEVELS[level]:
            rest.append((self._tokens.pop(), self.level(level + 1, depth)))

        def evaluate(lookup: Lookup) -> str:
            value = first(lookup)
            for sign, right in rest:
                value = _apply(sign, value, right, lookup)
            return value

        return evaluate if rest else first

    def _term(self, depth: int) -> Expression:
        if depth > _DEEPEST:
            raise BadExpression(f"nested deeper than the limit of {_DEEPEST}")
        token = self._tokens.pop()
        if token == "!":
            negated = self._term(depth + 1)
            return lambda lookup: _text(not truth(negated(lookup)))
        if token == "(":
            inner = self.level(0, depth + 1)
            if self._tokens.pop() != ")":
                raise BadExpression("a ( has no )")
            return inner
        if token[:1].isalpha() and token.lower() not in ("true", "false"):
            if not self._is_known(token):
                raise BadExpression(f"unknown name {token}; requires.properties declares names")
            return lambda lookup: lookup(token)
        value = _literal(token)
        return lambda lookup: value


def _literal(token: str) -> str:
    if len(token) > 1 and token.startswith('"'):
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
    if not token[:1].isalnum():
        raise BadExpression(f"expected a value before {token or 'the end'}")
    scale = _SCALES.get(token[-1].lower())
    return str(_number(token[:-1]) * scale) if scale else token


def _apply(sign: str, left: str, right: Expression, lookup: Lookup) -> str:
    if sign in "&|":
        return left if truth(left) == (sign == "|") else _text(truth(right(lookup)))
    value = right(lookup)
    if sign in ("==", "!="):
        return _text((left.lower() == value.lower()) == (sign == "=="))
    try:
        if sign == "~=":
            return _text(re.fullmatch(value, left) is not None)
        return _text(_ON_NUMBERS[sign](_number(left), _number(value)))
    except (re.error, ZeroDivisionError) as problem:
        raise BadExpression(f"{left} {sign} {value}: {problem}") from None


def _number(value: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,19}", value):
        raise BadExpression(f"{value} is not a number")
    return int(value)


def _text(value: int) -> str:
    return str(value).lower()
