"""Suggests what a mistyped word was meant to be."""

from collections.abc import Iterable


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that names the nearest spelling, or nothing if none is near."""
    import difflib

    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.lower()[:200], by_lower_case, n=1)
    return f"; did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
