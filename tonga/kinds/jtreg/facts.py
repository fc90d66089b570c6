"""What the JDK under test says of itself, for @requires, @modules and ${...}."""

import os
import re
from functools import cached_property

from tonga.jvm import files, jdk
from tonga.jvm.jtreg import expressions
from tonga.jvm.jtreg.description import class_name
from tonga.jvm.jtreg.names import derived_names
from tonga.kinds.java import diagnostics
from tonga.kinds.jtreg.setting import Setting
from tonga.model import ERROR, Compile, Decided, Program

_DEFINERS = "requires.extraPropDefns"
_UNKNOWABLE = "__ERROR__"


class Facts:
    """Each question costs a JVM for each worker, so none is asked until a test needs it."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._root = setting.folder.files[0][1]

    def obstacle(self) -> str:
        """Why the test can't run here, if it can't."""
        description = self._setting.description
        for line, text in description.requires:
            try:
                if not expressions.truth(expressions.parse(text, self._is_known)(self.value)):
                    return f"@requires {text} is false"
            except expressions.BadExpression as problem:
                raise self._setting.error(line, f"@requires {text}: {problem}") from None
        wanted = [entry.partition("/")[0] for entry in description.modules]
        if wanted and jdk.has_modules(self._setting.home):
            return next((f"the JDK has no module {m}" for m in wanted if m not in self.modules), "")
        return ""

    def _is_known(self, name: str) -> bool:
        declared = self._setting.folder.words("requires.properties")
        return name in self._values or name.startswith("vm.opt.") or name in declared

    def value(self, name: str) -> str:
        value = self._values.get(name, "null")
        if value.startswith(_UNKNOWABLE):
            raise expressions.BadExpression(f"{name}: {value.removeprefix(_UNKNOWABLE).strip()}")
        return value

    @cached_property
    def major_version(self) -> int:
        return jdk.major_version(self._setting.home) or int(self.value("jdk.version.major"))

    @cached_property
    def source_encoding(self) -> str:
        """What javac assumes. Before JDK 18 that follows the locale."""
        environment = self._setting.environment
        locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "C")
        if "utf" in locale.lower() or self.major_version >= 18:
            return "UTF-8"
        return "US-ASCII" if locale in ("C", "POSIX") else self.value("file.encoding")

    @cached_property
    def modules(self) -> set[str]:
        listing = self._ask(["--list-modules"], "list its modules")
        return set(re.findall(r"(?m)^[\w.]+", listing))

    @cached_property
    def _values(self) -> dict[str, str]:
        setting = self._setting
        boot = self._compile(self._sources(f"{_DEFINERS}.bootlibs"), [])
        definers = self._sources(_DEFINERS)
        classes = self._compile(self._sources(f"{_DEFINERS}.libs") + definers, boot)
        probe = self._compile([f"{jdk.SHIMS}/JtregFacts.java"], [], options=["-nowarn"])
        arguments = [
            *(f"-Xbootclasspath/a:{folder}" for folder in boot),
            *self._root.get(f"{_DEFINERS}.vmOpts", "").split(),
            *(f"-D{name}={value}" for name, value in setting.run_properties.items()),
            *("-cp", os.pathsep.join(classes + probe), "tonga.JtregFacts"),
            *(class_name(path, os.fsdecode(files.read(path))) for path in definers),
        ]
        fields = self._ask(arguments, "answer for @requires").partition("\0")[2].split("\0")
        told = dict(zip(fields[::2], fields[1::2], strict=False))
        return derived_names(told, setting.vm_options[0])

    def _sources(self, name: str) -> list[str]:
        """The files that a property of TEST.ROOT names. One in brackets is optional."""
        found: list[str] = []
        for word in self._root.get(name, "").split():
            path = os.path.normpath(os.path.join(self._setting.folder.root, word.strip("[]")))
            if not os.path.exists(path) and not word.startswith("["):
                raise Decided(ERROR, "missing", f"TEST.ROOT: {name} names {word}, which is missing")
            found += files.sources_below(path)
        return found

    def _compile(
        self, sources: list[str], classpath: list[str], options: list[str] | None = None
    ) -> list[str]:
        if not sources:
            return []
        test = self._setting.test
        options = options or self._root.get(f"{_DEFINERS}.javacOpts", "").split()
        step = Compile(jdk.find_javac(test.variables), options, sources, classpath, [], True)
        compiled = self._setting.tools.compile_once(step)
        if compiled.status != 0:
            cause = diagnostics.judge_unwanted_rejection(test, compiled).message
            raise Decided(ERROR, "compile", f"{_DEFINERS} doesn't compile: {cause}")
        return [compiled.classes]

    def _ask(self, arguments: list[str], purpose: str) -> str:
        setting = self._setting
        argv = [setting.java, *setting.vm_options[0], *arguments]
        answer = setting.tools.ask(Program(argv, setting.environment))
        if answer.status != 0:
            said = os.fsdecode(answer.stderr + answer.stdout)
            raise Decided(ERROR, "start", f"the JVM failed to {purpose}", said)
        return os.fsdecode(answer.stdout)
