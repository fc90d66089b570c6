"""Writes what a suite's tonga.sh and -D leave for its tests: values, and the functions in use."""

import os
import re
import resource
import shlex
from collections.abc import Container, Iterator, Mapping

from tonga.export.own_settings import CHOSEN_THERE
from tonga.export.places import is_this_machines, is_within, jdk_paths
from tonga.export.words import Words, stand_in
from tonga.masking import is_secret, names_in
from tonga.model import UserError
from tonga.sh.shell import Shell
from tonga.suite.configuration import Configuration

SECRET = "a secret, which the export leaves out"
_LIMITS = {
    resource.RLIMIT_AS: ("v", 1024),
    resource.RLIMIT_CORE: ("c", 512),
    resource.RLIMIT_CPU: ("t", 1),
    resource.RLIMIT_DATA: ("d", 1024),
    resource.RLIMIT_FSIZE: ("f", 512),
    resource.RLIMIT_NOFILE: ("n", 1),
    resource.RLIMIT_STACK: ("s", 1024),
}
"""The letters and units on which shells agree."""
_IN_THE_STEPS = ("CLASSPATH", "SOURCEPATH", "TESTBASE")


class SuiteFile:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        shell = Shell({})
        if configuration.shell_state:
            shell.restore(configuration.shell_state)
        self.functions = {name: each.definition.source for name, each in shell.functions.items()}
        self._aliases = shell.aliases
        self._secrets = configuration.secrets()
        self._secret_names = set(names_in(self._secrets.values()))
        self.inputs: dict[str, str] = {}
        """The variables that whoever runs the export must set, each with what it is."""
        self.warnings: list[str] = []

    def text(self, used: Container[str], libraries: Mapping[str, str], library: list[str]) -> str:
        """`used` has the words in the tests' files, and `library` the test library's names."""
        configuration = self._configuration
        paths = {
            **libraries,
            **jdk_paths(configuration.settings()),
            configuration.root: "$TESTBASE",
        }
        # Those that the tests read from the caller's environment.
        self.inputs |= {name: SECRET for name in sorted(self._secret_names) if name in used}
        lines = [
            "# What the suite's tonga.sh left for these tests.",
            *self._assignments(used, paths),
            *self._limits(),
            Words({}, {}).command("tonga_prefer_programs", library).lstrip(),
            *(f"alias {name}={shlex.quote(text)}" for name, text in self._aliases.items()),
            *(f"\n{text.rstrip()}" for name, text in self.functions.items() if name in used),
        ]
        return "\n".join(lines) + "\n"

    def _assignments(self, used: Container[str], paths: dict[str, str]) -> Iterator[str]:
        configuration = self._configuration
        words, known = Words(paths, self._secrets), list(paths)
        for name, value in configuration.variables.items():
            is_exported = name in configuration.environment
            if name in CHOSEN_THERE:
                continue
            if what := self._why_an_input(name, value, known):
                if is_exported or name in used:
                    self.inputs[name] = what
                continue
            if name.endswith("PATH") and name not in _IN_THE_STEPS:
                value = self._search_path(name, value, known)
            word = words.word(value)
            self.inputs |= {
                n: SECRET for n in re.findall(r"\$\{?(\w+)", word) if n in self._secret_names
            }
            yield f"{'export ' * is_exported}{name}={word}"

    def _why_an_input(self, name: str, value: str, known: list[str]) -> str:
        if is_secret(name, value):
            return SECRET if value else ""
        if name not in ("PATH", *_IN_THE_STEPS) and _is_outside(value, known):
            what = "folder" if os.path.isdir(value) else "file"
            return f"the path of a {what} outside the suite ({os.path.basename(value.rstrip('/'))})"
        return ""

    def _search_path(self, name: str, value: str, known: list[str]) -> str:
        """With the other machine's value in place of the caller's."""
        if inherited := os.environ.get(name):
            value = f":{value}:".replace(f":{inherited}:", f":{stand_in(name)}:")[1:-1]
        entries = value.split(":")
        lost = [entry for entry in entries if _is_outside(entry, known)]
        self.warnings += [f"{name} has {entry}, which is not in the export" for entry in lost]
        return ":".join(entry for entry in entries if entry not in lost)

    def _limits(self) -> Iterator[str]:
        configuration = self._configuration
        if configuration.umask is not None:
            yield f"umask {configuration.umask:03o}"
        for which, (soft, _) in configuration.limits:
            if which not in _LIMITS:
                raise UserError(
                    "can't export: tonga.sh sets a ulimit that shells spell differently"
                )
            letter, unit = _LIMITS[which]
            amount = "unlimited" if soft == resource.RLIM_INFINITY else soft // unit
            yield f"ulimit -S -{letter} {amount} || exit 99"


def _is_outside(value: str, known: list[str]) -> bool:
    if not re.fullmatch(r"/[^\n\0]*", value):
        return False
    path = os.path.normpath(value)
    return is_this_machines(path) and not any(is_within(path, folder) for folder in known)
