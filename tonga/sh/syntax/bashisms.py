"""Recognising bash's syntax, to say what to do about it."""

import re

_ADVICE = "is bash syntax; start the script with #!/bin/bash to use it"

_IN_A_LINE = (
    (r"\[\[\s", "[["),
    (r"(?<![$(])\(\(", "(("),
    (r"(?:^|[\s;])function\s+\S", "function"),
    (r"\w\+?=\(", "an array"),
    (r"<<<", "<<<"),
    (r"<\(", "<("),
    (r">\(", ">("),
    (r"\|&", "|&"),
    (r"&>", "&>"),
    (r";;&", ";;&"),
    (r"[?*+@!]\(.*\|", "an extended pattern"),
    (r"(?:^|[\s;])select\s+\w+\s+in\b", "select"),
)

_COMMAND = (
    r"(\[\[|function|source|declare|typeset|let|shopt|pushd|popd|mapfile|readarray|builtin)$"
    r"|\w+(\[.*\])?\+=|\w+\[.*\]="
)

_PARAMETER = r"\$\{(![\w@*]|#?\w+\[|(\w+|[@*])([/^,@]|:[^}]))"

KEYWORDS = frozenset({"[[", "function"})
"""Commands whose absence must stop the script: as a mere status 127, `if [[` would be false."""


def advice(construct: str) -> str:
    return f"{construct} {_ADVICE}"


def hint_for_line(line: str) -> str:
    """What to add to the message of a syntax error in `line`."""
    found = (construct for pattern, construct in _IN_A_LINE if re.search(pattern, line))
    return next((f" ({advice(construct)})" for construct in found), "")


def hint_for_command(name: str) -> str:
    """What to add to the message that `name` was not found."""
    return f" ({advice('this')})" if re.match(_COMMAND, name) else ""


def hint_for_parameter(text: str) -> str:
    """What to add to the message that `text` is a bad substitution."""
    return f" ({advice('this')})" if re.match(_PARAMETER, text) else ""
