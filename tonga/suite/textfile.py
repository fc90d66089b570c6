"""Reads the line-based files that users write."""

import os

from tonga.model import UserError
from tonga.suite import limits


def read_lines(path: str) -> list[str]:
    """A file's lines, whatever its line ends. Raises OSError if it can't be read."""
    too_large = UserError(f"{path}: larger than the limit of {limits.LIST_BYTES >> 20} MiB")
    if os.stat(path).st_size > limits.LIST_BYTES:
        raise too_large
    blocks: list[str] = []
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        # In blocks, since a pipe has no size to check.
        while block := file.read(2**20):
            if "\0" in block:
                raise UserError(f"{path}:1: has NUL bytes, as UTF-16 does: save it as UTF-8 text")
            if len(blocks) << 20 >= limits.LIST_BYTES:
                raise too_large
            blocks.append(block)
    text = "".join(blocks)
    if text.count("\n") > limits.TESTS:
        raise UserError(f"{path}: more lines than the limit of {limits.TESTS:,}")
    return text.split("\n")


def shown_path(path: str) -> str:
    """A path for messages and commands: relative, if it is below the current folder."""
    relative = os.path.relpath(path)
    return os.path.abspath(path) if relative.startswith("..") else relative
