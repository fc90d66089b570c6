"""Compiled classes, kept between runs.

Each command line has one file, so editing a source replaces an entry rather than adding one. It
holds a checksum, what the compiler read, and the classes themselves. Tests run on copies of them.
Paths in a test's private folder are kept relative to it, so that tests share a library's classes.
"""

import contextlib
import marshal
import os
import time
from typing import NamedTuple

from tonga.jvm import files, inputs, jdk
from tonga.model import Compile

_FOLDER = "javac-2"
"""Its number changes with the entries' layout, or with the options that tonga adds."""
_PRIVATE = "\0private"
_MAX_BYTES = 512 * 1024 * 1024
_MAX_IDLE_SECONDS = 30 * 24 * 3600


class Product(NamedTuple):
    classes: files.Tree
    messages: str
    mains: list[str]


class Slot:
    """The place of one compilation in the cache. Make it before compiling."""

    def __init__(self, cache: str, step: Compile, private: str) -> None:
        self._private = private
        self._folder = f"{cache}/{_FOLDER}"
        self._path = f"{self._folder}/{key(step, private)}"
        self._jdk = [inputs.stamp(path) for path in (step.javac, *jdk.class_libraries(step.javac))]
        self._started = time.time_ns()

    def load(self) -> Product | None:
        """What compiling would produce, if that is known."""
        try:
            return self._load()
        except OSError:
            return None

    def store(self, paths: list[str], product: Product, output: str = "") -> None:
        """Keep a product, given every path that it depends on, and the folder that it went to."""
        # A cache that can't be written only costs time.
        with contextlib.suppress(OSError):
            # That folder was empty, whatever it holds now.
            was_empty = [path for path in paths if output and f"{path}/".startswith(f"{output}/")]
            seen = [self._observe(path) for path in paths if path not in was_empty]
            seen += [(self._portable(path), None, inputs.NOTHING) for path in was_empty]
            self._write(seen, product._replace(messages=self._portable(product.messages)))

    def _portable(self, text: str) -> str:
        return text.replace(self._private, _PRIVATE)

    def _observe(self, path: str) -> inputs.Input:
        if not path.startswith((self._private, _PRIVATE)):
            return inputs.observe(path, self._folder)
        return self._portable(path), None, inputs.content(path.replace(_PRIVATE, self._private))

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
        return product._replace(messages=product.messages.replace(_PRIVATE, self._private))

    def _look_again(self, seen: inputs.Input) -> inputs.Input:
        path, stamp, _ = seen
        is_same = not path.startswith(_PRIVATE) and inputs.stamp(path) == stamp
        return seen if is_same else self._observe(path)

    def _write(self, seen: list[inputs.Input], product: Product) -> None:
        # If a file was edited meanwhile, there is no telling which version the compiler read.
        shared = (path for path, _, _ in seen if not path.startswith(_PRIVATE))
        if all(inputs.untouched_since(path, self._started) for path in shared):
            data = marshal.dumps((self._jdk, seen, tuple(product)))
            files.replace(self._path, inputs.digest(data) + data)


def key(step: Compile, private: str) -> str:
    words = [step.javac, *step.options, *step.sources, "", *step.classpath, "", *step.sourcepath]
    text = "\0".join([str(marshal.version), *words]).replace(private, _PRIVATE)
    return inputs.digest(os.fsencode(text)).hex()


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
