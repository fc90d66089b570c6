"""Reading and writing Java's files, and folders of them."""

import os
import re

from tonga.trees import replacing

Tree = dict[str, bytes]
"""A folder's files, by relative path."""

_PACKAGE = r"(?s)(?>(?:\s|//[^\n]*|/\*.*?\*/)*)package\s+([^\s;]+)\s*;"


def read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def replace(path: str, data: bytes) -> None:
    """Write a file so that a reader sees all of it or none."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with replacing(path) as file:
        file.write(data)


def read_tree(folder: str) -> Tree:
    paths = (f"{parent}/{name}" for parent, _, names in os.walk(folder) for name in names)
    return {path[len(folder) + 1 :]: read(path) for path in paths}


def sources_below(path: str) -> list[str]:
    """The Java sources in a folder and its subfolders, or the one that `path` is."""
    paths = [f"{parent}/{name}" for parent, _, names in os.walk(path) for name in names]
    return sorted(
        each for each in [path, *paths] if each.endswith(".java") and os.path.isfile(each)
    )


def package_of(source: str) -> str:
    """The package that a source's text declares, if any."""
    match = re.match(_PACKAGE, source)
    return match[1] if match else ""


def write_tree(folder: str, tree: Tree) -> None:
    for subfolder in {os.path.dirname(name) for name in tree} - {""}:
        os.makedirs(f"{folder}/{subfolder}", exist_ok=True)
    for name, data in tree.items():
        with open(f"{folder}/{name}", "wb") as file:
            file.write(data)
