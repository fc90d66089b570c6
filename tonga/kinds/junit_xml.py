"""Reads the JUnit XML that a test leaves in $SUBTESTS: one file, or a folder of them."""

import math
import os
import re
from pyexpat import ErrorString, ExpatError, ParserCreate, errors

from tonga.kinds.reporting import DEEPEST, INCOMPLETE, Report
from tonga.model import BAD, ERROR, FAILED, KNOWN_FAILURE, PASSED, SKIPPED, Subtest, Verdict

MOST_FILES = 100_000
MOST_BYTES = 2**30
_LONGEST_TAG = 2**24
_MOST_TEXT = 2**26
"""Of all traces and output together. Past it, failed cases keep only their messages."""
_CHUNK = 2**20

_ROOTS = ("testsuite", "testsuites")
_OUTCOMES = {"failure": FAILED, "error": ERROR, "skipped": SKIPPED}
_OUTPUTS = ("system-out", "system-err")
_BY_ATTRIBUTE = {
    **dict.fromkeys(("fail", "failed", "failure"), FAILED),
    **dict.fromkeys(("skip", "skipped", "disabled", "notrun", "ignored"), SKIPPED),
    "error": ERROR,
}
_CTEST_FAULTS = ("Unable to find executable", "Required Files Missing", "Fixture dependency failed")
"""ctest counts these as failures, yet writes them as skips."""
_ENDS_EARLY = (
    errors.XML_ERROR_NO_ELEMENTS,
    errors.XML_ERROR_UNCLOSED_TOKEN,
    errors.XML_ERROR_PARTIAL_CHAR,
    errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
)
_JAVA_FRAME = r"(?m)^[ \t]++at (?:\S*/)?([\w.$]+)\.[^.(\s]+\(([^():\s]+:\d+)\)"
_HAS_PLACE = r"[^:\n]+\.[A-Za-z]+:\d+: "
_LIBRARIES = ("java.", "jdk.", "sun.", "junit.", "org.junit.", "org.testng.", "org.hamcrest.")


class _Refused(Exception):
    pass


class _OtherXml(_Refused):
    pass


def read_reports(path: str) -> Report:
    reader = _Reader()
    try:
        if os.path.isdir(path):
            for file in _files_below(path):
                reader.read(file, "$SUBTESTS" + file.removeprefix(path), in_folder=True)
        elif os.path.lexists(path):
            reader.read(path, "$SUBTESTS", in_folder=False)
    except (OSError, RecursionError, _Refused) as problem:
        reader.report.spoil(f"can't read $SUBTESTS: {problem}")
    return reader.report


def read_streamed(path: str, writer: str) -> Report:
    """The report of one of tonga's runners, which is whole only if that reached its end."""
    report = read_reports(path)
    if not os.path.lexists(path) or (report.fault and report.fault.reason == INCOMPLETE):
        when = f"in {', '.join(report.running)}" if report.running else "before all cases had run"
        report.fault = Verdict(ERROR, INCOMPLETE, f"{writer} ended {when}")
    return report


def _files_below(folder: str) -> list[str]:
    def refuse(problem: OSError) -> None:
        raise problem

    found: list[str] = []
    for parent, _, names in os.walk(folder, onerror=refuse):
        found += [f"{parent}/{name}" for name in names if name.lower().endswith(".xml")]
        if len(found) > MOST_FILES:
            raise _Refused(f"it has over {MOST_FILES:,} XML files")
    return sorted(found)


class _Case:
    def __init__(self, attributes: dict[str, str]) -> None:
        self.attributes = attributes
        self.status = _BY_ATTRIBUTE.get(attributes.get("status", "").lower(), PASSED)
        self.message = ""
        self.trace: list[str] = []
        self.output: list[str] = []

    def hear(self, status: str, attributes: dict[str, str]) -> None:
        message = attributes.get("message", "")
        if status == SKIPPED and attributes.get("type") == "pytest.xfail":
            status = KNOWN_FAILURE
        elif status == SKIPPED and message in _CTEST_FAULTS:
            status = ERROR
        if self.status not in BAD:
            self.status, self.message = status, message
        elif status in BAD:
            self.message = self.message or message

    def closed(self) -> Subtest:
        trace, message = "".join(self.trace).strip("\n").rstrip(), self.message.strip()
        if not message:
            message = trace.strip().partition("\n")[0]
        details = ""
        if self.status in BAD:
            parts = ("" if trace.strip() == message else trace, "".join(self.output).strip())
            details = "\n".join(filter(None, parts))
            if not re.match(_HAS_PLACE, message):
                message = ": ".join(filter(None, (self._place(trace), message)))
        seconds = _number(self.attributes.get("time", ""))
        return Subtest(_name(self.attributes), self.status, seconds, message, details)

    def _place(self, trace: str) -> str:
        """The top Java frame in the case's class, else in no library; else where it is defined."""
        frames = re.findall(_JAVA_FRAME, trace)
        owner = self.attributes.get("classname", "").partition("$")[0]
        places = [place for name, place in frames if name.partition("$")[0] == owner]
        places += [place for name, place in frames if not name.startswith(_LIBRARIES)]
        file, line = self.attributes.get("file"), self.attributes.get("line")
        return places[0] if places else f"{file}:{line}" if file and line else ""


