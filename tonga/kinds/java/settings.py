"""Reads and checks a Java test's settings: options, search paths and the class to run."""

import os
import re

from tonga.kinds.base import Test
from tonga.model import ERROR, Decided

_CLASS_PATH = ("-cp", "-classpath", "--class-path")
_SOURCE_PATH = ("-sourcepath", "--source-path")
TAKES_VALUE = re.compile(
    r"""-p | -cp | -classpath | --(class|module|upgrade-module)-path | --(add|limit)-modules
      | --add-(exports|opens|reads) | --patch-module | --enable-native-access""",
    re.VERBOSE,
)
# With one of these the JVM runs something else, or nothing, and may well exit with status 0.
_SKIPS_MAIN = re.compile(
    r"""--?(version|help) | -fullversion | --full-version | -[h?Xdm] | --help-extra | -jar
      | --(dry-run|list-modules|validate-modules) | --(describe-module|module|source)(=.*)?
      | -Xinternalversion | -Xshare:dump | -Xlog:help | -(agentlib|Xrun).*[=:]help
      | -XX:\+(PrintFlagsInitial|PrintSharedArchiveAndExit|DumpSharedSpaces|JVMCIPrintProperties)
      | -XX:AOTMode=create""",
    re.VERBOSE,
)
_CLASS_NAME = re.compile(r"[^-@.\s][^\s]*(?<!\.java)(?<!\.class)")


def search_path(test: Test, name: str) -> list[str]:
    """The entries of CLASSPATH or SOURCEPATH, absolute and with ``lib/*`` expanded."""
    return _expand(test.variables.get(name, ""), test.entry.root)


def absent_entries(test: Test, name: str) -> list[str]:
    entries = filter(None, test.variables.get(name, "").split(os.pathsep))
    root = test.entry.root
    return [each for each in entries if not os.path.exists(os.path.join(root, each.rstrip("*")))]


def require_search_paths(test: Test) -> None:
    """Java ignores an entry that isn't there, and the failure would pass a negative test."""
    for name in ("CLASSPATH", "SOURCEPATH"):
        if absent := absent_entries(test, name):
            problem = f"{name} names {absent[0]}, which doesn't exist: build it or remove it"
            raise Decided(ERROR, "missing", problem)


def jvm_options(test: Test) -> tuple[list[str], list[str]]:
    """VM_OPTS and JAVA_OPTS, and apart from them the class path that they give."""
    options = []
    for name in ("VM_OPTS", "JAVA_OPTS"):
        words = test.words(name)
        _require_main_runs(name, words)
        options += words
    return _take_path(options, _CLASS_PATH)


def javac_options(test: Test) -> tuple[list[str], list[str], list[str]]:
    """JAVAC_OPTS, and apart from them the class path and source path that they give."""
    return split_javac_paths(test.words("JAVAC_OPTS"))


def split_javac_paths(words: list[str]) -> tuple[list[str], list[str], list[str]]:
    options, classpath = _take_path(words, _CLASS_PATH)
    options, sourcepath = _take_path(options, _SOURCE_PATH)
    return options, classpath, sourcepath


def named_class(test: Test) -> list[str]:
    """EXECUTE_CLASS: nothing, or a class and any arguments written after it."""
    words = test.words("EXECUTE_CLASS")
    if not words:
        return []
    if not _CLASS_NAME.fullmatch(words[0]):
        problem = f"EXECUTE_CLASS must be a class's name, such as pkg.Main, not {words[0]!r}"
        raise Decided(ERROR, "config", problem)
    return [words[0].replace("/", "."), *words[1:]]


def _require_main_runs(setting: str, options: list[str]) -> None:
    words = iter(options)
    for word in words:
        if word.startswith("@"):
            _require_main_runs(f"{setting}: {word}", _argument_file(word[1:]))
        elif TAKES_VALUE.fullmatch(word):
            if next(words, None) is None:
                raise Decided(ERROR, "config", f"{setting}: {word} needs a value")
        elif _SKIPS_MAIN.fullmatch(word):
            problem = f"{setting}: remove {word}, with which the JVM would not run the test"
            raise Decided(ERROR, "config", problem)
        elif not word.startswith("-"):
            problem = f"{setting}: {word!r} is not an option, and the JVM would run it as the class"
            raise Decided(ERROR, "config", problem)


def _argument_file(path: str) -> list[str]:
    """The words of an @file, near enough to the launcher's rules to recognize options."""
    try:
        with open(path, errors="replace") as file:
            text = file.read()
    except OSError:
        return []  # The JVM will say so.
    words = re.findall(r"""#.*|(?:"(?:\\[\s\S]|[^"\\])*"|'[^']*'|[^\s#"'])+""", text)
    return [word.strip("\"'") for word in words if not word.startswith(("#", "@"))]


def _take_path(options: list[str], names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Split a path option off. Left in, it would replace tonga's path or be replaced by it."""
    rest: list[str] = []
    entries: list[str] = []
    words = iter(options)
    for word in words:
        name, equals, attached = word.partition("=")
        value = (attached if equals else next(words, None)) if name in names else None
        if value is None:
            rest.append(word)
        else:
            entries += _expand(value, os.getcwd())
    return rest, entries


def _expand(path: str, base: str) -> list[str]:
    entries = []
    for entry in filter(None, path.split(os.pathsep)):
        absolute = os.path.normpath(os.path.join(base, entry))
        folder, name = os.path.split(absolute)
        entries += jars_in(folder) if name == "*" else [absolute]
    return entries


def jars_in(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [f"{folder}/{name}" for name in sorted(names) if name.endswith((".jar", ".JAR"))]
