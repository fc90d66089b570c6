"""Makes any text safe to show: on a terminal, and in XML."""

import re

_UNSHOWABLE = "[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
"""Slow to compile, and a run of quiet tests never needs it."""
_NEEDS_CARE = re.compile(r"""[^ !#-%'-;=?-~]""")
_CONTROL_PICTURES = 0x2400


def visible(text: str) -> str:
    """Control characters become their pictures, as ␛, and bytes that aren't UTF-8 become \\xff."""
    return re.sub(_UNSHOWABLE, _stand_in, text)


def one_line(text: str) -> str:
    return text if text.isprintable() else visible(text).replace("\n", "␊").replace("\t", "␉")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x20:
        return chr(_CONTROL_PICTURES + code)
    if code == 0x7F:
        return "␡"
    return f"\\x{code - 0xDC00:02x}" if 0xDC80 <= code <= 0xDCFF else f"\\u{code:04x}"


def content(text: str) -> str:
    if not _NEEDS_CARE.search(text):
        return text
    return visible(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def attribute(text: str) -> str:
    if not _NEEDS_CARE.search(text):
        return text
    return content(one_line(text)).replace('"', "&quot;")


def attributes(values: dict[str, object]) -> str:
    """Each attribute that has a value, after a space."""
    return "".join(
        [f' {name}="{attribute(str(v))}"' for name, v in values.items() if v not in (None, "")]
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
