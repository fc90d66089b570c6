"""Suggests what a mistyped word was meant to be."""

from collections.abc import Iterable


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that names the nearest spelling, or nothing if none is near."""
    import difflib

    from tonga.lookalikes import remark

    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.lower()[:200], by_lower_case, n=1)
    if not nearest:
        return ""
    choice = by_lower_case[nearest[0]]
    return f"; did you mean '{choice}'?{remark(word, choice)}"
