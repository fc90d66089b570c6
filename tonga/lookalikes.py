"""Explains texts that differ, though they look the same in an editor."""

import os
import unicodedata


def hidden_difference(one: str, other: str) -> str:
    """The cause, or nothing if the texts are equal or plainly differ."""
    if one == other or (one.isascii() and other.isascii()):
        return ""
    if unicodedata.normalize("NFC", one) == unicodedata.normalize("NFC", other):
        return "one has its accents as separate characters, as macOS may write them"
    if one.replace("\xa0", " ") == other.replace("\xa0", " "):
        return "one has a no-break space where the other has a space"
    if one == _from_windows(other) or other == _from_windows(one):
        return "one is in Latin-1 or Windows-1252, and the other in UTF-8"
    return ""


def remark(one: str, other: str) -> str:
    """`hidden_difference`, as the end of a message."""
    cause = hidden_difference(one, other)
    return f" ({cause})" if cause else ""


def _from_windows(text: str) -> str:
    return os.fsencode(text).decode("cp1252", errors="replace")
