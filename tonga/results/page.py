"""Turns results into one standalone page, or into whatever a user's stylesheet makes."""

import hashlib
import os
import re
from base64 import b64encode
from typing import Any
from urllib.parse import unquote

from lxml import etree

from tonga.data import data_path
from tonga.model import UserError
from tonga.results.excerpt import Excerpt
from tonga.results.packing import Packer
from tonga.results.reading import Element, ValidStream

_SANDBOX = etree.XSLTAccessControl(  # type: ignore[call-arg]
    read_network=False, write_network=False, write_file=False, create_dir=False
)
_REMOTE = re.compile(r"(?!file:)[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_PAGE_BYTES = 4_900_000
_BYTES_PER_TEST = 160


class PageMaker:
    """What page.xsl writes, with two things that XSLT can't do: compression, and a hash."""

    def __init__(self) -> None:
        self._packer = Packer()
        self._excerpt = Excerpt()
        self.transcript = self._packer.transcript

    def add(self, batch: Element) -> None:
        """Takes the next few tests."""
        self._packer.add(batch)
        for test in batch:
            self._excerpt.add(test)

    def page(self, rest: Element) -> bytes:
        """`rest` is the root without its tests."""
        with self._excerpt.put_into(rest):
            frame = _pin_script(bytes(_apply(rest, data_path("xslt", "page.xsl"), packed="true()")))
        room = max(_PAGE_BYTES, _BYTES_PER_TEST * (len(rest) + self._packer.count)) - len(frame)
        body, end, after = frame.rpartition(b"</body>")
        return b"".join([body, *self._packer.packed(room), end, after])


def page_of(stream: ValidStream) -> bytes:
    maker = PageMaker()
    for batch in stream.batches():
        maker.add(batch)
    return maker.page(stream.rest)


def _pin_script(page: bytes) -> bytes:
    """Narrows the page's policy from any inline script to its own."""
    script = page.partition(b"<script>")[2].partition(b"</script>")[0]
    digest = b64encode(hashlib.sha256(script).digest())
    return page.replace(b"script-src 'unsafe-inline'", b"script-src 'sha256-%s'" % digest, 1)


def transform(root: Element, stylesheet: str) -> bytes:
    """Applies an XSLT 1.0 file, which may read files, but not write any or use the network."""
    return bytes(_apply(root, stylesheet))


class _LocalOnly(etree.Resolver):
    """Access control starts after compiling, so it doesn't cover imports and entities."""

    def __init__(self, stylesheet: str) -> None:
        self.stylesheet = stylesheet

    def resolve(self, url: str, *_: object) -> None:
        if _REMOTE.match(url):
            raise UserError(f"{self.stylesheet}: a stylesheet can't use the network: {url}")


def _apply(root: Element, stylesheet: str, **parameters: Any) -> Any:
    compiled = _compile(stylesheet)
    try:
        return compiled(root, **parameters)
    except (etree.XSLTApplyError, etree.XMLSyntaxError) as problem:
        raise _broken(stylesheet, compiled.error_log, problem) from None


def _compile(stylesheet: str) -> Any:
    parser = etree.XMLParser(resolve_entities=True, no_network=True, strip_cdata=True)
    parser.resolvers.add(_LocalOnly(stylesheet))
    etree.clear_error_log()
    try:
        with open(stylesheet, "rb") as file:
            compiled: Any = etree.XSLT(etree.parse(file, parser), access_control=_SANDBOX)
    except OSError as problem:
        raise UserError(f"{stylesheet}: {problem.strerror or problem}") from None
    except etree.XMLSyntaxError as problem:
        place = _place(stylesheet, problem.filename, problem.lineno)
        raise UserError(f"{place}: not well-formed XML: {problem.msg}") from None
    except etree.XSLTParseError as problem:
        raise _broken(stylesheet, problem.error_log, problem) from None
    if compiled.error_log:
        # libxslt would go on, and silently leave out each instruction that it doesn't know.
        raise _broken(stylesheet, compiled.error_log, "not XSLT 1.0")
    return compiled


def _broken(stylesheet: str, log: Any, problem: object) -> UserError:
    """libxslt logs a fault as one entry with its place, and then others with its cause."""
    places = [_place(stylesheet, entry.filename, entry.line) for entry in log if entry.line > 0]
    causes = [e.message for e in log if e.line <= 0 or e.domain_name == "PARSER"]
    lines = [cause.partition("\n")[0].rstrip(".") for cause in causes if cause != "unknown error"]
    cause = "; ".join(list(dict.fromkeys(lines))[:2]) or problem
    return UserError(f"{places[0] if places else stylesheet}: {cause}")


def _place(stylesheet: str, url: str | None, line: int | None) -> str:
    path = unquote(url or stylesheet)
    own = os.path.abspath(stylesheet) in (url, os.path.abspath(path)) or path.startswith("<")
    return f"{stylesheet if own else path}:{line}"
