"""Keeps the values of secret variables out of everything that tonga records."""

import os
import re
from collections.abc import Iterable, Mapping

SHORTEST_MASKED = 8
"""Replacing a shorter value would garble ordinary text, and so reveal it."""

_SECRET_NAME = re.compile(r"token(?!i[sz])|passw(or)?d|secret|credential|(private|api)_?key", re.I)
_LINE_OF_A_KEY = r"(?m)^[ \t]*(\S{16,})[ \t\r]*$"
"""A shorter line of a secret, or one of several words, may well be ordinary text."""
_declared: set[str] = set()


def declare_secret(name: str) -> None:
    """Make a name a secret's, as `ask --secret` does: in this process, and in its later forks."""
    _declared.add(name)


def is_secret(name: str) -> bool:
    return name in _declared or _SECRET_NAME.search(name) is not None


def secrets_among(variables: Mapping[str, str]) -> dict[str, str]:
    """The values that must be masked, each with its variable's name."""
    return {
        value: name
        for name, value in variables.items()
        if len(value) >= SHORTEST_MASKED and is_secret(name)
    }


def with_secrets(variables: Mapping[str, str], secrets: Mapping[str, str]) -> dict[str, str]:
    """Variables to pass on, with the secrets in them under keys that no name can have."""
    return {**variables, **{f"={value}": name for value, name in secrets.items()}}


def split_secrets(mixed: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Undoes `with_secrets`."""
    variables = {key: value for key, value in mixed.items() if key[0] != "="}
    return variables, {key[1:]: name for key, name in mixed.items() if key[0] == "="}


class Mask:
    """Replaces values by `$NAME`, the longest value first."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._stand_ins = {
            os.fsencode(form): os.fsencode(f"${name}")
            for value, name in names.items()
            for form in _forms(value)
        }
        self._values = sorted(self._stand_ins, key=len, reverse=True)

    def plus(self, names: Mapping[str, str]) -> "Mask":
        return Mask({**self._names, **names}) if names else self

    def within(self, variables: Mapping[str, str]) -> dict[str, str]:
        """Its values that occur in these variables, each with its name."""
        text = "\0".join(variables.values())
        return {value: name for value, name in self._names.items() if value in text}

    def data(self, data: bytes) -> bytes:
        for value in self._values:
            data = data.replace(value, self._stand_ins[value])
        return data

    def text(self, text: str) -> str:
        return os.fsdecode(self.data(os.fsencode(text))) if text and self._values else text

    def safe_cut(self, data: bytes) -> int:
        """How much of a stream's pending bytes can be masked without splitting a value."""
        if not self._values:
            return len(data)
        return self._outside_values(data, max(0, len(data) - len(self._values[0]) + 1))

    def prompt_cut(self, data: bytes) -> int:
        """As `safe_cut`, but it holds back only what may be a value's start, so prompts show."""
        for cut in range(self.safe_cut(data), len(data)):
            rest = data[cut:]
            if any(value.startswith(rest) and value != rest for value in self._values):
                return self._outside_values(data, cut)
        return len(data)

    def _outside_values(self, data: bytes, cut: int) -> int:
        for value in self._values:
            start = data.find(value, max(0, cut - len(value) + 1))
            if 0 <= start < cut:
                cut = start
        return cut

    def line_cut(self, data: bytes | bytearray) -> int:
        """As `safe_cut`, for a stream that someone is watching: whole lines aren't held back."""
        if any(b"\n" in value for value in self._values):
            return self.safe_cut(bytes(data))
        start = data.rfind(b"\n") + 1
        return start + self.safe_cut(bytes(data[start:]))

    def variables(self, variables: Mapping[str, str]) -> tuple[tuple[str, str | None], ...]:
        """Variables as they may be recorded: a secret has no value."""
        return tuple(
            [(name, None if is_secret(name) else self.text(v)) for name, v in variables.items()]
        )


def _forms(value: str) -> Iterable[str]:
    """A value as it is, as commands and Python quote it, and as a message may take it apart."""
    quoted = (value.replace("'", "'\"'\"'"), value.replace("'", "'\\''"))
    escaped = (repr(value)[1:-1], value.encode("unicode_escape").decode())
    trimmed = [value.strip()] * (len(value.strip()) >= SHORTEST_MASKED)
    return {value, *quoted, *escaped, *trimmed, *re.findall(_LINE_OF_A_KEY, value)}
