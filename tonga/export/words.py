"""Writes values as shell words, with variables in place of this machine's paths and secrets."""

import re
import shlex
from collections.abc import Iterable, Mapping
from functools import lru_cache

from tonga.masking import pattern_of

_STAND_IN = r"_tonga_(\w+?)_later_"
_WIDTH = 96


def stand_in(name: str) -> str:
    """The value of a variable that gets its real one only when the export runs."""
    return f"_tonga_{name}_later_"


def real_secrets(secrets: Mapping[str, str]) -> dict[str, str]:
    """Without those that only stand in for what a fixture will export."""
    return {value: text for value, text in secrets.items() if not re.search(_STAND_IN, value)}


class Words:
    def __init__(self, paths: Mapping[str, str], secrets: Mapping[str, str]) -> None:
        """Each path and secret stands as the text given for it, such as `$TESTBASE`."""
        self._texts = {**{v: text.replace('"', '\\"') for v, text in secrets.items()}, **paths}
        self._pattern = _pattern(tuple(paths), tuple(secrets.items()))

    def word(self, value: str) -> str:
        parts, at = [], 0
        for match in self._pattern.finditer(value):
            text = f"${match[1]}" if match[1] else self._texts[match[0]]
            if re.match(r"\w", value[match.end() :]):
                text = re.sub(r"\$(\w+)$", r"${\1}", text)
            parts += [escaped(value[at : match.start()]), text]
            at = match.end()
        return f'"{"".join(parts)}{escaped(value[at:])}"' if parts else shlex.quote(value)

    def command(self, start: str, values: Iterable[str]) -> str:
        """An indented line, continued wherever it grows long."""
        lines = [f"    {start}"]
        for word in map(self.word, values):
            if len(lines[-1]) + len(word) >= _WIDTH:
                lines.append(" " * 7)
            lines[-1] += f" {word}"
        return " \\\n".join(lines)


def escaped(text: str) -> str:
    """For use between double quotes."""
    return re.sub(r'([$`"\\])', r"\\\1", text)


@lru_cache(maxsize=1024)
def _pattern(paths: tuple[str, ...], secrets: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    # A path may follow an option's letter, as in -I/usr/include.
    forms = {p: rf"(?:(?<![\w.])|(?<=-[A-Za-z])){re.escape(p)}(?![\w.+-])" for p in paths}
    forms |= {value: pattern_of(value, text) for value, text in secrets}
    longest_first = sorted(forms, key=len, reverse=True)
    return re.compile("|".join([_STAND_IN, *(forms[value] for value in longest_first)]))
