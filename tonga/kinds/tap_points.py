"""One TAP test point, and what its diagnostics say about its place, cause and time."""

import re

from tonga.model import BAD, FAILED, KNOWN_FAILURE, PASSED, SKIPPED, Subtest

_DIRECTIVE = re.compile(r"(?:\\.|[^\\#]|(?<![\s\\])#)*+#\s*+(skip|todo)\S*+\s*+(.*)", re.IGNORECASE)
"""At the first # that is not escaped and follows a space."""
_TIME = re.compile(r" (?:# time=|in )(\d{1,12}(?:\.\d+)?)ms(?= #|$| \{$)")
"""As node-tap and bats write it."""
_PLACES = (
    r"(?m)^\(?(?:from function .* )? ?in test file (.+), line (\d+)\)$",
    r"(?m)^ *(?:Failed test )?at (.+) line (\d+)\.$",
    r"(?m)^ *file(?:Name)?: '?(.+?)'?\n *line(?:Number)?: (\d+)",
    r"(?m)^(?:location|at): (?:.*\(|')?(?:file://)?([^:\n]+):(\d+)",
)
_LONGEST_PLACE = 500
_MESSAGE = r"(?m)^(?:message|error): ++(?![|>])(.+)|^(?:message|error): [|>].*\n +(.+)"
_NOT_A_CAUSE = r"\(?(from function|in test file) |Failed test\b|at .* line \d+\.$"
_PERL_FAILURE = r"(?m)^ *# {3}Failed test\b.*\n(?: *#(?! {3}Failed test\b| Looks like).*\n)*+"


def unescaped(text: str) -> str:
    return re.sub(r"\\([\\#])", r"\1", text) if "\\" in text else text


class Point:
    __slots__ = (
        *("children", "comments", "excused", "name", "number"),
        *("remark", "seconds", "status", "yaml"),
    )

    def __init__(self, ok: bool, number: int, text: str, version: int) -> None:
        self.number = number
        self.status = PASSED if ok else FAILED
        self.remark, self.seconds, self.excused = "", 0.0, False
        self.comments: list[str] = []
        self.yaml: list[str] = []
        self.children: list[Point] = []
        if time := _TIME.search(text):
            self.seconds, text = float(time[1]) / 1000, text[: time.start()] + text[time.end() :]
        if "#" in text and (directive := _DIRECTIVE.fullmatch(text)):
            text = text[: directive.start(1)].rstrip()[:-1]
            self._obey(directive[1].lower(), unescaped(directive[2]), version)
        self.name = unescaped((text.strip() + " ").removeprefix("- ").strip())

    def _obey(self, directive: str, reason: str, version: int) -> None:
        self.remark = reason
        if directive == "todo":
            self.excused = True
            if self.status == PASSED:
                self.remark = f"it passed, though marked TODO {reason}".strip()
            else:
                self.status = KNOWN_FAILURE
        elif self.status == PASSED or version >= 14:  # Before that, "not ok # SKIP" is a failure.
            self.excused, self.status = self.status != PASSED, SKIPPED

    def as_subtest(self, name: str, root: str) -> Subtest:
        yaml = "\n".join(self.yaml)
        if time := yaml and re.search(r"(?m)^duration_ms: (\d{1,12}(?:\.\d+)?)", yaml):
            self.seconds = float(time[1]) / 1000
        if self.status not in BAD:
            return Subtest(name, self.status, self.seconds, self.remark, "")
        details = "\n".join([*self.comments, *self.yaml])
        # The patterns would take quadratic time on a long line.
        short = "\n".join(line for line in details.split("\n") if len(line) <= _LONGEST_PLACE)
        place = next(filter(None, (re.search(form, short) for form in _PLACES)), None)
        parts = [f"{place[1].removeprefix(root + '/')}:{place[2]}"] if place else []
        parts += filter(None, [self.remark or self._cause(yaml)])
        return Subtest(name, self.status, self.seconds, ": ".join(parts), details)

    def _cause(self, yaml: str) -> str:
        if message := re.search(_MESSAGE, yaml):
            text = message[1] or message[2]
            return text[1:-1] if text[0] == text[-1] and text[0] in "'\"" else text
        lines = [line.strip() for line in self.comments[:20]]
        lines = [line for line in lines if line and not re.match(_NOT_A_CAUSE, line)]
        return ", ".join(lines[:2] if lines[1:] and lines[1].startswith("expected") else lines[:1])


def add_perl_diagnostics(points: list[Point], stderr: str) -> None:
    """Perl explains each failure on standard error, in the order of the points."""
    failed = [point for point in points if point.status == FAILED]
    blocks = re.findall(_PERL_FAILURE, stderr) if failed else []
    if len(blocks) == len(failed):
        for point, block in zip(failed, blocks, strict=True):
            point.comments = [line.lstrip()[2:] for line in block.splitlines()]
