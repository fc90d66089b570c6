"""One attempt at one test: where it lives, and how it is configured."""

import os
from collections.abc import Mapping
from functools import cached_property
from operator import methodcaller

from tonga.kinds.base import SUBTESTS_SUFFIX, Test, Tools, missing
from tonga.kinds.registry import find_kind
from tonga.masking import Mask, secrets_among, split_secrets
from tonga.model import ERROR, Decided, Entry, Step
from tonga.suite.configuration import Configuration
from tonga.suite.layout import locate, misnamed_side_files
from tonga.suite.settings import DEFAULT_SETTINGS, SOURCE, literal_values, settings_from
from tonga.suite.words import LineError, literal_assignments

_LEAST_FOR_CFG = 2.0
_encode = methodcaller("encode", "utf-8", "surrogateescape")
"""As os.fsencode, without a Python call for each of a test's variables."""


class Suite:
    """What a worker derives once from a suite's configuration."""

    def __init__(self, configuration: Configuration, exports: dict[str, str] | None = None) -> None:
        self.configuration = configuration
        self.given = exports or {}
        """What a test's fixtures exported, with the secrets in that."""
        self.exports, secrets = split_secrets(self.given)
        self.variables = configuration.settings() | self.exports
        self.mask = Mask(configuration.secrets() | secrets)
        self.environment = encoded(configuration.environment | self.exports)

    def with_exports(self, exports: dict[str, str]) -> "Suite":
        return Suite(self.configuration, exports) if exports else self


def encoded(variables: Mapping[str, str]) -> dict[bytes, bytes]:
    return dict(zip(map(_encode, variables), map(_encode, variables.values()), strict=True))


class Case:
    STANDARD_NAMES = ("WORKDIR", "TESTDIR", "TESTNAME", "SUBTESTS", "ATTACHMENTS")

    def __init__(
        self, position: int, entry: Entry, suite: Suite, workdir: str, attachments: str = ""
    ) -> None:
        self.position = position
        self.entry = entry
        self.suite = suite
        self.workdir = workdir
        self.attachments = attachments
        """The folder whose files go into its result. A fixture has none."""
        self.kind = find_kind(entry.kind, suite.configuration.functions)
        self.location = locate(entry, self.kind.extension)
        self.cfg = _existing(self.location.stem + ".cfg") if self.kind.has_side_files else ""
        self.gold = self._find_gold() if self.kind.has_side_files else ""
        self.mask = suite.mask
        self.settings = DEFAULT_SETTINGS
        self.own_variables: Mapping[str, str] = {}
        self.test: Test | None = None
        """Set once the test is configured."""

    @property
    def own_gold(self) -> str:
        """The gold file that this variant shares with no other."""
        _, mark, variant = self.entry.name.partition("#")
        return f"{self.location.stem}{mark}{variant}.gold"

    def _find_gold(self) -> str:
        own = _existing(self.own_gold) if "#" in self.entry.name else ""
        return own or _existing(self.location.stem + ".gold")

    @cached_property
    def provisional_timeout(self) -> float:
        """The limit until its .cfg has run, which gets a moment in which to set another."""
        try:
            known = self.suite.variables | literal_values(self.entry.assignments)
            return max(settings_from(known).timeout, _LEAST_FOR_CFG)
        except LineError:
            return DEFAULT_SETTINGS.timeout

    def configure_from_line(self) -> bool:
        """Configure it if that takes no shell, and say whether it did. Raises Decided."""
        line = None if self.cfg else literal_assignments(self.entry.assignments)
        if line is not None:
            self.configure(line)
        return line is not None

    def configure(self, changes: Mapping[str, str | None]) -> None:
        """Take what its line and .cfg set, or unset. Raises Decided for a bad setting."""
        self.own_variables = own = {n: value for n, value in changes.items() if value is not None}
        variables = self.suite.variables | own
        for name in changes.keys() - own.keys():
            variables.pop(name, None)
        self.learn_secrets(own)
        path, directory, _, is_folder = self.location
        self.test = Test(self.entry, path, directory, is_folder, self.private, variables)
        try:
            self.settings = settings_from(variables)
            self.gold = self.gold or (self._find_gold() if self.settings.gold_required else "")
        except LineError as problem:
            raise Decided(ERROR, "config", f"{self.cfg or self.entry.place}: {problem}") from None

    def learn_secrets(self, variables: Mapping[str, str]) -> None:
        self.mask = self.mask.plus(secrets_among(variables))

    def last_step(self, tools: Tools) -> Step:
        """Run any steps before it. Raises Decided."""
        assert self.test is not None
        if self.location.is_folder:
            self._refuse_strays()
        if self.kind.has_side_files and (misnamed := misnamed_side_files(self.location.directory)):
            self._refuse_misnamed(misnamed)
        if self.kind.needs_file and not self.test.path:
            raise missing(self.test, self.kind.extension)
        return self.kind.prepare(self.test, tools)

    def _refuse_strays(self) -> None:
        for extension in (".gold", ".cfg"):
            stray = self.location.directory + extension
            if _existing(stray):
                advice = f"{stray} would be ignored: move it to {self.location.stem}{extension}"
                raise Decided(ERROR, "config", advice)

    def _refuse_misnamed(self, misnamed: Mapping[str, tuple[str, str]]) -> None:
        for stem in misnamed.keys() & {self.location.stem, self.own_gold.removesuffix(".gold")}:
            wrong, right = misnamed[stem]
            if not _existing(right):
                advice = f"{wrong} would be ignored: name it {os.path.basename(right)}"
                raise Decided(ERROR, "config", advice)

    @property
    def private(self) -> str:
        return self.workdir + "+"

    @property
    def framebuffer(self) -> str:
        """The file with the pixels of the display that a fixture gave it, if one did."""
        return self.suite.exports.get("DISPLAY_FRAMEBUFFER", "")

    @property
    def start_folder(self) -> str:
        folder = self.settings.start_folder
        if folder == SOURCE:
            return self.location.directory
        return os.path.normpath(os.path.join(self.entry.root, folder)) if folder else self.workdir

    def enter_start_folder(self) -> str:
        folder = self.start_folder
        try:
            os.chdir(folder)
        except OSError as problem:
            raise Decided(ERROR, "start", f"can't start in {folder}: {problem.strerror}") from None
        return folder

    def folders(self) -> dict[str, str]:
        directory = self.location.directory
        return {"WORKDIR": self.workdir, "TESTDIR": directory, "TESTBASE": self.entry.root}

    def own_environment(self) -> dict[str, str]:
        """What it adds to its suite's, if it was configured without a shell."""
        return {**self.standard_variables(), "PWD": self.start_folder, **self.own_variables}

    def encoded_environment(self) -> dict[bytes, bytes]:
        """Its suite's and its own together, as a program is given them."""
        return self.suite.environment | encoded(self.own_environment())

    def standard_variables(self) -> dict[str, str]:
        return {
            "WORKDIR": self.workdir,
            "TESTDIR": self.location.directory,
            "TESTNAME": self.entry.name,
            "SUBTESTS": self.private + SUBTESTS_SUFFIX,
            "ATTACHMENTS": self.attachments,
        }


def _existing(path: str) -> str:
    # A dangling link counts, so that a file that was meant to be there is an error.
    return path if os.access(path, os.F_OK, follow_symlinks=False) else ""
