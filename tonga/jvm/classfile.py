"""Finds a test's own classes, and those with a ``main`` (JVM specification, chapter 4)."""

import os

from tonga.jvm.files import Tree, read_tree
from tonga.model import Compile

_UTF8, _LONG, _DOUBLE = 1, 5, 6
_CONSTANT_SIZES = {7: 2, 8: 2, 16: 2, 19: 2, 20: 2, 15: 3, _LONG: 8, _DOUBLE: 8}
"""By tag. The other constants take four bytes."""
_PUBLIC_STATIC, _PRIVATE = 0x9, 0x2
_JAVA_21, _JAVA_25, _PREVIEW = 65, 69, 0xFFFF
_TAKES_ARGUMENTS = b"([Ljava/lang/String;)V"


def own_mains(step: Compile, classes: Tree) -> list[str]:
    """The launchable classes from the step's sources. A helper's ``main`` is not the test's."""
    mains = []
    for path, data in classes.items():
        if path.endswith(".class") and b"\0\4main" in data:
            parsed = _ClassFile(data)
            name = path.removesuffix(".class")
            if parsed.has_main and not _is_helper(step, name, parsed.source_file):
                mains.append(name.replace("/", "."))
    return sorted(mains)


def own_classes(step: Compile, folder: str) -> list[str]:
    """The classes from the step's sources, without those that its source path supplied."""
    return sorted(
        name.replace("/", ".")
        for path, data in read_tree(folder).items()
        if (name := path.removesuffix(".class")) != path
        and not _is_helper(step, name, _ClassFile(data).source_file)
    )


def _is_helper(step: Compile, name: str, source_file: str) -> bool:
    package, simple_name = os.path.split(name)
    # -g:none leaves the file's name out.
    source_file = source_file or simple_name.partition("$")[0] + ".java"
    places = [os.path.join(root, package, source_file) for root in step.sourcepath]
    return not any(place in step.sources for place in places) and any(map(os.path.exists, places))


class _ClassFile:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 4
        minor, major = self._number(), self._number()
        self._any_main = major >= _JAVA_25 or (major >= _JAVA_21 and minor == _PREVIEW)
        self._texts = self._constants()
        self._take(6)  # flags, this class, its superclass
        self._take(2 * self._number())  # interfaces
        self._members()  # fields
        self.has_main = any(self._is_main(*method) for method in self._members())
        source = self._attributes().get(b"SourceFile")
        self.source_file = os.fsdecode(self._texts[int.from_bytes(source)]) if source else ""

    def _is_main(self, flags: int, name: bytes, descriptor: bytes) -> bool:
        if name != b"main":
            return False
        if self._any_main:
            return not flags & _PRIVATE and descriptor in (_TAKES_ARGUMENTS, b"()V")
        return flags & _PUBLIC_STATIC == _PUBLIC_STATIC and descriptor == _TAKES_ARGUMENTS

    def _constants(self) -> dict[int, bytes]:
        texts = {}
        index, count = 1, self._number()
        while index < count:
            tag = self._number(1)
            if tag == _UTF8:
                texts[index] = self._take(self._number())
            else:
                self._take(_CONSTANT_SIZES.get(tag, 4))
            index += 2 if tag in (_LONG, _DOUBLE) else 1
        return texts

    def _members(self) -> list[tuple[int, bytes, bytes]]:
        members = []
        for _ in range(self._number()):
            members.append((self._number(), self._text(), self._text()))
            self._attributes()
        return members

    def _attributes(self) -> dict[bytes, bytes]:
        return {self._text(): self._take(self._number(4)) for _ in range(self._number())}

    def _text(self) -> bytes:
        return self._texts[self._number()]

    def _number(self, size: int = 2) -> int:
        return int.from_bytes(self._take(size))

    def _take(self, size: int) -> bytes:
        self._position += size
        return self._data[self._position - size : self._position]
