"""Results as a page or in a format for CI: for `tonga report`, and at the end of a run."""

import os
from collections.abc import Iterable
from importlib import import_module

from tonga.cli import ci
from tonga.cli.request import Request
from tonga.cli.saving import STANDARD_OUTPUT, refuse_inputs, refuse_results, save
from tonga.model import UserError
from tonga.results.journal import Summary
from tonga.results.kept_runs import PAGE


def write_report(
    results: str, output: str | None, format: str = "html", xslt: str | None = None
) -> str:
    """Returns the report's path for showing, or nothing if it went to standard output."""
    is_page = format == "html" and not xslt
    path = output or (_beside(results) if is_page else STANDARD_OUTPUT)
    if is_page and path.endswith(".xml"):
        raise UserError(f"{path}: name the page as in report.html, or give --format junit")
    if path != STANDARD_OUTPUT:
        refuse_inputs(path, filter(None, [results, xslt]))
        refuse_results(path)
    return save(_page(results, xslt) if format == "html" else _converted(results, format), path)


def write_reports_of_run(request: Request, summary: Summary) -> list[str]:
    """Those that a run's options or its CI system ask for. Returns the lines that name them."""
    output, lines = os.path.normpath(request.output), []
    if ci.in_github_actions() and (not summary.all_well or summary.flaky or summary.quarantined):
        write_report(output, None, "github")
    if request.junit:
        lines.append(f"junit: {write_report(output, request.junit, 'junit')}\n")
    if request.html:
        lines.append(f"page: {write_report(output, os.path.join(output, PAGE))}\n")
    return lines


def _beside(results: str) -> str:
    if os.path.isdir(results):
        return os.path.join(results, PAGE)
    return os.path.splitext(results)[0] + ".html"


def _page(results: str, xslt: str | None) -> Iterable[bytes]:
    from tonga.results.page import page_of, transform
    from tonga.results.reading import ValidStream, read_valid

    return [transform(read_valid(results), xslt) if xslt else page_of(ValidStream(results))]


def _converted(results: str, format: str) -> Iterable[bytes]:
    from tonga.results.records import Records

    pieces: Iterable[bytes] = import_module(f"tonga.results.formats.{format}").convert(
        Records(results)
    )
    return pieces
