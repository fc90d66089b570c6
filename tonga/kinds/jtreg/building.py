"""The actions that make and remove classes. Each raises Decided unless it passes."""

import os
import re

from tonga.jvm import files, jdk
from tonga.kinds.java import diagnostics, settings
from tonga.kinds.jtreg.actions import Action
from tonga.kinds.jtreg.facts import Facts
from tonga.kinds.jtreg.setting import Library, Setting
from tonga.model import FAILED, Compile, Compiled, Decided, Program

_REJECTED = 1
_LEVEL = r"(?:^| )(?:-source|--source|--release|-target)[ =](?:1\.)?(\d+)"


class Builder:
    def __init__(self, setting: Setting, facts: Facts, action: Action) -> None:
        self._setting, self._facts, self._action = setting, facts, action
        self._own = setting.own
        self._places = [self._own, *(each for each in setting.libraries if each.sources)]

    def build_main(self) -> None:
        if not self._setting.folder.framework:
            self.build(self._action.args[:1])
            return
        # In a folder of TestNG or JUnit tests, everything is built for each.
        named = self._setting.folder.words("lib.build")
        whole = self._places[:1] if named else self._places
        found = [pair for name in named for pair in self._locate(name)]
        found += [(place, path) for place in whole for path in files.sources_below(place.sources)]
        self._compile_each(found, ["-implicit:none"])

    def build(self, names: list[str], implicit: bool = True) -> None:
        found = [pair for name in names for pair in self._locate(name)]
        self._compile_each(found, [] if implicit else ["-implicit:none"])

    def _locate(self, name: str) -> list[tuple[Library, str]]:
        """The sources of a class or a package that are not compiled yet."""
        stem = name.replace(".", "/")
        if name.endswith("*"):
            found = [pair for place in self._places for pair in _package(place, stem[:-1])]
        else:
            found = [(place, f"{place.sources}/{stem}.java", stem) for place in self._places]
            # A test's source need not be in its package's folder.
            found.insert(1, (self._own, f"{self._own.sources}/{os.path.basename(stem)}.java", stem))
            found = [each for each in found if os.path.isfile(each[1])][:1]
        if not found:
            cause = f"no source of {name} in the test's folder or libraries"
            raise self._setting.error(self._action.line, cause, "missing")
        return [(p, path) for p, path, s in found if not os.path.exists(f"{p.classes}/{s}.class")]

    def _compile_each(self, found: list[tuple[Library, str]], options: list[str]) -> None:
        by_place: dict[Library, dict[str, None]] = {}
        for place, path in found:
            by_place.setdefault(place, {})[path] = None
        if by_place and not jdk.has_modules(self._setting.home):
            options = ["-XDignore.symbol.file=true", *options]
        for place in sorted(by_place, key=lambda each: each == self._own):
            self._setting.allow(None)
            step = self._step(place, list(by_place[place]), options)
            self._require_accepted(self._setting.tools.compile(step))

    def compile(self, is_the_test: bool) -> None:
        action, folder = self._action, self._own.sources
        sources = [os.path.join(folder, word) for word in action.args if word.endswith(".java")]
        step = self._step(self._own, sources, [w for w in action.args if not w.endswith(".java")])
        must_fail, reference = "fail" in action.options, action.options.get("ref")
        step = step._replace(
            cached=not (is_the_test or must_fail or reference),
            passes=(_REJECTED if must_fail else 0,),
            messages=os.path.join(folder, reference) if reference else "",
        )
        self._setting.allow(action.timeout)
        compiled = self._setting.tools.compile(step)
        if must_fail and compiled.status == 0:
            cause = "the compiler accepted a source that it should reject"
            raise Decided(FAILED, "compile", f"{self._setting.place(action.line)}: {cause}")
        if compiled.status not in step.passes:
            self._require_accepted(compiled)
        if reference:
            self._compare(compiled.messages, step.messages)

    def _step(self, place: Library, sources: list[str], given: list[str]) -> Compile:
        setting, own = self._setting, self._own
        given = [*setting.test.words("JAVAC_OPTS"), *given]
        options, classpath, sourcepath = settings.split_javac_paths(given)
        own_sources = [own.sources] if place == own else []
        # Without the test's empty folder, a library's classes come from the cache for every test.
        own_classes = [own.classes] if place == own or os.path.isdir(own.classes) else []
        libraries = [library.classes for library in setting.libraries]
        properties = [f"-D{name}={value}" for name, value in setting.properties.items()]
        return Compile(
            jdk.find_javac(setting.test.variables),
            [*self._implied_options(options), *options],
            sources,
            [*own_sources, *own_classes, *libraries, *setting.jars, *classpath],
            [*own_sources, *setting.source_path, *sourcepath],
            cached=True,
            classes=place.classes,
            jvm_options=[*setting.test.words("VM_OPTS"), *properties, *self._for_processors(given)],
        )

    def _implied_options(self, given: list[str]) -> list[str]:
        level = re.search(_LEVEL, " ".join(given))
        options = ["-Xprefer:newer", "-encoding", self._facts.source_encoding]
        if not level or int(level[1]) >= 9:
            options += self._setting.module_options(to_run=False)
        if self._setting.description.preview == "true" and "--enable-preview" not in given:
            version = str(self._facts.major_version)
            options += [] if level else ["-source", version]
            options += ["--enable-preview"] if not level or level[1] == version else []
        return options

    def _for_processors(self, given: list[str]) -> list[str]:
        processes = any(word.startswith(("-processor", "-proc:only")) for word in given)
        return self._setting.module_options(to_run=True) if processes else []

    def _require_accepted(self, compiled: Compiled) -> None:
        if compiled.status != 0:
            verdict = diagnostics.judge_unwanted_rejection(self._setting.test, compiled)
            status = FAILED if compiled.status == _REJECTED else verdict.status
            raise Decided(status, verdict.reason, verdict.message)

    def _compare(self, messages: str, path: str) -> None:
        # jtreg drops the variables that make a JVM say this.
        actual = [line for line in _lines(messages) if not line.startswith("Picked up ")]
        expected, name = _lines(files.read(path).decode(errors="replace")), os.path.basename(path)
        if actual != expected:
            from difflib import unified_diff

            diff = "\n".join(unified_diff(expected, actual, name, "messages", lineterm=""))
            place = self._setting.place(self._action.line)
            raise Decided(FAILED, "gold", f"{place}: javac's messages differ from {name}", diff)

    def clean(self) -> None:
        doomed = []
        for name in self._action.args:
            stem = f"{self._own.classes}/{name.replace('.', '/')}"
            if not name.endswith("*"):
                doomed.append(f"{stem}.class")
            elif os.path.isdir(stem[:-1]):
                doomed += [each.path for each in os.scandir(stem[:-1]) if each.is_file()]
        # As a step, so that the result shows it and an export repeats it.
        if doomed := list(filter(os.path.exists, doomed)):
            self._setting.tools.run(Program(["rm", "-f", *doomed], self._setting.environment))


def _package(place: Library, prefix: str) -> list[tuple[Library, str, str]]:
    folder = f"{place.sources}/{prefix}"
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [(place, folder + name, prefix + name[:-5]) for name in names if name.endswith(".java")]


def _lines(text: str) -> list[str]:
    lines = re.split(r"\r\n?|\n", text)
    return lines if lines[-1] else lines[:-1]
