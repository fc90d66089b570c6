"""Writes a page from results."""

import os

from tonga.cli.streams import write
from tonga.model import UserError
from tonga.results.folder import PAGE
from tonga.results.page import render_page
from tonga.results.text import one_line


def write_page(results: str, output: str | None) -> str:
    """Returns the page's path for showing, or nothing if it went to standard output."""
    page = render_page(results)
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
