"""Common uses of small programs, answered without starting them.

These are shortcuts, not reimplementations: each takes only the cases where its effect is byte for
byte the GNU program's, and leaves all others, every error among them, to the program itself.
"""

from . import compare, create, grep, numbers, paths, remove, system, text, transfer
from .interface import Declined, Done, Shortcut, Surroundings, Utility

__all__ = ["WRITES_FILES", "Done", "Shortcut", "Surroundings", "find_shortcut", "warm_up"]

WRITES_FILES = frozenset({"cp", "mkdir", "mv", "rm", "touch"})


def find_shortcut(name: str, path: str) -> Shortcut | None:
    """The shortcut for a bare command name, if PATH resolved it to the system's GNU copy."""
    shortcut = _SHORTCUTS.get(name)
    return shortcut if shortcut and system.is_gnu_program(name, path) else None


def warm_up() -> None:
    """Identify the system's programs now, so that each later fork need not read them again."""
    for name in _SHORTCUTS:
        for folder in system.FOLDERS:
            system.is_gnu_program(name, folder + name)


def _as_shortcut(utility: Utility) -> Shortcut:
    def shortcut(args: list[str], around: Surroundings) -> Done | None:
        try:
            return None if system.is_altered(around) else utility(args, around)
        except (Declined, OSError, ValueError):  # ValueError: a NUL in a path, or bad UTF-8.
            return None

    return shortcut


_SHORTCUTS = {
    utility.__name__: _as_shortcut(utility)
    for utility in (
        compare.cmp,
        compare.diff,
        create.mkdir,
        create.touch,
        grep.grep,
        numbers.expr,
        numbers.seq,
        paths.basename,
        paths.dirname,
        remove.rm,
        text.cat,
        text.head,
        text.tail,
        text.wc,
        transfer.cp,
        transfer.mv,
    )
}
