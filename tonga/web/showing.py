"""How values and links appear on the pages."""

import os
import re
from datetime import datetime
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from flask import request, url_for
from lxml import etree

from tonga.results.page import transform
from tonga.web.store.runs import Row


@cache
def shared_style() -> str:
    """The standalone page's own, so that all look alike."""
    stylesheet = os.path.join(os.path.dirname(__file__), "templates", "style.xsl")
    return transform(etree.Element("none"), stylesheet).decode()


def under(menu: str, page: bytes) -> bytes:
    """A standalone page with a menu on top, which may load this server's scripts."""
    head, body, rest = re.split(rb"(<body[^>]*>)", page, maxsplit=1)
    head = head.replace(b"script-src ", b"script-src 'self' ", 1)
    return b"".join([head, body, menu.encode(), rest])


def pass_rate(run: Row) -> float | None:
    """In percent. A test that was never reached counts against it; a skipped one doesn't count."""
    due = run.passed + run.failed + run.error + run.not_run
    return 100 * run.passed / due if due else None


def percent(value: float | None) -> str:
    if value is None:
        return "none"
    # Never rounded up to a perfect score.
    return "100%" if value == 100 else f"{min(value, 99.99):.2f}%"


def took(seconds: float) -> str:
    """In one unit, as on a chart's axis."""
    if 0 < seconds < 1e-3:
        return "<1 ms"
    amount, unit = in_unit(seconds)
    return f"{seconds / amount:.{0 if unit == 'ms' else 1}f} {unit}"


def in_unit(seconds: float) -> tuple[float, str]:
    units = (86400.0, "days", 3), (3600.0, "h", 2), (60.0, "min", 2), (1.0, "s", 0.9995)
    return next(
        ((size, name) for size, name, least in units if seconds >= size * least), (1e-3, "ms")
    )


def number(count: int) -> str:
    return f"{count:,}"


def moment(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M}"


def result_url(run_id: int, test: Row) -> str:
    """The run's page, open at that test."""
    place = {"test": test.name} | ({"label": test.label} if test.label else {})
    return f"{url_for('views.run', run_id=run_id)}#{urlencode(place, quote_via=quote)}"


def history_url(test: Row) -> str:
    return url_for("views.test", name=test.name, label=test.label)


def here_with(**changes: Any) -> str:
    """This page, with other arguments. None removes one."""
    arguments = request.args.to_dict() | changes
    return "?" + urlencode({name: value for name, value in arguments.items() if value is not None})
