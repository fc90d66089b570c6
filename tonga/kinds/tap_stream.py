"""Reads TAP, version 14 and the earlier ones that it includes."""

import io
import re
from collections.abc import Iterator

from tonga.kinds.reporting import DEEPEST, INCOMPLETE, Report
from tonga.kinds.tap_points import Point, add_perl_diagnostics, unescaped
from tonga.model import BAD, ERROR, FAILED, KNOWN_FAILURE

_POINT = re.compile(r"(not )?ok\b(?:\s++(\d{1,18})(?!\S))?(.*)")
_PLAN = re.compile(r"1\.\.(\d{1,18})\s*+(?:#\s*+(?i:skip\S*+\s*+)?(.*))?")
_SUBTEST = re.compile(r"# Subtest(?:: (.*))?")
_PRAGMA = re.compile(r"pragma ([+-])([\w-]+)")
_VERSION = re.compile(r"TAP version (\d{1,9})")
_COLOUR = re.compile(rb"\x1b\[[\d;]*+m")
_INDENT = 4


def read_tap(stdout: bytes, stderr: bytes, root: str) -> Report:
    reader = _Reader()
    lines = io.TextIOWrapper(io.BytesIO(_COLOUR.sub(b"", stdout)), "utf-8-sig", "surrogateescape")
    for number, line in enumerate(lines, 1):
        if not reader.read(line.rstrip(), number):
            break
    top = reader.finish()
    points = list(_flattened(top.points, ""))
    add_perl_diagnostics([point for _, point in points], stderr.decode(errors="replace"))
    for name, point in points:
        reader.report.add(point.as_subtest(name, root))
    reader.report.skip = top.skip
    return reader.report


def _flattened(points: list[Point], prefix: str) -> Iterator[tuple[str, Point]]:
    for point in points:
        name = prefix + (point.name or str(point.number))
        if point.children:
            yield from _flattened(point.children, name + "/")
        yield name, point


