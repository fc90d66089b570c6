"""Backslash escapes, as `$'...'`, `echo` and `printf` each understand them."""

import os
import re

_LETTERS = dict(zip(b"abefnrtv\\", b"\a\b\x1b\f\n\r\t\v\\", strict=True))

DOLLAR_QUOTE = rb"""\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|c\\\\|c.|[abefnrtv\\'"])"""
FORMAT = rb"\\([0-7]{1,3}|[abefnrtv\\])"
ECHO = rb"\\(0[0-7]{0,3}|[1-7][0-7]{0,2}|[abefnrtv\\])"


def unescape(text: str, dialect: bytes) -> str:
    """`text` with the escapes of one of the dialects above replaced."""
    return os.fsdecode(re.sub(dialect, _byte, os.fsencode(text)))


def _byte(escape: re.Match[bytes]) -> bytes:
    body = escape[1]
    if body.isdigit():
        value = int(body, 8) & 0xFF
    elif body.startswith(b"x"):
        value = int(body[1:], 16)
    elif body.startswith(b"c"):
        value = 0x7F if body == b"c?" else body[1] & 0x1F
    else:
        value = _LETTERS.get(body[0], body[0])
    return bytes([value])


def single_quote(text: str) -> str:
    """`text` as a word that the shell reads back unchanged."""
    if "'" not in text:
        return f"'{text}'"
    quoted = "'" + re.sub("'+", r"""'"\g<0>"'""", text)
    return quoted[:-1] if text.endswith("'") else quoted + "'"
