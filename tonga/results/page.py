"""Turns results into one standalone page, or into whatever a user's stylesheet makes."""

import os
import re
from typing import Any
from urllib.parse import unquote

from lxml import etree

from tonga.data import data_path
from tonga.model import UserError
from tonga.results.reading import Element, read_results

_SANDBOX = etree.XSLTAccessControl(  # type: ignore[call-arg]
    read_network=False, write_network=False, write_file=False, create_dir=False
)
_REMOTE = re.compile(r"(?!file:)[a-z][a-z0-9+.-]*://", re.IGNORECASE)


def page_of(root: Element) -> bytes:
    return transform(root, data_path("xslt", "page.xsl"))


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
            return etree.XSLT(etree.parse(file, parser), access_control=_SANDBOX)
    except OSError as problem:
        raise UserError(f"{stylesheet}: {problem.strerror or problem}") from None
    except etree.XMLSyntaxError as problem:
        place = _place(stylesheet, problem.filename, problem.lineno)
        raise UserError(f"{place}: not well-formed XML: {problem.msg}") from None
    except etree.XSLTParseError as problem:
        raise _broken(stylesheet, problem.error_log, problem) from None


def _broken(stylesheet: str, log: Any, problem: Exception) -> UserError:
    """libxslt logs a fault as several entries: one has its place, and the others its cause."""
    places = [_place(stylesheet, entry.filename, entry.line) for entry in log if entry.line > 0]
    causes = dict.fromkeys(entry.message.strip() for entry in log if entry.line <= 0)
    cause = "; ".join(list(causes)[:3]) or str(problem)
    return UserError(f"{places[0] if places else stylesheet}: {cause}")


def _place(stylesheet: str, url: str | None, line: int | None) -> str:
    path = unquote(url or stylesheet)
    own = os.path.abspath(stylesheet) in (url, os.path.abspath(path)) or path.startswith("<")
    return f"{stylesheet if own else path}:{line}"


def render_page(results_path: str) -> bytes:
    results = read_results(results_path)
    _validate(results, results_path)
    return page_of(results)


def _validate(results: Element, path: str) -> None:
    schema = etree.XMLSchema(file=data_path("xslt", "results.xsd"))
    if not schema.validate(results):
        error = schema.error_log[0]  # type: ignore[index]
        raise UserError(f"{path}:{error.line}: not a valid results file: {error.message}")
