"""Finding the tilde prefixes of a word, and the `NAME=` that changes where they count."""

from tonga.sh.syntax.nodes import Literal, Parameter, Part, Tilde, Word, is_name


def with_tildes(word: Word) -> Word:
    """`word` with a leading `~` or `~user` marked."""
    first = word[0] if word else None
    if type(first) is not Literal or first.quoted or not first.text.startswith("~"):
        return word
    return (*_marked(first.text, ends_word=len(word) == 1), *word[1:])


def as_assignment_value(word: Word) -> Word:
    """`word` with tildes marked at its start and after each unquoted colon."""
    parts: list[Part] = []
    for index, part in enumerate(word):
        if type(part) is Parameter and part.operator.endswith(("-", "+")) and not part.quoted:
            part.operand = as_assignment_value(_without_tilde(part.operand))
        if type(part) is not Literal or part.quoted or "~" not in part.text:
            parts.append(part)
            continue
        pieces = part.text.split(":")
        for number, piece in enumerate(pieces, 1):
            if number > 1:
                parts.append(Literal(":", False))
            if piece.startswith("~") and (number > 1 or index == 0):
                parts += _marked(piece, ends_word=number < len(pieces) or index == len(word) - 1)
            else:
                parts.append(Literal(piece, False))
    return tuple(parts)


def split_assignment(word: Word) -> tuple[str, Word] | None:
    """The name and value of a word of the form `NAME=value`."""
    first = word[0]
    if type(first) is not Literal or first.quoted:
        return None
    name, equals, rest = first.text.partition("=")
    if not equals or not is_name(name):
        return None
    return name, as_assignment_value((Literal(rest, False), *word[1:]) if rest else word[1:])


def _without_tilde(word: Word) -> Word:
    """Undo `with_tildes`."""
    match word:
        case (Tilde(user=user), Literal(text=path), *rest):
            return (Literal(f"~{user}{path}", False), *rest)
        case (Tilde(user=user),):
            return (Literal(f"~{user}", False),)
    return word


def _marked(text: str, ends_word: bool) -> list[Part]:
    user, slash, rest = text[1:].partition("/")
    if slash:
        return [Tilde(user), Literal(slash + rest, False)]
    # A prefix that runs on into quotes or an expansion is ordinary text.
    return [Tilde(user) if ends_word else Literal(text, False)]
