"""Reads the lengths of time that settings give."""

import re

_SECONDS = {"": 1, "ms": 0.001, "s": 1, "m": 60, "h": 3600}


def parse_duration(name: str, text: str) -> float:
    """The seconds in the setting `name`. Raises ValueError."""
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+) ?(ms|[smh]?)", text.strip().lower())
    if not match or not float(match[1]):
        raise ValueError(f"{name}={text}: give a time above zero, such as 30, 90s, 5m or 2h")
    return float(match[1]) * _SECONDS[match[2]]
