"""What the form of a word says about its expansion."""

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


def substitutes(word: Word) -> bool:
    """Whether expanding `word` can run commands."""
    for part in word:
        if type(part) is nodes.Substitution:
            return True
        if type(part) is nodes.Parameter and substitutes(part.operand):
            return True
        if type(part) is nodes.Arithmetic and substitutes(part.expression):
            return True
    return False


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
