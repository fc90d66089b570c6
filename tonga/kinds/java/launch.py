"""The step that runs a Java main, in a JVM of its own or in a reused one."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence

from tonga.jvm import files, jdk
from tonga.kinds.base import Test, Tools
from tonga.model import ERROR, Compile, Decided, Host

_SHIMS = ("JtregMain", "Launcher", "SameVm", "VmState")
_SHIM_OPTIONS = ["-XDignore.symbol.file", "-XDstringConcat=inline"]
"""No warnings about Unsafe, and no invokedynamic, which takes a new JVM 30 ms to set up."""
_NEEDS_OWN_JVM = re.compile(
    r"@.* | -javaagent:.* | -Djava\.(security\.manager|system\.class\.loader)\b.*", re.VERBOSE
)
_SEES_PAST_ITS_LOADER = re.compile(rb"java/lang/Process(;|Builder)|getSystem(ClassLoader|Resource)")
"""A reused JVM's children lack the test's variables, and its own loader the test's classes."""
_HOST_OPTIONS = ["-Dsun.misc.unsafe.memory.access=allow", "-XX:-UsePerfData"]
"""A JVM that is killed between tests would leave its counters' file behind."""


def shims(test: Test, tools: Tools, names: tuple[str, ...] = _SHIMS) -> str:
    """The folder of the classes that stand in front of a test's main."""
    sources = [f"{jdk.SHIMS}/{name}.java" for name in names]
    step = Compile(jdk.find_javac(test.variables), _SHIM_OPTIONS, sources, [], [], cached=True)
    compiled = tools.compile_once(step)
    if compiled.status != 0:
        raise Decided(ERROR, "start", "this JDK can't compile tonga's launcher: use 8 or later")
    return compiled.classes


def host(
    test: Test,
    tools: Tools,
    start: list[str],
    classpath: list[str],
    main: list[str],
    properties: Mapping[str, str] | None = None,
    status: int = 0,
    compiled: Iterable[str] = (),
    kept_jars: Sequence[str] = (),
) -> Host | None:
    """`start` is java and its options, and `status` what a return from `main` stands for.

    `compiled` has the folders of the classes that were compiled for the test. `kept_jars` go on
    the JVM's own path, and so are loaded once for all its tests.
    """
    if not tools.same_vm or any(map(_NEEDS_OWN_JVM.fullmatch, start[1:])):
        return None
    classes = (data for folder in compiled for data in files.read_tree(folder).values())
    if any(map(_SEES_PAST_ITS_LOADER.search, classes)):
        return None
    path, server = [shims(test, tools)], "tonga.SameVm"
    if kept_jars:
        path, server = [*path, shims(test, tools, ("LoggingVm",)), *kept_jars], "tonga.LoggingVm"
    argv = [start[0], *_HOST_OPTIONS, *start[1:], "-cp", os.pathsep.join(path), server]
    pairs = [f"{name}={value}" for name, value in (properties or {}).items()]
    request = [str(status), os.pathsep.join(classpath), str(len(pairs)), *pairs, *main]
    return Host(argv, request, keeps_folder=True)