def _name(attributes: dict[str, str]) -> str:
    owner, name = attributes.get("classname", ""), attributes.get("name", "")
    return (f"{owner}.{name}" if owner and name and owner != name else name or owner) or "unnamed"


def _number(text: str) -> float:
    try:
        number = float(text.replace(",", "" if "." in text else "."))
    except ValueError:
        return 0.0
    return abs(number) if math.isfinite(number) and number >= 0 else 0.0


class _Reader:
    def __init__(self) -> None:
        self.report = Report()
        self._bytes = self._characters = 0

    def read(self, path: str, shown: str, *, in_folder: bool) -> None:
        self._open: list[dict[str, str]] = []
        self._cases: list[_Case | None] = [None]
        self._texts: list[list[str] | None] = [None]
        self._started: dict[str, None] = {}
        self._claims_failure = self._shows_failure = False
        try:
            self._parse(path)
        except ExpatError as problem:
            self._break_off(problem, shown)
        except (_Refused, ValueError, LookupError) as problem:  # The last two: an odd encoding.
            # Surefire keeps other XML beside its reports.
            if not (in_folder and isinstance(problem, _OtherXml)):
                self.report.spoil(f"{shown}: {problem}")
        if self._claims_failure and not self._shows_failure:
            self.report.spoil(f"{shown} counts failures, but has no case that failed")

    def _parse(self, path: str) -> None:
        if not os.path.isfile(path):
            raise _Refused("it is not a regular file")
        self._bytes += os.path.getsize(path)
        if self._bytes > MOST_BYTES:
            raise _Refused(f"over {MOST_BYTES >> 20:,} MB of XML")
        parser = ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._doctype
        with open(path, "rb") as file:
            while chunk := file.read(_CHUNK):
                parser.Parse(chunk)
                if file.tell() - parser.CurrentByteIndex > _LONGEST_TAG:
                    raise _Refused(f"a tag is longer than {_LONGEST_TAG >> 20} MB")
        parser.Parse(b"", True)

    def _break_off(self, problem: ExpatError, shown: str) -> None:
        cause = ErrorString(problem.code)
        if cause not in _ENDS_EARLY:
            self.report.spoil(f"{shown}:{problem.lineno}: not well-formed XML: {cause}")
            return
        self.report.spoil(f"{shown} is cut short, at line {problem.lineno}", INCOMPLETE)
        for name in self._started:
            self.report.running.append(name)
            self.report.add(Subtest(name, ERROR, 0.0, "it did not finish", ""))

    def _doctype(self, name: str, _system: object, _public: object, _subset: object) -> None:
        refusal = _Refused if name in _ROOTS else _OtherXml
        raise refusal("a DOCTYPE is not allowed, as it could define entities")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open and tag not in _ROOTS:
            raise _OtherXml(f"not JUnit XML: it starts with <{tag}>, not <testsuite>")
        if len(self._open) >= DEEPEST:
            raise _Refused(f"elements are nested over {DEEPEST} deep")
        case, text = self._cases[-1], self._texts[-1]
        if tag == "testcase":
            case, text = _Case(attributes), None
        elif tag in _OUTCOMES and (case or tag != "skipped"):
            # Outside a case, it is the whole suite's failure.
            case = case or _Case(self._open[-1])
            case.hear(_OUTCOMES[tag], attributes)
            text = case.trace
        elif tag in _OUTPUTS and case:
            text = case.output
        elif tag == "started":  # tonga's own runners add this.
            self._started[_name(attributes)] = None
        elif tag in _ROOTS:
            self._claims_failure |= any(
                _number(attributes.get(count, "")) for count in ("failures", "errors")
            )
        elif tag in ("flakyFailure", "flakyError"):
            self._shows_failure = True
        self._open.append(attributes)
        self._cases.append(case)
        self._texts.append(text)

    def _text(self, data: str) -> None:
        text = self._texts[-1]
        if text is not None and self._characters < _MOST_TEXT:
            self._characters += len(data)
            text.append(data)

    def _end(self, _tag: str) -> None:
        self._open.pop()
        self._texts.pop()
        case = self._cases.pop()
        if case and case is not self._cases[-1]:
            subtest = case.closed()
            self._started.pop(subtest.name, None)
            self._shows_failure |= subtest.status in BAD
            self.report.add(subtest)
            if subtest.status not in BAD:
                self._characters -= sum(map(len, case.output))
