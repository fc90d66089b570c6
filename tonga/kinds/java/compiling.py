"""The compile step that the Java types share."""

from tonga.jvm import jdk
from tonga.kinds.base import Test, missing
from tonga.kinds.java import diagnostics, locating, settings
from tonga.model import ERROR, Compile, Compiled, Decided


def compile_step(test: Test, sources: list[str], *, cached: bool) -> Compile:
    options, classpath, sourcepath = settings.javac_options(test)
    return Compile(
        jdk.find_javac(test.variables),
        options,
        sources,
        settings.search_path(test, "CLASSPATH") + classpath,
        locating.source_path(test, sources) + sourcepath,
        cached,
    )


def step_for_running(test: Test, sources: list[str]) -> Compile:
    step = compile_step(test, sources, cached=True)
    if "-d" in step.options:
        raise Decided(
            ERROR, "config", "JAVAC_OPTS: remove -d, as tonga chooses the classes' folder"
        )
    return step


def require_accepted(test: Test, compiled: Compiled) -> None:
    if compiled.status != 0:
        raise Decided(*diagnostics.judge_unwanted_rejection(test, compiled))


def nothing_to_run(test: Test) -> Decided:
    absence = missing(test, ".java").verdict.message
    return Decided(ERROR, "missing", f"{absence} (for a prebuilt class, set EXECUTE_CLASS)")
