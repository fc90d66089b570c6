"""What the form of a word says about its expansion."""

from collections.abc import Iterator

from tonga.sh.syntax import nodes
from tonga.sh.syntax.nodes import Literal, Parameter, Part, Word


def constant_text(word: Word) -> str | None:
    """The text of a word that has no expansions."""
    text = ""
    for part in word:
        if type(part) is not Literal:
            return None
        text += part.text
    return text


def is_choice(part: Parameter) -> bool:
    """Whether the result may be the operand itself, with its own quoting."""
    return part.operator.endswith(("-", "+"))


def _all_parts(word: Word) -> Iterator[Part]:
    for part in word:
        yield part
        if type(part) is Parameter:
            yield from _all_parts(part.operand)
        elif type(part) is nodes.Arithmetic:
            yield from _all_parts(part.expression)
        elif type(part) is nodes.Joined:
            for inner in part.words:
                yield from _all_parts(inner)


def substitutes(word: Word) -> bool:
    """Whether expanding `word` can run commands."""
    if len(word) == 1 and type(word[0]) is Literal:
        return False
    return any(type(part) is nodes.Substitution for part in _all_parts(word))


def may_affect_splitting(word: Word) -> bool:
    """Whether expanding `word` can change IFS, or the files that a pattern matches."""
    return any(
        type(part) is nodes.Substitution
        or (type(part) is Parameter and part.name == "IFS")
        or (type(part) is Literal and "IFS" in part.text)
        for part in _all_parts(word)
    )


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or ("[" in text and text != "[")


def _may_be_pattern(word: Word) -> bool:
    for part in word:
        if type(part) is Literal and not part.quoted:
            text = part.text
            if has_wildcard(text) or (text == "[" and len(word) > 1):
                return True
    return False


def may_be_list(part: Part) -> bool:
    """Whether the part can bring the boundaries between positional parameters with it."""
    if type(part) is not Parameter:
        return False
    if part.operator != "length" and (part.name == "@" or (part.name == "*" and not part.quoted)):
        return True
    return is_choice(part) and any(may_be_list(inner) for inner in part.operand)


def is_one_field(word: Word) -> bool:
    for part in word:
        if type(part) is not Literal and (not part.quoted or may_be_list(part)):
            return False
    return not _may_be_pattern(word)


def constant_field(word: Word) -> str | None:
    """The field that a word always expands to, if there is one."""
    if len(word) == 1 and type(part := word[0]) is Literal:
        return part.text if part.quoted or not has_wildcard(part.text) else None
    text = constant_text(word)
    return None if text is None or _may_be_pattern(word) else text


def is_lone_expansion(word: Word) -> bool:
    """Whether the word's fields come from splitting one string."""
    if len(word) != 1 or may_be_list(part := word[0]) or part.quoted or type(part) is Literal:
        return False
    if type(part) is Parameter and is_choice(part):
        return not any(inner.quoted or type(inner) is Parameter for inner in part.operand)
    return True


def is_repeatable(word: Word) -> bool:
    """Whether the word only joins text and parameters, so that expanding it twice does no harm."""
    for part in word:
        if type(part) is Parameter:
            if may_be_list(part) or part.operator.endswith("=") or not is_repeatable(part.operand):
                return False
        elif type(part) is not Literal:
            return False
    return True
