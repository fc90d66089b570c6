"""Opens results files, which may come from anyone."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from lxml import etree

from tonga.model import UserError
from tonga.results.journal import compose
from tonga.results.kept_runs import JOURNAL, RESULTS
from tonga.results.validity import BATCH, Validator, check_kind

Element = etree._Element
_SAFELY: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
_OWN_PARSER = etree.XMLParser(**_SAFELY)


def file_of(path: str) -> str:
    return os.path.join(path, RESULTS) if os.path.isdir(path) else path


@contextmanager
def _opened(path: str) -> Iterator[IO[bytes]]:
    """A results file, or a folder's. A run that is going on, or was killed, has a journal."""
    wanted = file_of(path)
    journal = os.path.join(os.path.dirname(wanted), JOURNAL)
    try:
        if os.path.basename(wanted) == RESULTS and os.path.isfile(journal):
            with tempfile.TemporaryFile() as file, _well_formed(wanted):
                compose(journal, file)
                file.seek(0)
                yield file
        else:
            with open(wanted, "rb") as file, _well_formed(wanted):
                yield file
    except OSError as problem:
        raise UserError(f"{wanted}: {problem.strerror or problem}") from None


@contextmanager
def _well_formed(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as problem:
        cause = f"not a whole XML file: {problem.msg}"
        raise UserError(f"{name}:{problem.lineno or 1}: {cause}") from None


def read_results(path: str) -> Element:
    with _opened(path) as file:
        return _parse(file, file_of(path))


def read_valid(path: str) -> Element:
    """The whole of a results file or folder, or UserError with what is wrong with it."""
    return _validated(read_results(path), file_of(path))


def read_outline(path: str) -> Element:
    """A valid root without its tests, which go unchecked."""
    *_, root = (batch for batch in _batches(path, ("test",)) if batch.tag == "results")
    Validator(file_of(path)).check_schema(root)
    return root


def parse_valid(data: bytes, name: str) -> Element:
    """As `read_valid`, for a file's content. `name` is for messages."""
    with _well_formed(name):
        return _validated(_parse(io.BytesIO(data), name), name)


def parse_own(text: bytes) -> Element:
    """An element that was serialized from a checked file."""
    return etree.fromstring(text, _OWN_PARSER)


def _parse(file: IO[bytes], name: str) -> Element:
    parser = etree.XMLParser(**_SAFELY)
    while block := file.read(2**20):
        parser.feed(block)
    root = parser.close()
    check_kind(root, name)
    return root


def _validated(root: Element, name: str) -> Element:
    validator = Validator(name)
    validator.check_schema(root)
    for test in root.iterchildren("test"):
        validator.count(test)
    validator.check_counts(root)
    return root


class ValidStream:
    """Reads a results file or folder one valid test at a time, in little memory.

    The file as a whole is known to be valid only when `tests` has ended.
    """

    rest: Element
    """Once `tests` has ended, the root with all that it holds except tests."""

    def __init__(self, path: str) -> None:
        self._path = path

    def tests(self) -> Iterator[Element]:
        validator = Validator(file_of(self._path))
        for batch in _batches(self._path, ("test",)):
            validator.check_schema(batch)
            if batch.tag == "results":
                self.rest = batch
            for test in batch.iterchildren("test"):
                validator.count(test)
                yield test
        validator.check_counts(self.rest)


def stream_results(path: str) -> Iterator[Element]:
    """The root's children, unchecked, and last the emptied root."""
    for batch in _batches(
        path, ("environment", "selection", "missing", "earlier-run", "fixture", "test")
    ):
        yield from [batch] if batch.tag == "results" else batch


def _batches(path: str, tags: tuple[str, ...]) -> Iterator[Element]:
    """The root's children with these tags, taken from it a few at a time, and last the root."""
    with _opened(path) as file:
        parser = etree.XMLPullParser(["start"], tag="results", **_SAFELY)
        root = None
        while block := file.read(2**16):
            parser.feed(block)
            for _, element in parser.read_events():
                root = cast(Element, element).getroottree().getroot()
                check_kind(root, file_of(path))
            if root is not None:
                # The last child stays even if it has ended: the parser adds to the text after it.
                yield _taken(root, tags, next(reversed(root), None))
        root = parser.close()
        check_kind(root, file_of(path))
        yield _taken(root, tags, None)
        yield root


def _taken(root: Element, tags: tuple[str, ...], spared: Element | None) -> Element:
    batch = root.makeelement(BATCH)
    batch.extend([child for child in root.iterchildren(*tags) if child is not spared])
    return batch
