"""Compares output with gold files."""

import codecs
import os
from collections.abc import Mapping
from typing import NamedTuple

from tonga.masking import Mask
from tonga.model import GoldChange

LARGEST = 32 * 2**20
"""The most output that is compared with a gold file."""
_CONTEXT = 3
_LINES_COMPARED = 2000
_DIFF_CHARACTERS = 2**16


class Mismatch(NamedTuple):
    summary: str
    diff: str


class Gold:
    """Compares, with one test's folders and secrets replaced by their names."""

    def __init__(self, folders: Mapping[str, str], mask: Mask, root: str) -> None:
        self._folders = {name: path for name, path in folders.items() if path != "/"}
        paths = {path: f"${name}" for name, path in reversed(self._folders.items())}
        self._names = Mask(mask.secrets, paths)
        self._root = root

    def compare(self, actual: bytes, path: str, what: str = "output") -> Mismatch | None:
        with open(path, "rb") as file:
            expected = file.read(LARGEST + 1)
        actual = self._names.data(actual)
        if actual == expected or actual == self._same_names(expected):
            return None
        shown = self.shown(path)
        expected = self._same_names(expected)
        return Mismatch(
            f"{what} differs from {shown}{_small_cause(expected, actual)}",
            unified_diff(expected, actual, shown, what),
        )

    def _same_names(self, expected: bytes) -> bytes:
        """A gold file may say $TESTBASE/cli where the output is given $TESTDIR."""
        for name, path in self._folders.items():
            expected = expected.replace(os.fsencode(f"${name}"), os.fsencode(path))
        return self._names.data(expected)

    def rewriting(self, actual: bytes, path: str) -> GoldChange:
        """The change that makes a gold file hold this. A link to one stays a link."""
        remark = f"updated {self.shown(path)}"
        return GoldChange(os.path.realpath(path), remark, "file", self._names.data(actual))

    def shown(self, path: str) -> str:
        return path.removeprefix(self._root + "/")


def _small_cause(expected: bytes, actual: bytes) -> str:
    """Names a difference that a diff doesn't make plain."""
    if expected.replace(b"\r\n", b"\n") == actual.replace(b"\r\n", b"\n"):
        owner = "gold file" if expected.count(b"\r\n") > actual.count(b"\r\n") else "output"
        return f": only the line ends differ (the {owner} has CRLF)"
    if expected.removeprefix(codecs.BOM_UTF8).splitlines() == actual.splitlines():
        if expected.startswith(codecs.BOM_UTF8):
            return ": the gold file starts with a byte-order mark"
        return ": only the line ends differ, such as the final newline"
    if expected.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ": the gold file is saved as UTF-16"
    from tonga.lookalikes import hidden_difference

    if cause := hidden_difference(os.fsdecode(expected), os.fsdecode(actual)):
        return f": {cause}"
    return ": only white space differs" if expected.split() == actual.split() else ""


def unified_diff(expected: bytes, actual: bytes, old_name: str, new_name: str) -> str:
    """A bounded diff from the first difference on, since difflib's time is quadratic."""
    import difflib

    old, new = _lines(expected), _lines(actual)
    same = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    skipped = max(0, (min(len(old), len(new)) if same is None else same) - _CONTEXT)
    end = skipped + _LINES_COMPARED
    matcher = difflib.SequenceMatcher(None, old[skipped:end], new[skipped:end])
    lines = [f"--- {old_name}\n", f"+++ {new_name}\n"]
    for group in matcher.get_grouped_opcodes(_CONTEXT):
        old_range = _range(group[0][1] + skipped, group[-1][2] + skipped)
        new_range = _range(group[0][3] + skipped, group[-1][4] + skipped)
        lines.append(f"@@ -{old_range} +{new_range} @@\n")
        for change, old_from, old_to, new_from, new_to in group:
            sign = " " if change == "equal" else "-"
            lines += _marked(sign, old[skipped + old_from : skipped + old_to])
            if change != "equal":
                lines += _marked("+", new[skipped + new_from : skipped + new_to])
    diff = "".join(lines)
    if len(diff) > _DIFF_CHARACTERS or max(len(old), len(new)) > end:
        return diff[:_DIFF_CHARACTERS] + "\n[... any further differences are left out ...]\n"
    return diff


def _lines(data: bytes) -> list[bytes]:
    import io

    return io.BytesIO(data).readlines()


def _range(start: int, stop: int) -> str:
    return f"{start + 1}" if stop - start == 1 else f"{start + (stop > start)},{stop - start}"


def _marked(sign: str, lines: list[bytes]) -> list[str]:
    unended = "\n\\ No newline at end of file\n"
    return [sign + os.fsdecode(line) + ("" if line.endswith(b"\n") else unended) for line in lines]
