"""The files that a folder or a group stands for."""

import os
from collections.abc import Iterator

from tonga.jvm.jtreg.description import may_describe_tests
from tonga.jvm.jtreg.properties import folder_at, read_properties
from tonga.model import RESULTS_MARKER

_IGNORED = {"SCCS", "deleted_files", ".svn", ".git", ".hg"}


class GroupError(Exception):
    pass


def files_below(path: str) -> Iterator[str]:
    """In order, the files at or below a path that may describe tests. Raises OSError."""
    if not os.path.isdir(path):
        yield from [path] * may_describe_tests(os.path.basename(path))
        return
    with os.scandir(path) as found:
        children = {child.name: child for child in found}
    for name in sorted(children) if RESULTS_MARKER not in children else ():
        # A link to a folder can form a loop.
        if children[name].is_dir(follow_symlinks=False):
            yield from files_below(f"{path}/{name}") if name not in _IGNORED else ()
        elif may_describe_tests(name):
            yield f"{path}/{name}"


class Groups:
    """Those of the files that TEST.ROOT names. Several may define parts of one group."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._files: dict[str, set[str]] = {}
        self.items: dict[str, list[str]] = {}
        for word in folder_at(root, root).words("groups"):
            path = f"{root}/{word.strip('[]')}"
            if os.path.exists(path) or not word.startswith("["):
                for name, value in read_properties(path).items():
                    self.items.setdefault(name, []).extend(value.split())

    def files(self, name: str, within: tuple[str, ...] = ()) -> set[str]:
        """Exclusions win, in any order."""
        if name in within:
            raise GroupError(f"groups in a cycle: {' -> '.join([*within, name])}")
        if name not in self.items:
            raise GroupError(
                f"no group :{name}" + (f", which :{within[-1]} names" if within else "")
            )
        if name not in self._files:
            included, excluded = set[str](), set[str]()
            for item in self.items[name]:
                chosen = excluded if item.startswith("-") else included
                chosen |= self._item(item.removeprefix("-"), (*within, name))
            self._files[name] = included - excluded
        return self._files[name]

    def _item(self, item: str, within: tuple[str, ...]) -> set[str]:
        if item.startswith(":"):
            return self.files(item[1:], within)
        path = os.path.normpath(f"{self._root}/{item}")
        if not os.path.exists(path):
            raise GroupError(f"the group :{within[-1]} names {item}, which doesn't exist")
        return set(files_below(path))
