"""Removes folders that tests have had their way with, and replaces files in one step."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO


def remove_tree(path: str) -> None:
    """Remove what is at `path`, as far as this user can. Links are never followed."""
    try:
        if not stat.S_ISDIR(os.lstat(path).st_mode):
            os.unlink(path)
            return
    except OSError:
        return
    try:
        empty_folder(path)
        os.rmdir(path)
    except (OSError, RecursionError):
        import subprocess

        # These cope with unreadable folders and with any depth, as shutil doesn't.
        for command in (["chmod", "-R", "u+rwx", path], ["rm", "-rf", path]):
            subprocess.run(command, capture_output=True, check=False)


def empty_folder(path: str) -> None:
    with os.scandir(path) as children:
        for child in children:
            if child.is_dir(follow_symlinks=False):
                empty_folder(child.path)
                os.rmdir(child.path)
            else:
                os.unlink(child.path)


@contextmanager
def replacing(path: str, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A new file that takes the path once it is whole. A reader sees all of it or none."""
    partial = f"{path}.{os.urandom(6).hex()}"
    try:
        with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
        os.replace(partial, path)
    except BaseException:
        remove_tree(partial)
        raise
