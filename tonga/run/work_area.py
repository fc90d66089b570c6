"""The temporary folder in which a run's tests work, away from the user's files."""

import fcntl
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from tonga.model import UserError
from tonga.run.forking import moved_high
from tonga.suite.configuration import RUN_ID, Configuration
from tonga.suite.settings import WORKDIR_BASE
from tonga.trees import remove_tree

_PREFIX = "tonga-"
_NAME = re.compile(_PREFIX + "[0-9a-f]{8}")
_SIGN = f".made-on-{os.uname().nodename}"
"""Marks the folder as a run's. It names the host, since a lock may not reach other machines."""
_CHECKOUT_SIGNS = (".git", ".hg", ".svn", ".jj")
_LONGEST_BASE = 60
"""With a longer one, a Unix socket in $WORKDIR would be near the 104 bytes of its address."""


class WorkArea:
    """Making one makes its folder, and holds a lock by which later runs know that it is in use."""

    def __init__(self, configurations: Mapping[str, Configuration], run_id: str) -> None:
        base = _chosen_base(configurations.values()) or _usual_base(configurations)
        self.path = f"{base}/{_PREFIX}{run_id}"
        try:
            os.makedirs(base, exist_ok=True)
            # A test that root runs may change to another user, who must still reach $WORKDIR.
            os.mkdir(self.path, 0o700 if os.geteuid() else 0o711)
            self.lock = moved_high(os.open(self.path, os.O_RDONLY))
            fcntl.flock(self.lock, fcntl.LOCK_EX)
            os.symlink(run_id, f"{self.path}/{_SIGN}")
        except OSError as problem:
            advice = f"set {WORKDIR_BASE} to another folder"
            raise UserError(f"tests can't work in {base}: {problem.strerror}; {advice}") from None
        _reclaim_abandoned(base)


def _chosen_base(configurations: Collection[Configuration]) -> str:
    chosen = {
        os.path.realpath(os.path.join(each.root, os.path.expanduser(each.variables[WORKDIR_BASE])))
        for each in configurations
        if each.variables.get(WORKDIR_BASE)
    }
    if len(chosen) > 1:
        raise UserError(f"the suites differ in {WORKDIR_BASE}: give one for all with -D")
    return chosen.pop() if chosen else ""


def _usual_base(roots: Collection[str]) -> str:
    """The system's temporary folder: of the usual ones, the first that suits tests best."""
    candidates = [os.environ.get("TMPDIR") or "/tmp", "/tmp", "/var/tmp"]
    faults = {}
    for folder in map(os.path.realpath, candidates):
        faults[folder] = _faults(folder, roots)
        if not any(faults[folder]):
            break
    return min(faults, key=faults.__getitem__)


def _faults(folder: str, roots: Collection[str]) -> list[bool]:
    """The gravest first."""
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
        return [True, True]
    return [
        False,
        bool(checkout_of(folder)) or any(f"{folder}/".startswith(f"{root}/") for root in roots),
        bool(os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0)),
        len(os.fsencode(folder)) > _LONGEST_BASE,
    ]


def checkout_of(folder: str) -> str:
    """The top of the checkout that a folder lies in, if it does."""
    while not any(os.path.lexists(f"{folder}/{sign}") for sign in _CHECKOUT_SIGNS):
        if folder == "/":
            return ""
        folder = os.path.dirname(folder)
    return folder


def _reclaim_abandoned(base: str) -> None:
    """Clear up after this user's runs that could not, as when the machine lost power."""
    with suppress(OSError):
        for name in filter(_NAME.fullmatch, os.listdir(base)):
            with suppress(OSError):
                _reclaim_if_abandoned(f"{base}/{name}")


def _reclaim_if_abandoned(path: str) -> None:
    fd = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        if os.fstat(fd).st_uid == os.geteuid() and os.path.islink(f"{path}/{_SIGN}"):
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
            reclaim(path)
    finally:
        os.close(fd)


def reclaim(path: str) -> list[str]:
    """For a run whose own processes are all gone: end what its tests left, and remove its area."""
    from tonga.run.processes import kill_all, with_environment

    run_id = path.rpartition(_PREFIX)[2]

    # With no parent left to find them by, the tests' processes are known by what they inherited.
    # jtreg's tests get few variables, but $SUBTESTS is one.
    def is_of_the_run(variables: Mapping[str, str]) -> bool:
        return variables.get(RUN_ID) == run_id or variables.get("SUBTESTS", "").startswith(path)

    kill_all(lambda: with_environment(is_of_the_run))
    return remove_area(path)


def remove_area(path: str) -> list[str]:
    """Returns what had to stay. A later run tries again."""
    if left := remove_tree(path):
        with suppress(OSError):
            os.symlink(path.rpartition(_PREFIX)[2], f"{path}/{_SIGN}")
    return left
