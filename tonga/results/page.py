"""Turns a results file into one standalone page."""

from lxml import etree

from tonga.data import data_path
from tonga.model import UserError
from tonga.results.reading import Element, read_results


def render_page(results_path: str) -> bytes:
    results = read_results(results_path)
    _validate(results, results_path)
    stylesheet = etree.parse(data_path("xslt", "page.xsl"))
    return bytes(etree.XSLT(stylesheet)(results))


def _validate(results: Element, path: str) -> None:
    schema = etree.XMLSchema(file=data_path("xslt", "results.xsd"))
    if not schema.validate(results):
        error = schema.error_log[0]  # type: ignore[index]
        raise UserError(f"{path}:{error.line}: not a valid results file: {error.message}")
