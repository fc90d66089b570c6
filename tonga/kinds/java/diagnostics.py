"""Turns the Java compiler's refusal into a verdict, by what its first error is about."""

import os
import re
from typing import NamedTuple

from tonga.kinds.base import PASS, Test
from tonga.kinds.java.locating import shown
from tonga.model import ERROR, FAILED, Compile, Compiled, Verdict

# The second form of each part is that of -XDrawDiagnostics.
_DIAGNOSTIC = re.compile(
    r"""^(?: (?P<path>\S.*?\.java):(?P<line>\d+):(?:\d+:)?\  | -\  )?
        (?P<level> error:\  | warning:\  | javac:\  | compiler\.err\. | compiler\.warn\. )
        (?P<text>.*)""",
    re.VERBOSE | re.MULTILINE,
)
_SYMBOL = re.compile(r"\n.*\n\s*\^\n +symbol: +(.*)")
"""What "cannot find symbol" is about comes after the source line and its caret."""
_PATH_ADVICE = " (is its jar on CLASSPATH, or its source on SOURCEPATH?)"
_WARNINGS = ("warning: ", "compiler.warn.")
_WERROR = ("warnings found and -Werror", "warnings.and.werror")
_BROKEN_LIBRARY = ("cannot access ", "cant.access")
_BAD_ENCODING = ("unmappable character", "unmappable.char")
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
_REJECTED_SOURCE, _REJECTED_OPTIONS = 1, 2


class _Problem(NamedTuple):
    path: str
    """Empty if it is not about a source."""
    line: str
    text: str


def judge_unwanted_rejection(test: Test, compiled: Compiled) -> Verdict:
    problem = _first_problem(compiled.messages)
    if compiled.status != _REJECTED_SOURCE or not problem.path:
        return _no_verdict(compiled, problem)
    advice = _PATH_ADVICE if re.fullmatch(r"package \S+\.\S+ does not exist", problem.text) else ""
    return Verdict(FAILED, "compile", _explain(test, problem) + advice)


def judge_wanted_rejection(test: Test, step: Compile, compiled: Compiled) -> Verdict:
    problem = _first_problem(compiled.messages)
    if compiled.status != _REJECTED_SOURCE or not problem.path:
        return _no_verdict(compiled, problem)
    own = {*step.sources, *map(os.path.basename, step.sources)}
    if problem.path not in own or problem.text.startswith(_BROKEN_LIBRARY):
        message = f"the fault is not in the test's own source: {_explain(test, problem)}"
        return Verdict(ERROR, "compile", message)
    # A test that names an encoding may well be about encodings.
    if "-encoding" not in step.options and _encoding_advice(problem):
        return Verdict(ERROR, "compile", _explain(test, problem))
    return PASS


def _no_verdict(compiled: Compiled, problem: _Problem) -> Verdict:
    """The compiler refused its options or its libraries, or never got to an answer."""
    if compiled.status in (_REJECTED_SOURCE, _REJECTED_OPTIONS):
        message = f"javac: {problem.text} (check JAVAC_OPTS and CLASSPATH)"
        return Verdict(ERROR, "config", message)
    message = (
        f"the compiler crashed with status {compiled.status}: {_first_line(compiled.messages)}"
    )
    return Verdict(ERROR, "crash", message)


def _first_problem(messages: str) -> _Problem:
    """The first error, or under -Werror the first warning, preferring one about a source."""
    warnings = []
    for match in _DIAGNOSTIC.finditer(messages):
        problem = _Problem(match["path"] or "", match["line"] or "", match["text"])
        if match["level"] in _WARNINGS:
            warnings.append(problem._replace(text=f"{problem.text} (a warning, under -Werror)"))
        elif problem.text.startswith(_WERROR) and warnings:
            return next((each for each in warnings if each.path), warnings[0])
        elif symbol := _SYMBOL.match(messages, match.end()):
            return problem._replace(text=f"{problem.text}: {symbol[1]}")
        else:
            return problem
    return _Problem("", "", _first_line(messages))


def _first_line(messages: str) -> str:
    return messages.strip().partition("\n")[0] or "it printed nothing"


def _explain(test: Test, problem: _Problem) -> str:
    return (
        f"{shown(test, problem.path)}:{problem.line}: {_encoding_advice(problem) or problem.text}"
    )


def _encoding_advice(problem: _Problem) -> str:
    if problem.line == "1" and _starts_with_mark(problem.path):
        return "javac rejects the byte-order mark that starts this file: save it as plain UTF-8"
    if problem.text.startswith(_BAD_ENCODING):
        return f"{problem.text}: save the file as UTF-8, or give -encoding in JAVAC_OPTS"
    return ""


def _starts_with_mark(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(3).startswith(_BYTE_ORDER_MARKS)
    except OSError:
        return False
