"""Compiled classes, kept between runs.

Each command line has one file, so editing a source replaces an entry rather than adding one. It
holds a checksum, what the compiler read, and the classes themselves. Tests run on copies of them.
"""

import contextlib
import marshal
import os
import time
from typing import NamedTuple

from tonga.jvm import files, inputs, jdk
from tonga.model import Compile

_FOLDER = "javac-1"
"""Its number changes with the entries' layout, or with the options that tonga adds."""
_MAX_BYTES = 512 * 1024 * 1024
_MAX_IDLE_SECONDS = 30 * 24 * 3600


class Product(NamedTuple):
    classes: files.Tree
    messages: str
    mains: list[str]


class Slot:
    """The place of one compilation in the cache. Make it before compiling."""

    def __init__(self, cache: str, step: Compile) -> None:
        self._folder = f"{cache}/{_FOLDER}"
        self._path = f"{self._folder}/{key(step)}"
        self._jdk = [inputs.stamp(path) for path in (step.javac, *jdk.class_libraries(step.javac))]
        self._started = time.time_ns()

    def load(self) -> Product | None:
        """What compiling would produce, if that is known."""
        try:
            return self._load()
        except OSError:
            return None

    def store(self, paths: list[str], product: Product) -> None:
        """Keep a product, given every path that it depends on."""
        # A cache that can't be written only costs time.
        with contextlib.suppress(OSError):
            self._write([inputs.observe(path, self._folder) for path in paths], product)

    def _load(self) -> Product | None:
        data = files.read(self._path)
        if inputs.digest(data[16:]) != data[:16]:
            return None
        jdk_stamps, before, fields = marshal.loads(data[16:])
        if jdk_stamps != self._jdk:
            return None
        now = [self._look_again(seen) for seen in before]
        if any(old[2] != new[2] for old, new in zip(before, now, strict=True)):
            return None
        product = Product(*fields)
        with contextlib.suppress(OSError):
            os.utime(self._path)
            if now != before:
                self._write(now, product)
        return product

    def _look_again(self, seen: inputs.Input) -> inputs.Input:
        path, stamp, _ = seen
        return seen if inputs.stamp(path) == stamp else inputs.observe(path, self._folder)

    def _write(self, seen: list[inputs.Input], product: Product) -> None:
        # If a file was edited meanwhile, there is no telling which version the compiler read.
        if all(inputs.untouched_since(path, self._started) for path, _, _ in seen):
            data = marshal.dumps((self._jdk, seen, tuple(product)))
            files.replace(self._path, inputs.digest(data) + data)


def key(step: Compile) -> str:
    return inputs.digest(ascii((marshal.version, *step)).encode()).hex()


def prune(cache: str, max_bytes: int = _MAX_BYTES) -> None:
    """Remove what has long been unused, and the least recently used of what is too much."""
    # Another run may be pruning too. Whatever this one misses, the next will find.
    with contextlib.suppress(OSError):
        found = [(entry.stat(), entry.path) for entry in os.scandir(f"{cache}/{_FOLDER}")]
        oldest = time.time() - _MAX_IDLE_SECONDS
        total = 0
        for status, path in sorted(found, key=lambda pair: -pair[0].st_mtime):
            total += status.st_size
            if total > max_bytes or status.st_mtime < oldest:
                os.unlink(path)