class _Document:
    """The stream, or one of the subtests in it."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self.plan: int | None = None
        self.skip = self.problem = self.next_name = ""
        self.strict = self._plan_is_last = False

    def add(self, point: Point, line: int) -> None:
        if self._plan_is_last:
            self.complain(line, "a test point follows the closing plan")
        point.number = point.number if point.number >= 0 else self._next_number()
        point.name, self.next_name = point.name or self.next_name, ""
        self.points.append(point)

    def _next_number(self) -> int:
        return self.points[-1].number + 1 if self.points else 1

    def set_plan(self, count: int, reason: str, line: int) -> None:
        if self.plan is not None:
            self.complain(line, "a second plan")
        self.plan, self._plan_is_last = count, bool(self.points)
        self.skip = "" if count else reason

    def complain(self, line: int, problem: str) -> None:
        self.problem = self.problem or f"line {line} of the output: {problem}"

    def fault(self) -> tuple[str, str] | None:
        """A message and a reason, if the points are not those of the plan."""
        count = len(self.points)
        if self.problem:
            return self.problem, "report"
        if self.plan is None:
            return f"no plan, such as 1..{count or 3}, in the TAP output", INCOMPLETE
        if count != self.plan:
            reason = INCOMPLETE if count < self.plan else "report"
            return f"the plan is 1..{self.plan}, but {count} ran", reason
        if absent := set(range(1, count + 1)) - {point.number for point in self.points}:
            return f"the plan is 1..{count}, but no point has the number {min(absent)}", "report"
        return None


class _Reader:
    def __init__(self) -> None:
        self.report = Report()
        self._open = [_Document()]
        self._version = 12
        self._latest: Point | None = None
        """The point that diagnostics would belong to."""
        self._latest_indent = self._yaml_indent = 0

    def read(self, line: str, number: int) -> bool:
        """Whether to go on."""
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if self._read_yaml(line, text, indent) or not text:
            return True
        if text[:9].lower() == "bail out!":
            self.report.spoil(f"Bail out! {unescaped(text[9:].strip())}".strip(), "bail-out")
            return False
        depth, odd = divmod(indent, _INDENT)
        if text[0] == "#":
            self._read_comment(text, depth)
        elif (odd or not self._read_statement(text, depth, number)) and self._open[-1].strict:
            self._open[-1].complain(number, "not TAP, under pragma +strict")
        return True

    def _read_yaml(self, line: str, text: str, indent: int) -> bool:
        if self._latest is None:
            return False
        if not self._yaml_indent:
            self._yaml_indent = indent if text == "---" and indent > self._latest_indent else 0
            return bool(self._yaml_indent)
        if text and indent < self._yaml_indent:
            # A block that is never closed must not swallow the points after it.
            self._yaml_indent = 0
            return False
        if (text, indent) == ("...", self._yaml_indent):
            self._yaml_indent = 0
        else:
            self._latest.yaml.append(line[self._yaml_indent :])
        return True

    def _read_comment(self, text: str, depth: int) -> None:
        if heading := _SUBTEST.fullmatch(text):
            self._latest = None
            if depth < len(self._open):
                self._open[depth].next_name = heading[1] or ""
        elif self._latest and self._latest.status in BAD:
            self._latest.comments.append(text[1:].removeprefix(" "))

    def _read_statement(self, text: str, depth: int, line: int) -> bool:
        """Whether it is one."""
        if point := _POINT.fullmatch(text):
            self._add(
                Point(not point[1], int(point[2] or -1), point[3], self._version), depth, line
            )
        elif plan := _PLAN.fullmatch(text):
            reason = "" if plan[2] is None else unescaped(plan[2]) or "skipped by its plan"
            self._at(depth, line).set_plan(int(plan[1]), reason, line)
            self._latest = None
        elif pragma := _PRAGMA.fullmatch(text):
            if pragma[2] == "strict":
                self._at(depth, line).strict = pragma[1] == "+"
        elif version := _VERSION.fullmatch(text):
            self._version = self._version if depth else int(version[1])
        elif text == "}" and depth == len(self._open) - 2:
            return self._close_braces(self._open[depth].points)
        else:
            return False
        return True

    def _at(self, depth: int, line: int) -> _Document:
        if depth > DEEPEST:
            self._open[0].complain(line, f"subtests are nested over {DEEPEST} deep")
            return _Document()
        self._open += [_Document() for _ in range(len(self._open), depth + 1)]
        return self._open[depth]

    def _add(self, point: Point, depth: int, line: int) -> None:
        self._at(depth, line).add(point, line)
        self._abandon_below(depth + 1, line)
        if len(self._open) > depth + 1:
            _adopt(point, self._open.pop())
        self._latest, self._latest_indent = point, depth * _INDENT

    def _close_braces(self, points: list[Point]) -> bool:
        """Perl's Test2 and node-tap can put the point first, and its subtest in braces."""
        if not points or not points[-1].name.endswith("{"):
            return False
        points[-1].name = points[-1].name[:-1].rstrip()
        _adopt(points[-1], self._open.pop())
        return True

    def _abandon_below(self, depth: int, line: int = 0) -> None:
        """Close the subtests that no point of their own has ended."""
        while len(self._open) > depth + 1:
            point = Point(False, -1, "", self._version)
            _adopt(point, self._open.pop())
            point.status, point.remark = ERROR, "it did not finish"
            self._open[-1].add(point, line)

    def finish(self) -> _Document:
        top = self._open[0]
        if fault := top.fault():
            self.report.spoil(*fault)
        self._abandon_below(0)
        return top


def _adopt(point: Point, subtest: _Document) -> None:
    point.children = subtest.points
    if point.excused:
        for _, child in _flattened(point.children, ""):
            child.status = KNOWN_FAILURE if child.status in BAD else child.status
    elif fault := subtest.fault():
        point.status, point.remark = FAILED, fault[0]
