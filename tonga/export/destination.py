"""Puts an export in place, whole or not at all, and never over anything but an untouched export."""

import hashlib
import io
import os
import tarfile
import tempfile
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tonga.model import UserError

MANIFEST = "harness/exported-files"
_ARCHIVES = (".tar.gz", ".tgz")


class Item(NamedTuple):
    name: str
    data: bytes | None = None
    """None for a folder or a link."""
    mode: int = 0o644
    link: str = ""


class Destination:
    def __init__(self, output: str) -> None:
        """Raises UserError if something is in the way."""
        self._shown, self._path = output, os.path.realpath(output)
        self._suffix = next(filter(output.endswith, _ARCHIVES), "")
        if output.endswith((".tar", ".zip", ".gz", ".bz2", ".xz")) and not self._suffix:
            raise UserError(f"-o {output}: name a folder, or a file that ends in .tar.gz")
        if not output or not self._is_free():
            what = "a file that is no export" if os.path.isfile(self._path) else "other files"
            raise UserError(f"-o {output}: it has {what}, or an edited export: choose another name")

    def _is_free(self) -> bool:
        if not os.path.lexists(self._path):
            return True
        try:
            if self._suffix:
                with tarfile.open(self._path) as archive:
                    return any(member.name.endswith(f"/{MANIFEST}") for member in archive)
            if not os.listdir(self._path):
                return True
            with open(f"{self._path}/{MANIFEST}", "rb") as file:
                listed = set(file.read().splitlines(keepends=True))
            return all(_line(item) in listed for item in _found_in(self._path))
        except (OSError, EOFError, tarfile.TarError):
            return False

    def write(self, items: Iterable[Item]) -> None:
        """`items` may raise UserError at any point."""
        parent = os.path.dirname(self._path)
        # Beside it, so that a rename finishes the job; but a refusal must leave no new folders.
        existing = parent
        while not os.path.isdir(existing):
            existing = os.path.dirname(existing)
        try:
            with tempfile.TemporaryDirectory(prefix=".tonga-export-", dir=existing) as folder:
                (self._archive if self._suffix else _unpack)(f"{folder}/new", _listed(items))
                os.makedirs(parent, exist_ok=True)
                self._replace(folder)
        except OSError as problem:
            cause = f"{problem.filename}: {problem.strerror}" if problem.filename else problem
            raise UserError(f"can't export to {self._shown}: {cause}") from None

    def _replace(self, folder: str) -> None:
        if self._suffix or not os.path.exists(self._path):
            os.replace(f"{folder}/new", self._path)
            return
        # The folder itself stays, as it may be someone's current one.
        os.mkdir(f"{folder}/old")
        for source, target in ((self._path, f"{folder}/old"), (f"{folder}/new", self._path)):
            for name in os.listdir(source):
                os.rename(f"{source}/{name}", f"{target}/{name}")

    def _archive(self, path: str, items: Iterable[Item]) -> None:
        top = os.path.basename(self._shown).removesuffix(self._suffix) or "export"
        now = int(time.time())
        with tarfile.open(path, "w:gz", compresslevel=6) as archive:
            for item in items:
                member = tarfile.TarInfo(f"{top}/{item.name}")
                member.mode, member.mtime, member.linkname = item.mode, now, item.link
                if item.data is None:
                    member.type = tarfile.SYMTYPE if item.link else tarfile.DIRTYPE
                member.size = len(item.data or b"")
                archive.addfile(member, io.BytesIO(item.data or b""))


def _unpack(folder: str, items: Iterable[Item]) -> None:
    for item in items:
        path = f"{folder}/{item.name}"
        os.makedirs(
            path if item.data is None and not item.link else os.path.dirname(path), 0o777, True
        )
        if item.link:
            os.symlink(item.link, path)
        elif item.data is not None:
            with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, item.mode), "wb") as file:
                file.write(item.data)


def _listed(items: Iterable[Item]) -> Iterator[Item]:
    lines = []
    for item in items:
        lines.append(_line(item) if item.link or item.data is not None else b"")
        yield item
    yield Item(MANIFEST, b"".join(lines))


def _line(item: Item) -> bytes:
    digest = hashlib.sha256(item.data or os.fsencode(item.link)).hexdigest()
    return f"{digest} {item.name!a}\n".encode()


def _found_in(top: str) -> Iterator[Item]:
    for folder, folders, names in os.walk(top):
        for path in (f"{folder}/{name}" for name in folders + names):
            name = path.removeprefix(f"{top}/")
            if os.path.islink(path):
                yield Item(name, link=os.readlink(path))
            elif os.path.isfile(path) and name != MANIFEST:
                with open(path, "rb") as file:
                    yield Item(name, file.read())
