"""The test types by name. A type's module is loaded only when a test of it runs."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from tonga.model import UserError

if TYPE_CHECKING:
    from tonga.kinds.base import Kind

_TYPES = {
    "shell": (".sh", "shell"),
    "command": ("", "command"),
    "python": (".py", "python"),
    "execute_positive": (".java", "java.plain"),
    "execute_negative": (".java", "java.plain"),
    "compile_positive": (".java", "java.plain"),
    "compile_negative": (".java", "java.plain"),
    "jtreg": ("", "jtreg"),
    "junit": (".java", "java.frameworks"),
    "testng": (".java", "java.frameworks"),
    "pytest": (".py", "pytest_kind"),
    "tap": ("", "tap"),
    "conan": (".conan", "conan"),
}
EXTENSIONS = {name: extension for name, (extension, _) in _TYPES.items()}


@cache
def find_kind(name: str, functions: frozenset[str]) -> "Kind":
    """A suite's own type wins, so that a type added to tonga later can't change the suite."""
    if f"type_{name}" in functions:
        from tonga.kinds.custom import CustomKind

        return CustomKind(f"type_{name}", EXTENSIONS.get(name, ""))
    if name not in _TYPES:
        raise UserError(
            f"unknown type '{name}': tonga.sh doesn't define type_{name} on this machine"
        )
    kind: Kind = import_module(f"tonga.kinds.{_TYPES[name][1]}").KINDS[name]
    return kind
