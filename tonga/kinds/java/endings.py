"""Turns the way a test's JVM ended into a verdict."""

import os
import re

from tonga.jvm import files
from tonga.kinds.base import PASS, Exit, Test
from tonga.kinds.java import locating, settings
from tonga.model import ERROR, FAILED, Verdict

PASSING = (0, 95)
_SIGNALS = {129: "SIGHUP", 130: "SIGINT", 143: "SIGTERM"}
"""The JVM catches these, and exits with such a status."""

# These stay text until a test fails: compiling them all would cost every run a millisecond.
_UNCAUGHT = r'(?m)Exception in thread "(?P<thread>.*?)" (?P<exception>.+)'
_FRAME = r"(?m)^\tat (?:app//)?[^/\s(]+\((?P<file>[^():]+):(?P<line>\d+)\)"
_CAUSE = r"(?m)^Caused by: (.+)"
_CRASH = (
    r"(?m)^# (?:A fatal error has been detected by the Java Runtime Environment:\n#\n# +(.+)"
    r"|(There is insufficient memory for the Java Runtime Environment.*))"
)
_NO_CLASS = (
    r"(?m)^Error: ((?:Could not find or load main class|Main method (?:not found|is not static)"
    r"|Unable to initialize main class).*?)(?:, please define.*)?$"
)
_NO_JVM = (
    r"(?m)^(?:Error: Could not create the Java Virtual Machine|Error occurred during initialization"
    r"|Error: LinkageError occurred while loading main|Error: could not open `)"
)
_NOISE = ("Picked up ", "NOTE: Picked up ", "Error: A fatal exception", "Error: Could not create")


def record_path(test: Test) -> str:
    """Where the launcher shim adds a line at each stage: initializing, missing or ran."""
    return f"{test.private_folder()}/launch"


def judge_positive(test: Test, ending: Exit) -> Verdict:
    if ending.status in PASSING:
        return PASS
    return (
        crash(ending)
        or failure_to_start(test, ending)
        or Verdict(FAILED, "exit", _describe(test, ending))
    )


def judge_negative(test: Test, ending: Exit) -> Verdict:
    if crashed := crash(ending):
        return crashed
    state = _recorded_state(test)
    if state == "ran":
        return _judge_main_that_ran(test, ending)
    cause = _describe(test, ending)
    if state == "missing":
        return Verdict(ERROR, "missing", f"{cause}: {_class_advice(test)}")
    if state == "initializing":
        return Verdict(ERROR, "start", f"a class failed to load or initialize, not main: {cause}")
    return failure_to_start(test, ending) or Verdict(ERROR, "start", f"main never ran: {cause}")


def _judge_main_that_ran(test: Test, ending: Exit) -> Verdict:
    if ending.status in PASSING:
        return Verdict(FAILED, "exit", f"exit status {ending.status}, but main should have failed")
    if ending.status in _SIGNALS:
        return Verdict(FAILED, "signal", f"the JVM was stopped by {_SIGNALS[ending.status]}")
    options = test.words("VM_OPTS") + test.words("JAVA_OPTS")
    if "-XX:+SuppressFatalErrorMessage" in options:
        message = "remove -XX:+SuppressFatalErrorMessage, which makes a crash look like a failure"
        return Verdict(ERROR, "config", message)
    return PASS


def _recorded_state(test: Test) -> str:
    try:
        states = files.read(record_path(test)).decode(errors="replace").split()
    except OSError:
        return ""
    return states[-1] if states else ""


def crash(ending: Exit) -> Verdict | None:
    """A crash is usually a signal, but with core dumps turned off it is exit status 1."""
    match = ending.status not in PASSING and re.search(_CRASH, _output(ending))
    return Verdict(FAILED, "crash", f"the JVM crashed: {match[1] or match[2]}") if match else None


def failure_to_start(test: Test, ending: Exit) -> Verdict | None:
    output = _output(ending)
    # If main threw, any launcher's complaint came from a JVM that the test itself started.
    if ending.status != 1 or 'Exception in thread "main"' in output:
        return None
    if match := re.search(_NO_CLASS, output):
        return Verdict(ERROR, "missing", f"{match[1]}: {_class_advice(test)}")
    if re.search(_NO_JVM, output):
        lines = [line.strip() for line in output.splitlines() if not line.startswith(_NOISE)]
        cause = ": ".join([line for line in lines if line][-2:])
        return Verdict(ERROR, "start", f"the JVM didn't start: {cause}")
    return None


def _class_advice(test: Test) -> str:
    locales = {test.variables.get(name) for name in ("LC_ALL", "LC_CTYPE", "LANG")}
    if locales & {"C", "POSIX"} and not (test.path + test.private).isascii():
        return "in the C locale, which the suite sets, Java reads only paths that are ASCII"
    absent = settings.absent_entries(test, "CLASSPATH")
    return "check EXECUTE_CLASS and CLASSPATH" + (f" ({absent[0]} doesn't exist)" if absent else "")


def _describe(test: Test, ending: Exit) -> str:
    return describe_uncaught(test, ending) or f"exit status {ending.status}"


def describe_uncaught(test: Test, ending: Exit, usual: tuple[str, int] = ("main", 1)) -> str:
    """The uncaught exception and its place, if any. The `usual` thread and status go unsaid."""
    stderr = ending.stderr.decode(errors="replace")
    uncaught = list(re.finditer(_UNCAUGHT, stderr))
    if not uncaught:
        return ""
    match = next((each for each in reversed(uncaught) if each["thread"] == usual[0]), uncaught[0])
    trace = stderr[match.end() :].partition("Exception in thread ")[0]
    causes = re.findall(_CAUSE, trace)
    message = _place(test, trace) + match["exception"]
    if causes and causes[-1] not in message:
        message += f", caused by {causes[-1]}"
    if (match["thread"], ending.status) != usual:
        message += f' (in thread "{match["thread"]}"; exit status {ending.status})'
    return message


def _place(test: Test, trace: str) -> str:
    """The top frame that is in the test's own sources."""
    try:
        own = {os.path.basename(path): path for path in locating.own_sources(test)}
    except OSError:
        return ""
    for frame in re.finditer(_FRAME, trace):
        if frame["file"] in own:
            return f"{locating.shown(test, own[frame['file']])}:{frame['line']}: "
    return ""


def _output(ending: Exit) -> str:
    return (ending.stderr + b"\n" + ending.stdout).decode(errors="replace")
