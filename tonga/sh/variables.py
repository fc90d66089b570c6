"""Shell variables, their marks, and the scopes that undo changes to them."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from tonga.sh.syntax.nodes import is_name

DEFAULT_IFS = " \t\n"

Saved = dict[str, tuple[str | None, bool, bool]]
"""Variables as they were: the value, and whether each was exported and read-only."""

LOCAL_OPTIONS = "-"
"""The name under which `local -` saves the options among a function's variables."""

FIRST_OPTION = (0, 0)

_WATCHED = frozenset({"IFS", "OPTIND", "PATH"})


@lru_cache(maxsize=32)
def _splitting(ifs: str | None) -> tuple[frozenset[str], bool]:
    breakers = frozenset((DEFAULT_IFS if ifs is None else ifs) + "*?[")
    return breakers, not breakers.isdisjoint("0123456789")


class Variables:
    def __init__(self, environ: Mapping[str, str], error: Callable[[str], Exception]) -> None:
        self.environment = dict(environ)
        """What programs get. It keeps inherited names that the shell itself cannot spell."""
        self.values = {name: value for name, value in environ.items() if is_name(name)}
        self.exported = set(self.values)
        self.readonly: set[str] = set()
        self.plain: set[str] = set()
        """Names for which `values[name] = value` is, for now, all that `set` would do."""
        self.exports_all = False
        self.assigned: set[str] | None = None
        self.journal: Saved | None = None
        self.locals: Saved | None = None
        """What the running function's `local` must put back."""
        self.field_breakers, self.splits_digits = _splitting(None)
        """An unquoted value with none of the breakers is not split and is not a pattern."""
        self.program_paths: dict[str, str] = {}
        self.option_cursor: tuple[int, int] | None = None
        """The word that `getopts` has reached and the offset in it; None if OPTIND says."""
        self._error = error

    def set(self, name: str, value: str) -> None:
        if name in self.plain:
            self.values[name] = value
            return
        if self.readonly:
            self._require_writable(name)
        if self.journal is not None or self.assigned is not None:
            self._note(name)
        if self.exports_all:
            self.exported.add(name)
        self._store(name, value)
        if name not in self.exported and name not in _WATCHED and self.assigned is None:
            self.plain.add(name)

    def set_temporarily(self, name: str, value: str, saved: Saved) -> None:
        """Set and export for one command, after which `saved` is put back."""
        self.remember(name, saved)
        self._require_writable(name)
        if self.journal is not None:
            self.remember(name, self.journal)
        self.exported.add(name)
        self.plain.discard(name)
        self._store(name, value)

    def unset(self, name: str) -> None:
        self._require_writable(name)
        self._note(name)
        self.exported.discard(name)
        self.plain.discard(name)
        self._store(name, None)

    def export(self, name: str) -> None:
        self._note(name)
        self.exported.add(name)
        self.plain.discard(name)
        if name in self.values:
            self.environment[name] = self.values[name]

    def make_readonly(self, name: str) -> None:
        self._note(name)
        self.readonly.add(name)
        self.plain.discard(name)

    def export_all(self, on: bool) -> None:
        self.exports_all = on
        self.plain.clear()

    def record_assignments(self) -> None:
        self.assigned = set()
        self.plain.clear()

    def remember(self, name: str, saved: Saved) -> None:
        """Add the present state of `name` to `saved`, unless an earlier one is there."""
        if name not in saved:
            saved[name] = self.values.get(name), name in self.exported, name in self.readonly

    def put_back(self, saved: Saved) -> None:
        for name, (value, exported, readonly) in saved.items():
            if name in self.plain and not exported and not readonly:
                if value is None:
                    self.values.pop(name, None)
                else:
                    self.values[name] = value
                continue
            self.plain.discard(name)
            (self.exported.add if exported else self.exported.discard)(name)
            (self.readonly.add if readonly else self.readonly.discard)(name)
            self._store(name, value)

    def snapshot(self) -> tuple[Saved, dict[str, str]]:
        saved: Saved = {}
        for name in (*self.values, *self.exported, *self.readonly):
            self.remember(name, saved)
        return saved, self.environment

    def restore(self, snapshot: tuple[Saved, dict[str, str]]) -> None:
        saved, environment = snapshot
        self.put_back(dict.fromkeys(self.snapshot()[0], (None, False, False)) | saved)
        self.environment = dict(environment)

    def begin_journal(self) -> Saved | None:
        """Make every change from now on undoable. Pass the result to `roll_back`."""
        outer, self.journal = self.journal, {}
        self.plain.clear()
        return outer

    def roll_back(self, outer: Saved | None) -> None:
        if self.journal:
            self.put_back(self.journal)
            self.plain.clear()
        self.journal = outer

    def _require_writable(self, name: str) -> None:
        if name in self.readonly:
            raise self._error(f"{name}: is read only")

    def _note(self, name: str) -> None:
        if self.journal is not None:
            self.remember(name, self.journal)
        elif self.assigned is not None and (self.locals is None or name not in self.locals):
            self.assigned.add(name)

    def _store(self, name: str, value: str | None) -> None:
        if value is None:
            self.values.pop(name, None)
        else:
            self.values[name] = value
        if value is not None and name in self.exported:
            self.environment[name] = value
        elif name in self.environment:
            del self.environment[name]
        if name == "IFS":
            self.field_breakers, self.splits_digits = _splitting(value)
        elif name == "PATH":
            self.program_paths.clear()
        elif name == "OPTIND":
            self.option_cursor = None
