"""What TEST.ROOT and the TEST.properties files say about a folder."""

import os
import re
from functools import cache, cached_property

from tonga.model import UserError

ROOT_FILE = "TEST.ROOT"
_FOLDER_FILE = "TEST.properties"
_ENTRY = r"(?m)^[ \t\f]*(?![#!\s])((?:[^\s:=\\]|\\.)*)[ \t\f]*[:=]?[ \t\f]*(.*)"
_CONTINUATION = r"(?m)^[ \t\f]*[#!].*|(?:[^\\\n]|\\.|\\\n[ \t\f]*)+"
# Java reads these without a word, and loses settings or a group's tests.
_MISTAKES = (
    (r"\0", "has NUL bytes, as UTF-16 does: save it as UTF-8 text"),
    (
        r"(?m)^(?![ \t]*[#!]).*(?<!\\)\\[ \t]+\n[ \t]+[^\s#!]",
        "remove the space after the \\, or the next line doesn't continue this one",
    ),
    (r"(?m)^[ \t]*[\w.-]*\xa0", "has a no-break space, which would become part of a name"),
)


def read_properties(path: str) -> dict[str, str]:
    """A file in the form of java.util.Properties. Raises OSError and UserError."""
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        text = file.read()
    for pattern, cause in _MISTAKES:
        if match := re.search(pattern, text):
            line = text.count("\n", 0, match.start()) + 1
            raise UserError(f"{path}:{line}: {cause}")
    lines = re.findall(_CONTINUATION, text)
    text = "\n".join(re.sub(r"\\\n[ \t\f]*", "", line) for line in lines)
    return {_unescaped(name): _unescaped(value).strip() for name, value in re.findall(_ENTRY, text)}


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


@cache
def find_root(folder: str) -> str | None:
    """The nearest folder with a TEST.ROOT, at or above an absolute path."""
    if os.path.isfile(f"{folder}/{ROOT_FILE}"):
        return folder
    parent = os.path.dirname(folder)
    return None if parent == folder else find_root(parent)


class Folder:
    """Lists add up from the root downwards. For any other property, the nearest file wins."""

    def __init__(self, path: str, root: str, files: list[tuple[str, dict[str, str]]]) -> None:
        self.path = path
        self.root = root
        self.files = files
        self._covering: dict[str, str | None] = {}

    def value(self, name: str, default: str = "") -> str:
        return next((each[name] for _, each in reversed(self.files) if name in each), default)

    def words(self, name: str) -> list[str]:
        words = (word for _, each in self.files for word in each.get(name, "").split())
        return list(dict.fromkeys(words))

    def paths(self, name: str) -> list[str]:
        """Those that exist. Each is relative to its file's folder, else to the root."""
        found = []
        for folder, each in self.files:
            for word in each.get(name, "").split():
                bases = (self.root,) if word.startswith("/") else (folder, self.root)
                places = (os.path.normpath(f"{base}/{word}") for base in bases)
                found += list(filter(os.path.exists, places))[:1]
        return found

    def covering(self, name: str) -> str | None:
        """The outermost of a property's folders that this one is in."""
        if name not in self._covering:
            inside = [path for path in self.paths(name) if f"{self.path}/".startswith(f"{path}/")]
            self._covering[name] = (
                min(inside, key=len) if inside and self.path != self.root else None
            )
        return self._covering[name]

    @cached_property
    def keys(self) -> set[str]:
        return {key.replace("-", "_") for key in self.words("keys")}

    @cached_property
    def modules(self) -> list[str]:
        return self.words("modules")

    @cached_property
    def is_exclusive(self) -> bool:
        return bool(self.covering("exclusiveAccess.dirs"))

    @cached_property
    def needs_other_vm(self) -> bool:
        return bool(self.covering("othervm.dirs"))

    @cached_property
    def external_roots(self) -> list[str]:
        """Where else an @library that starts with / may be."""
        return self.paths("external.lib.roots")

    @cached_property
    def expands_arguments(self) -> bool:
        """Whether ${name} in an action stands for a property."""
        allowed = self.value("allowSmartActionArgs")
        return allowed == "true" if allowed else self._requires_version(4, 2, 14)

    @cached_property
    def framework(self) -> tuple[str, str] | None:
        """If every class here is a test: the action that runs it, and its packages' root."""
        roots = (("testng", self.covering("TestNG.dirs")), ("junit", self.covering("JUnit.dirs")))
        return next(((action, root) for action, root in roots if root), None)

    def _requires_version(self, *least: int) -> bool:
        """Whether the suite asks for that jtreg or later, given as major, minor and build."""
        text = self.files[0][1].get("requiredVersion", "")
        version = re.match(r"(\d+)(?:\.(\d+))?[\d.]*(?:\D+(\d+))?", text)
        return bool(version and tuple(map(int, version.groups("0"))) >= least)


@cache
def folder_at(path: str, root: str) -> Folder:
    """Raises OSError."""
    if path == root:
        return Folder(path, root, [(path, read_properties(f"{path}/{ROOT_FILE}"))])
    files, own = folder_at(os.path.dirname(path), root).files, f"{path}/{_FOLDER_FILE}"
    return Folder(
        path, root, [*files, (path, read_properties(own))] if os.path.isfile(own) else files
    )
