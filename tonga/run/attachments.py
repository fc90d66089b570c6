"""A test's $ATTACHMENTS folder: how files get into it, and from there into a result."""

import codecs
import itertools
import mimetypes
import os
from collections.abc import Iterator
from contextlib import suppress

from tonga.masking import Mask
from tonga.model import Attachment

MOST_FILES = 100
MOST_BYTES = 64 * 2**20
LIMITS = f"the limit of {MOST_FILES} attachments and {MOST_BYTES >> 20} MiB for a test"
_LARGEST_EMBEDDED = 4 * 2**20
"""As base64 it stays below the 10 MB that XML parsers allow a text by default."""
_MOST_EMBEDDED = 16 * 2**20
_LONGEST_STEM, _LONGEST_EXTENSION = 200, 40
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def store(folder: str, name: str, data: bytes) -> str:
    """Write a file under that name, or with a number if it is taken. Returns the name."""
    os.makedirs(folder, exist_ok=True)
    stem, extension = os.path.splitext(os.fsencode(name.replace("/", "_")))
    for number in itertools.count(1):
        mark = b"-%d" % number if number > 1 else b""
        name = os.fsdecode(stem[:_LONGEST_STEM] + mark + extension[:_LONGEST_EXTENSION])
        with suppress(FileExistsError), open(f"{folder}/{name}", "xb") as file:
            file.write(data)
            break
    return name


def has_room(folder: str, size: int) -> bool:
    sizes = [os.path.getsize(path) for path in _paths(folder) if os.path.isfile(path)]
    return len(sizes) < MOST_FILES and sum(sizes) + size <= MOST_BYTES


def _paths(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders.sort()
        yield from (f"{parent}/{name}" for name in sorted(names))


class Collection:
    """One result's attachments."""

    def __init__(self, mask: Mask, results_folder: str, overflow: str) -> None:
        """Large files go into `overflow`, a folder below the results folder."""
        self.attachments: list[Attachment] = []
        self.problems: list[str] = []
        self._mask = mask
        self._results_folder = results_folder
        self._overflow = overflow
        self._room, self._embedded_room = MOST_BYTES, _MOST_EMBEDDED

    def add_screenshots(self, images: list[tuple[str, bytes]]) -> None:
        """A picture that is there already would say nothing new."""
        for name, image in images:
            if all(image != attachment.data for attachment in self.attachments):
                self._add(name, image)

    def add_folder(self, folder: str) -> None:
        paths = list(itertools.islice(_paths(folder), MOST_FILES + 1))
        if paths[MOST_FILES:]:
            self.problems.append(f"$ATTACHMENTS is over {LIMITS}")
        for path in paths[:MOST_FILES]:
            name = os.path.relpath(path, folder)
            try:
                if problem := self._add_file(name, path):
                    self.problems.append(f"$ATTACHMENTS/{name} {problem}")
            except OSError as error:
                self.problems.append(f"$ATTACHMENTS/{name}: {error.strerror}")

    def _add_file(self, name: str, path: str) -> str:
        if not os.path.isfile(path):
            return "is not a regular file"
        if (size := os.path.getsize(path)) > self._room:
            return f"is over {LIMITS}"
        self._room -= size
        with open(path, "rb") as file:
            self._add(name, file.read(size))
        return ""

    def _add(self, name: str, data: bytes) -> None:
        name, data, file = self._mask.text(name), self._masked(data), ""
        if len(data) > min(_LARGEST_EMBEDDED, self._embedded_room):
            stored = store(f"{self._results_folder}/{self._overflow}", name, data)
            file = f"{self._overflow}/{stored}"
        else:
            self._embedded_room -= len(data)
        kind = _media_type(name, data)
        self.attachments.append(Attachment(name, kind, len(data), b"" if file else data, file))

    def _masked(self, data: bytes) -> bytes:
        """Whatever the file is: a log with one stray NUL would pass for binary."""
        if encoding := _UTF_16.get(data[:2]):
            with suppress(UnicodeError):
                data = self._mask.text(data.decode(encoding)).encode(encoding)
        return self._mask.data(data)


def _media_type(name: str, data: bytes) -> str:
    # The module's own table, which is the same on every machine. It lacks WebP before Python 3.13.
    types = mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp"}
    unknown = "application/octet-stream" if b"\0" in data else "text/plain"
    return types.get(os.path.splitext(name)[1].lower(), unknown)
