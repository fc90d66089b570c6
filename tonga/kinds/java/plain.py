"""The Java test types: a ``main`` in a fresh JVM, and the compiler's verdict on a source."""

import os

from tonga.jvm import jdk
from tonga.kinds.base import Exit, Kind, Test, Tools, missing
from tonga.kinds.java import compiling, diagnostics, endings, launch, locating, settings
from tonga.model import ERROR, FAILED, PASSED, Compile, Decided, Program, Step, Verdict


class ExecutePositive(Kind):
    extension = ".java"
    needs_file = False
    uses_java = True

    def prepare(self, test: Test, tools: Tools) -> Step:
        start, classpath, main, compiled = _launch_parts(test, tools)
        host = launch.host(test, tools, start, classpath, main, compiled=compiled)
        argv = [*start, "-cp", os.pathsep.join(classpath), *main]
        return Program(argv, passes=endings.PASSING, host=host)

    def judge(self, test: Test, ending: Exit) -> Verdict:
        return endings.judge_positive(test, ending)


class ExecuteNegative(ExecutePositive):
    def prepare(self, test: Test, tools: Tools) -> Step:
        settings.require_search_paths(test)
        start, classpath, main, _ = _launch_parts(test, tools)
        path = os.pathsep.join([*classpath, launch.shims(test, tools)])
        launcher = ["tonga.Launcher", endings.record_path(test)]
        failing = [status for status in range(128) if status not in endings.PASSING]
        return Program([*start, "-cp", path, *launcher, *main], passes=failing)

    def judge(self, test: Test, ending: Exit) -> Verdict:
        return endings.judge_negative(test, ending)


class CompilePositive(Kind):
    extension = ".java"
    # A folder test's sources need not be named like the folder.
    needs_file = False
    uses_java = True

    def prepare(self, test: Test, tools: Tools) -> Step:
        step = _compiler_test(test)
        compiling.require_accepted(test, tools.compile(step))
        raise Decided(PASSED, "", "")


class CompileNegative(CompilePositive):
    def prepare(self, test: Test, tools: Tools) -> Step:
        settings.require_search_paths(test)
        step = _compiler_test(test)
        compiled = tools.compile(step._replace(passes=(1,)))
        if compiled.status == 0:
            raise Decided(FAILED, "compile", "the compiler accepted a source that it should reject")
        raise Decided(*diagnostics.judge_wanted_rejection(test, step, compiled))


def _launch_parts(test: Test, tools: Tools) -> tuple[list[str], list[str], list[str], list[str]]:
    """java and its options, the class path, the class with its arguments, and what was compiled."""
    java = jdk.find_java(test.variables)
    options, extra_path = settings.jvm_options(test)
    classes, main = _build(test, tools)
    # An empty class path would mean the current folder.
    classpath = [*classes, *settings.search_path(test, "CLASSPATH"), *extra_path]
    classpath = classpath or [test.private_folder()]
    return [java, "-ea", *options], classpath, main + test.words("TEST_ARGS"), classes


def _build(test: Test, tools: Tools) -> tuple[list[str], list[str]]:
    """Compile what the test has. Returns its class path entries, and its class and arguments."""
    named = settings.named_class(test)
    sources = locating.own_sources(test)
    if not sources and not named:
        raise compiling.nothing_to_run(test)
    sources = sources or locating.source_of_class(test, named[0])
    if not sources:
        return [], named
    compiled = tools.compile(compiling.step_for_running(test, sources))
    compiling.require_accepted(test, compiled)
    return [compiled.classes], named or [_choose_main(test, compiled.mains)]


def _compiler_test(test: Test) -> Compile:
    sources = locating.own_sources(test)
    if not sources:
        raise missing(test, ".java")
    return compiling.compile_step(test, sources, cached=False)


def _choose_main(test: Test, mains: list[str]) -> str:
    if not mains:
        problem = "no class in the test's sources has a main: add one, or set EXECUTE_CLASS"
        raise Decided(ERROR, "missing", problem)
    # Letter case is ignored so that the folder lookup/ selects the class Lookup.
    stem = os.path.basename(test.path or test.directory).removesuffix(".java").lower()
    namesakes = [name for name in mains if name.rpartition(".")[2].lower() == stem]
    candidates = namesakes or mains
    if len(candidates) > 1:
        problem = f"several classes have a main: set EXECUTE_CLASS to one of {', '.join(mains)}"
        raise Decided(ERROR, "config", problem)
    return candidates[0]


KINDS: dict[str, Kind] = {
    "execute_positive": ExecutePositive(),
    "execute_negative": ExecuteNegative(),
    "compile_positive": CompilePositive(),
    "compile_negative": CompileNegative(),
}
