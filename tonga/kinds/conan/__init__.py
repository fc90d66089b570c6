"""The `conan` type: a clocked script of calls that several threads make to a Java component."""

from tonga.kinds.base import Kind
from tonga.kinds.conan.kind import Conan

KINDS: dict[str, Kind] = {"conan": Conan()}
