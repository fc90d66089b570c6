"""javac's command line, and which command lines a shared JVM can take."""

import os
import re
from collections.abc import Mapping

from tonga.model import Compile

JVM_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")

# Options that name no file, load no code and print nothing to standard output. A shared JVM has
# its own folder and streams, so any other option, known or not, goes to a real javac.
_SHAREABLE = re.compile(
    r"""-g(:.*)? | -nowarn | -deprecation | -parameters | -Werror | --enable-preview | -proc:none
      | -X(lint|doclint)([:/].*)? | -(implicit|Xdiags|Xpkginfo|Xprefer):.*
      | -XD(rawDiagnostics | ignore\.symbol\.file(=true)? | stringConcat=.* | should-stop\..*)
      | --(release|source|target|add-exports|add-modules|add-reads|limit-modules)=.*""",
    re.VERBOSE,
)
_SHAREABLE_WITH_VALUE = re.compile(
    r"""-(encoding|source|target|Xmaxerrs|Xmaxwarns)
      | --(release|source|target|add-exports|add-modules|add-reads|limit-modules)""",
    re.VERBOSE,
)


def can_share_jvm(step: Compile, environment: Mapping[str, str]) -> bool:
    # Options meant for the JVM under test matter here only when the compiler is what is tested.
    variables = ("JDK_JAVAC_OPTIONS", *(() if step.cached else JVM_VARIABLES))
    if any(environment.get(name) for name in variables):
        return False
    options = iter(step.options)
    for option in options:
        if _SHAREABLE_WITH_VALUE.fullmatch(option):
            next(options, None)
        elif not _SHAREABLE.fullmatch(option):
            return False
    return True


def arguments(step: Compile, classes: str, empty: str) -> list[str]:
    """javac's arguments. An unset path is the folder `empty`, as javac's default is not empty."""
    return [
        *("-d", classes),
        *("-classpath", os.pathsep.join(step.classpath) or empty),
        *("-sourcepath", os.pathsep.join(step.sourcepath) or empty),
        *("-encoding", "UTF-8"),
        # By default, file times decide between a source and a class of one name.
        "-Xprefer:source",
        # The sources go first so that an option that lacks its value can't swallow one.
        *step.sources,
        *step.options,
    ]


def equivalent(step: Compile) -> list[str]:
    """The short command that does the same, for people to read."""
    paths = (("-d", [step.classes]), ("-cp", step.classpath), ("-sourcepath", step.sourcepath))
    options = [word for flag, path in paths if any(path) for word in (flag, os.pathsep.join(path))]
    return [step.javac, *options, *step.options, *step.sources]


def environment(inherited: Mapping[str, str]) -> dict[str, str]:
    """The compiler's environment: file names and messages don't depend on the caller's locale."""
    return {**inherited, "LC_ALL": "C.UTF-8"}
