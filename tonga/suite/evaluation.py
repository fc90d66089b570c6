"""Runs the shell parts of the configuration: tonga.sh, a line's variables and a .cfg."""

import os
import resource
from collections.abc import Mapping

from tonga.model import Entry
from tonga.sh import options
from tonga.sh.shell import Shell
from tonga.sh.syntax.nodes import Place
from tonga.suite.configuration import Configuration
from tonga.suite.layout import CONFIGURATION
from tonga.suite.words import split_words

_RESOURCES = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]


def run_suite_script(shell: Shell, before: Configuration) -> Configuration:
    """Run tonga.sh in this process. Raises ShellExit if it stops."""
    path = os.path.join(before.root, CONFIGURATION)
    umask, limits = current_umask(), current_limits()
    shell.allow_exec = False
    shell.set_arguments(path, [])
    shell.record_assignments()
    shell.set_options("e")
    shell.run_file(path, settings=True)
    for name, value in before.variables.items():
        shell.set(name, value, export=True)
    return Configuration(
        before.root,
        {name: value for name, value in _assigned(shell).items() if value is not None},
        shell.exported(),
        frozenset(shell.function_names()),
        shell.save(),
        None if current_umask() == umask else current_umask(),
        tuple(sorted(current_limits() - limits)),
    )


def current_umask() -> int:
    mask = os.umask(0)
    os.umask(mask)
    return mask


def current_limits() -> set[tuple[int, tuple[int, int]]]:
    return {(which, resource.getrlimit(which)) for which in _RESOURCES}


def _assigned(shell: Shell) -> dict[str, str | None]:
    return {n: value for n, value in shell.assigned().items() if n not in ("PWD", "OLDPWD")}


def apply_limits(configuration: Configuration) -> None:
    """Give this process the umask and resource limits that tonga.sh chose."""
    if configuration.umask is not None:
        os.umask(configuration.umask)
    for which, limits in configuration.limits:
        resource.setrlimit(which, limits)


def run_test_settings(shell: Shell, entry: Entry, cfg: str) -> Mapping[str, str | None]:
    """Evaluate and export a test's own variables. Raises ShellExit if that stops."""
    shell.allow_exec = False
    shell.record_assignments()
    shell.set_options("ae")
    # One at a time, so that a failing substitution can't hide behind a later one.
    for word in split_words(entry.assignments)[0]:
        shell.run_text(word, entry.list_path, entry.line)
    if cfg:
        shell.set_arguments(cfg, [])
        shell.place = Place(cfg, 1)
        shell.run_file(cfg, cfg=True)
    if shell.traps.actions or shell.options.noexec:
        raise shell.error("a .cfg sets variables: traps and `set -n` belong in the test")
    for name in options.NAMES:
        shell.set_option(name, False)
    shell.allow_exec = True
    return _assigned(shell)
