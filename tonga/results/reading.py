"""Opens results files, which may come from anyone."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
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
    parser = etree.XMLParser(**_SAFELY)
    with _opened(path) as file:
        while block := file.read(2**20):
            parser.feed(block)
        root = parser.close()
    check_kind(root, file_of(path))
    return root


def read_valid(path: str) -> Element:
    """The whole of a results file or folder, or UserError with what is wrong with it."""
    root, validator = read_results(path), Validator(file_of(path))
    validator.check_schema(root)
    for test in root.iterchildren("test"):
        validator.count(test)
    validator.check_counts(root)
    return root


def read_outline(path: str) -> Element:
    """A valid root without its tests, which go unchecked."""
    *_, root = (batch for batch in _batches(path, ("test",)) if batch.tag == "results")
    Validator(file_of(path)).check_schema(root)
    return root


def parse_own(text: bytes) -> Element:
    """An element that was serialized from a checked file."""
    return etree.fromstring(text, _OWN_PARSER)


class ValidStream:
    """Reads a results file or folder one valid test at a time, in little memory.

    The file as a whole is known to be valid only when `tests` has ended.
    """

    rest: Element
    """Once `tests` has ended, the root with all that it holds except tests."""

    def __init__(self, path: str, file: IO[bytes] | None = None) -> None:
        """If `file` is given, it is what is read, and `path` is only its name in messages."""
        self.path = path
        self._file = file

    def tests(self) -> Iterator[Element]:
        return (test for batch in self.batches() for test in batch)

    def batches(self) -> Iterator[Element]:
        """As `tests`, but in elements that each hold a few."""
        name = self.path if self._file else file_of(self.path)
        validator = Validator(name)
        with nullcontext(self._file) if self._file else _opened(self.path) as file:
            for batch in _batches_in(file, name, ("test",)):
                validator.check_schema(batch)
                if batch.tag == "results":
                    self.rest = batch
                    continue
                for test in batch:
                    validator.count(test)
                yield batch
        validator.check_counts(self.rest)


def stream_results(path: str) -> Iterator[Element]:
    """The root's children, unchecked, and last the emptied root."""
    for batch in _batches(
        path, ("environment", "selection", "missing", "earlier-run", "fixture", "test")
    ):
        yield from [*batch.iterchildren("test"), batch] if batch.tag == "results" else batch


def _batches(path: str, tags: tuple[str, ...]) -> Iterator[Element]:
    with _opened(path) as file:
        yield from _batches_in(file, file_of(path), tags)


def _batches_in(file: IO[bytes], name: str, tags: tuple[str, ...]) -> Iterator[Element]:
    """The root's children with these tags, taken from it a few at a time, and last the root."""
    parser = etree.XMLPullParser(["start"], tag="results", **_SAFELY)
    root = last = None
    with _well_formed(name):
        while block := file.read(2**16):
            parser.feed(block)
            for _, element in parser.read_events():
                root = cast(Element, element).getroottree().getroot()
                check_kind(root, name)
            if root is not None and (children := _children_from(root, last)):
                # The last child stays even if it has ended: the parser adds to the text after it.
                last = children.pop()
                yield _taken(root, children, tags)
        root = parser.close()
    check_kind(root, name)
    yield _taken(root, _children_from(root, last), tags)
    yield root


def _children_from(root: Element, first: Element | None) -> list[Element]:
    return list(root) if first is None else [first, *first.itersiblings()]


def _taken(root: Element, children: Iterable[Element], tags: tuple[str, ...]) -> Element:
    batch = root.makeelement(BATCH)
    batch.extend([child for child in children if child.tag in tags and not _is_misplaced(child)])
    return batch


def _is_misplaced(child: Element) -> bool:
    """A test in the wrong place stays in the root, so that checking the root finds it."""
    if child.tag != "test":
        return False
    before, after = child.getprevious(), child.getnext()
    is_late = before is not None and before.tag == "summary"
    return is_late or (after is not None and after.tag not in ("test", "summary"))
