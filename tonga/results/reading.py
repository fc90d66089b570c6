"""Opens results files, which may come from anyone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from lxml import etree

from tonga.model import UserError
from tonga.results.folder import JOURNAL, RESULTS
from tonga.results.journal import FORMAT_VERSION, compose

Element = etree._Element
_SAFELY: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "huge_tree": True,
}


@contextmanager
def _opened(path: str) -> Iterator[IO[bytes]]:
    """A results file, or a folder's. A run that is going on, or was killed, has a journal."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    wanted = os.path.join(path, RESULTS) if os.path.isdir(path) else path
    journal = os.path.join(folder, JOURNAL)
    try:
        if os.path.basename(wanted) == RESULTS and os.path.isfile(journal):
            with tempfile.TemporaryFile() as file:
                compose(journal, file)
                file.seek(0)
                yield file
        else:
            with open(wanted, "rb") as file:
                yield file
    except OSError as problem:
        raise UserError(f"{wanted}: {problem.strerror}") from None
    except etree.XMLSyntaxError as problem:
        cause = f"not a whole XML file: {problem.msg}"
        raise UserError(f"{wanted}:{problem.lineno}: {cause}") from None


def read_results(path: str) -> Element:
    with _opened(path) as file:
        root = etree.parse(file, etree.XMLParser(**_SAFELY)).getroot()
    _check_kind(root, path)
    return root


def stream_results(path: str) -> Iterator[Element]:
    """The root's children, without the summary. Each is freed once the next is asked for."""
    with _opened(path) as file:
        parser = etree.iterparse(
            file, tag=("environment", "selection", "fixture", "test"), **_SAFELY
        )
        root = None
        for _, element in parser:
            if root is None:
                root = element.getroottree().getroot()
                _check_kind(root, path)
            yield element
            root.remove(element)
        _check_kind(parser.root, path)


def _check_kind(root: Element, path: str) -> None:
    version = root.get("version", "")
    if root.tag != "results" or not version.isdecimal():
        raise UserError(f"{path}: not a tonga results file")
    if int(version) > FORMAT_VERSION:
        raise UserError(f"{path}: format version {version} is from a newer tonga: upgrade")
    if root.getroottree().docinfo.internalDTD is not None:
        raise UserError(f"{path}: has a DOCTYPE, which no results file has")
