"""Keyword expressions, as -k takes them."""

import re
from collections.abc import Callable, Collection

from tonga.model import UserError
from tonga.suite import limits
from tonga.suite.spelling import suggestion

Predicate = Callable[[Collection[str]], bool]

_WORDS = {"not": "!", "and": "&", "or": "|", "&&": "&", "||": "|"}
_END = "the end"


def normal(keyword: str) -> str:
    if not keyword.isascii():
        import unicodedata

        keyword = unicodedata.normalize("NFC", keyword)
    return keyword.casefold().replace("-", "_")


def parse_expression(text: str, known: Collection[str]) -> Predicate:
    """A test for sets of normalised keywords. Raises UserError."""
    try:
        return _Parser(text, known).whole()
    except ValueError as problem:
        shown = text if len(text) < 200 else text[:200] + "..."
        raise UserError(f"-k '{shown}': {problem}") from None


class _Parser:
    def __init__(self, text: str, known: Collection[str]) -> None:
        if "," in text:
            both, either = (re.sub(r"\s*,\s*", sign, text[:200]) for sign in "&|")
            raise ValueError(f"a comma could mean two things: write '{both}' or '{either}'")
        tokens = re.findall(r"&&|\|\||[!&|()]|[^\s!&|()]+", text)
        self._tokens = [_END, *(_WORDS.get(token.lower(), token) for token in reversed(tokens))]
        self._known = known

    def whole(self) -> Predicate:
        predicate = self._either(0)
        if self._tokens[-1] != _END:
            raise ValueError(f"expected & or | before '{self._tokens[-1]}'")
        return predicate

    def _take(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found:
            self._tokens.pop()
        return found

    def _either(self, depth: int) -> Predicate:
        terms = [self._both(depth)]
        while self._take("|"):
            terms.append(self._both(depth))
        return lambda keywords: any(term(keywords) for term in terms)

    def _both(self, depth: int) -> Predicate:
        terms = [self._term(depth)]
        while self._take("&"):
            terms.append(self._term(depth))
        return lambda keywords: all(term(keywords) for term in terms)

    def _term(self, depth: int) -> Predicate:
        if depth > limits.EXPRESSION_DEPTH:
            raise ValueError(f"nested deeper than the limit of {limits.EXPRESSION_DEPTH}")
        if self._take("!"):
            negated = self._term(depth + 1)
            return lambda keywords: not negated(keywords)
        if self._take("("):
            inner = self._either(depth + 1)
            if not self._take(")"):
                raise ValueError("a ( has no )")
            return inner
        keyword = self._keyword(self._tokens.pop())
        return lambda keywords: keyword in keywords

    def _keyword(self, token: str) -> str:
        if token in ("&", "|", ")", _END):
            raise ValueError(f"expected a keyword before {token}")
        if normal(token) not in self._known:
            hint = suggestion(normal(token), self._known)
            raise ValueError(
                f"no test has the keyword '{token}'"
                + (hint or "; if that is as it should be, add it to KEYWORDS in tonga.sh")
            )
        return normal(token)
