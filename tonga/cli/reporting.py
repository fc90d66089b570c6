"""Writes a page from results."""

import os

from tonga.cli.streams import write
from tonga.model import UserError
from tonga.results.folder import PAGE
from tonga.results.page import page_of, transform
from tonga.results.reading import read_valid
from tonga.results.text import one_line


def write_page(results: str, output: str | None) -> str:
    return write_report(results, output)


def write_report(
    results: str, output: str | None, format: str = "html", xslt: str | None = None
) -> str:
    """Returns the page's path for showing, or nothing if it went to standard output."""
    root = read_valid(results)
    page = transform(root, xslt) if xslt else page_of(root)
    if output == "-":
        write(1, page)
        return ""
    beside = os.path.splitext(results)[0] + ".html"
    path = output or (os.path.join(results, PAGE) if os.path.isdir(results) else beside)
    if path.endswith(".xml") or (os.path.exists(path) and os.path.samefile(path, results)):
        raise UserError(f"{path}: give -o a file for the page, such as report.html")
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        file = open(path, "wb")  # noqa: SIM115 - a failure to open is the caller's to mend
    except OSError as problem:
        raise UserError(f"can't write {path}: {problem.strerror}") from None
    with file:
        file.write(page)
    return one_line(path)
