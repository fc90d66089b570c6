"""One attempt at one test: where it lives, and how it is configured."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache

from tonga.kinds.base import Test, Tools, missing
from tonga.kinds.registry import find_kind
from tonga.masking import Mask, split_secrets
from tonga.model import ERROR, Decided, Entry, Step
from tonga.run.scratch import Folders
from tonga.suite.configuration import Configuration
from tonga.suite.layout import locate, misnamed_side_files
from tonga.suite.settings import DEFAULT_SETTINGS, SOURCE, literal_values, settings_from
from tonga.suite.words import LineError, literal_assignments

_LEAST_FOR_CFG = 2.0
_BELOW_HOME = {
    "XDG_CONFIG_HOME": "/.config",
    "XDG_CACHE_HOME": "/.cache",
    "XDG_DATA_HOME": "/.local/share",
    "XDG_STATE_HOME": "/.local/state",
}
"""If the caller has one of these, it would lead programs back to the real home."""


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
        self.real_home = settings_from(configuration.variables).real_home
        self.private_variables = lru_cache(maxsize=4)(self._private_variables)
        """Given the folders for $TMPDIR and $HOME, which stay the same from test to test."""

    def _private_variables(self, temporary: str, home: str) -> dict[str, str]:
        inherited = self.configuration.environment | self.exports
        given = {"TMPDIR": temporary} if temporary else {}
        if home and "HOME" not in self.variables:
            given |= {name: home + path for name, path in _BELOW_HOME.items() if name in inherited}
            given |= {"HOME": home, **_kept_from_home(inherited)}
        return _without(given, self.variables)

    def with_exports(self, exports: dict[str, str]) -> "Suite":
        return Suite(self.configuration, exports) if exports else self


def _without(variables: dict[str, str], names: Collection[str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name not in names}


def _kept_from_home(environment: Mapping[str, str]) -> dict[str, str]:
    """Variables without which the user's programs, or display, would fail under another $HOME."""
    home, search_path = environment.get("HOME", ""), environment.get("PATH", "").split(":")
    needed = {
        "RUSTUP_HOME": (f"{home}/.rustup", f"{home}/.cargo/bin" in search_path),
        "PYTHONUSERBASE": (f"{home}/.local", f"{home}/.local/bin" in search_path),
        "XAUTHORITY": (f"{home}/.Xauthority", "DISPLAY" in environment),
    }
    return {
        name: path
        for name, (path, is_in_use) in needed.items()
        if is_in_use and name not in environment and os.path.exists(path)
    }


def encoded(variables: Mapping[str, str]) -> dict[bytes, bytes]:
    # All in one piece, since a call for each name and value would slow every test down.
    parts = os.fsencode("\0".join([*variables, *variables.values()])).split(b"\0")
    return dict(zip(parts[: len(variables)], parts[len(variables) :], strict=bool(variables)))


class Case:
    STANDARD_NAMES = ("WORKDIR", "TESTDIR", "TESTNAME", "SUBTESTS", "ATTACHMENTS")

    def __init__(self, position: int, entry: Entry, suite: Suite, folders: Folders) -> None:
        self.position = position
        self.entry = entry
        self.suite = suite
        self.folders = folders
        self.workdir = folders.work
        self.private = folders.kept + "+"
        """Its type's folder. It is among the results, so that a recorded command finds it later."""
        self.subtests_path = folders.work + "+subtests.xml"
        self.kind = find_kind(entry.kind, suite.configuration.functions)
        self.location = locate(entry, self.kind.extension)
        self.cfg = _existing(self.location.stem + ".cfg") if self.kind.has_side_files else ""
        self.gold = self._find_gold() if self.kind.has_side_files else ""
        self.mask = suite.mask
        self.settings = DEFAULT_SETTINGS
        self.own_variables: Mapping[str, str] = {}
        self._own_names: Collection[str] = ()
        """Those that its line and .cfg set or unset."""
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
        self._own_names = changes
        variables = self.suite.variables | own
        if len(own) < len(changes):
            variables = _without(variables, changes.keys() - own.keys())
        self.learn_secrets(own)
        path, directory, _, is_folder = self.location
        self.test = Test(
            self.entry, path, directory, is_folder, self.private, self.subtests_path, variables
        )
        try:
            self.settings = settings_from(variables)
            self.gold = self.gold or (self._find_gold() if self.settings.gold_required else "")
        except LineError as problem:
            raise Decided(ERROR, "config", f"{self.cfg or self.entry.place}: {problem}") from None

    def learn_secrets(self, variables: Mapping[str, str]) -> None:
        self.mask = self.mask.learning(variables)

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

    def named_folders(self) -> dict[str, str]:
        """Those whose paths differ from run to run, by their variables."""
        named = {"WORKDIR": self.workdir, "TESTDIR": self.location.directory}
        private = {"TMPDIR": self.folders.temporary, "HOME": self.folders.home}
        given = self.private_variables()
        return (
            named | {"TESTBASE": self.entry.root} | {n: private[n] for n in private if n in given}
        )

    def private_variables(self) -> dict[str, str]:
        """$TMPDIR and $HOME, as far as its type has its own and its configuration sets none."""
        suite, own, wanted = self.suite, self._own_names, self.kind.private_folders
        real_home = self.settings.real_home if self.test else suite.real_home
        has_home = "HOME" in wanted and not real_home and "HOME" not in own
        temporary = self.folders.temporary if "TMPDIR" in wanted else ""
        given = suite.private_variables(temporary, self.folders.home if has_home else "")
        return given if given.keys().isdisjoint(own) else _without(given, own)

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
            "SUBTESTS": self.subtests_path,
            "ATTACHMENTS": self.folders.attachments,
            **self.private_variables(),
        }


def _existing(path: str) -> str:
    # A dangling link counts, so that a file that was meant to be there is an error.
    return path if os.access(path, os.F_OK, follow_symlinks=False) else ""
