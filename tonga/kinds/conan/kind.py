"""Compiles a script with its component, runs it, and sums up what the clock found."""

import os
import re

from tonga.durations import parse_duration
from tonga.jvm import files, jdk
from tonga.kinds.base import Exit, Test, Tools
from tonga.kinds.conan import driver
from tonga.kinds.conan.parser import parse
from tonga.kinds.conan.reader import read_text
from tonga.kinds.conan.script import Script, ScriptError
from tonga.kinds.java import compiling, diagnostics, endings, launch, locating, settings
from tonga.kinds.junit_xml import read_reports
from tonga.kinds.reporting import Report, ReportingKind
from tonga.model import ERROR, FAILED, PASSED, Compiled, Decided, Program, Step, Verdict

_SHIMS = (
    *("ConanCall", "ConanClock", "ConanError", "ConanRunner", "ConanSequence", "ConanThread"),
    *("CaseMain", "CaseReport", "Traces"),
)
_ERRORS = ("value", "exception", "liveness")
"""In the order of the shim's counts."""
_TICK_TIMEOUT = "10"
_HINTS = {
    "illegal parenthesized expression": "'returns' needs a call that has a value",
    "void cannot be converted": "'returns' needs a call that has a value",
    "effectively final": "to change a variable of the setup's, put it in an array or an object",
}
"""For the compiler's complaints that are about how the script became Java."""


class Conan(ReportingKind):
    extension = ".conan"
    uses_java = True

    def prepare(self, test: Test, tools: Tools) -> Step:
        script, patience = _read(test), _tick_timeout(test) * tools.timeout_factor
        java = jdk.find_java(test.variables)
        options, extra_path = settings.jvm_options(test)
        classpath = [_build(test, tools, script), *settings.search_path(test, "CLASSPATH")]
        classpath += [*extra_path, launch.shims(test, tools, _SHIMS)]
        plan = _keep(test, "plan", driver.plan(script, locating.shown(test, test.path)))
        _keep(test, "coverage", _coverage(script))
        start = [java, "-ea", *options, "-cp", os.pathsep.join(classpath)]
        main = ["tonga.CaseMain", "tonga.ConanRunner", test.subtests_path]
        generated = f"{script.package}.{driver.CLASS}".lstrip(".")
        arguments = [generated, plan, f"{test.private}/counts", str(patience)]
        return Program([*start, *main, *arguments, *test.words("TEST_ARGS")])

    def judge(self, test: Test, ending: Exit) -> Verdict:
        verdict = endings.judge_positive(test, ending)
        if not os.path.exists(f"{test.private}/counts"):
            return verdict  # The JVM ended early, as the report will show.
        coverage = files.read(f"{test.private}/coverage").decode()
        counts = list(map(int, re.findall(rb"\d+", files.read(f"{test.private}/counts"))))
        if not any(counts):
            return verdict._replace(message=coverage) if verdict.status == PASSED else verdict
        pairs = list(zip(counts, _ERRORS, strict=True))
        summary = ", ".join(f"{n} {kind} error{'s' * (n != 1)}" for n, kind in pairs)
        reason = next(kind for count, kind in pairs if count)
        return Verdict(FAILED, reason, "; ".join(filter(None, (summary, coverage))))

    def report(self, test: Test, stdout: bytes | None, stderr: bytes) -> Report:
        return read_reports(test.subtests_path)


def _read(test: Test) -> Script:
    name = locating.shown(test, test.path)
    try:
        return parse(read_text(test.path))
    except ScriptError as fault:
        raise Decided(ERROR, "syntax", f"{name}:{fault.line}: {fault.problem}") from None
    except OSError as problem:
        raise Decided(ERROR, "start", f"can't read {name}: {problem.strerror}") from None


def _tick_timeout(test: Test) -> float:
    try:
        return parse_duration("TICK_TIMEOUT", test.variables.get("TICK_TIMEOUT", _TICK_TIMEOUT))
    except ValueError as problem:
        raise Decided(ERROR, "config", str(problem)) from None


def _keep(test: Test, name: str, text: str) -> str:
    path = f"{test.private}/{name}"
    files.replace(path, text.encode(errors="replace"))
    return path


def _coverage(script: Script) -> str:
    uncovered = script.uncovered()
    return f"no sequence covers {', '.join(uncovered)}" if uncovered else ""


def _build(test: Test, tools: Tools, script: Script) -> str:
    """The folder of the classes. The generated source is named so that javac's output is plain."""
    source = _keep(test, f"source/{os.path.basename(test.path)}.java", driver.source(script))
    step = compiling.step_for_running(test, locating.own_sources(test))
    package_root = test.directory.removesuffix("/" + script.package.replace(".", "/"))
    sourcepath = list(dict.fromkeys([package_root, *step.sourcepath]))
    compiled = tools.compile(step._replace(sources=[source, *step.sources], sourcepath=sourcepath))
    if compiled.status != 0:
        raise _rejection(test, source, compiled)
    return compiled.classes


def _rejection(test: Test, source: str, compiled: Compiled) -> Decided:
    status, reason, message = diagnostics.judge_unwanted_rejection(test, compiled)
    generated, script = (locating.shown(test, path) for path in (source, test.path))
    if message.startswith(generated):
        message = script + message.removeprefix(generated)
        message += next((f" ({hint})" for words, hint in _HINTS.items() if words in message), "")
    return Decided(status, reason, message)
