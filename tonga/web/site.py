"""What the views of one server share, and how they read a request."""

import re
from typing import NamedTuple

from flask import current_app, request
from werkzeug.exceptions import BadRequest

from tonga.results.text import visible
from tonga.web.access import Access
from tonga.web.store.database import Database

_LONGEST_TEXT = 8192


class Site(NamedTuple):
    database: Database
    access: Access
    upload_limit: int
    folders: tuple[str, ...]
    """Those of the live view."""


def site() -> Site:
    found: Site = current_app.config["SITE"]
    return found


def text_argument(name: str) -> str | None:
    """Spelled as results files spell it. PostgreSQL would refuse a NUL."""
    text = request.args.get(name)
    if text and len(text) > _LONGEST_TEXT:
        raise BadRequest(f"“{name}” is longer than the limit of {_LONGEST_TEXT} characters.")
    return text and visible(text)


def number_argument(name: str, default: int = 0) -> int:
    text = request.args.get(name) or str(default)
    if not re.fullmatch("[0-9]{1,9}", text):
        raise BadRequest(f"“{name}” must be a whole number.")
    return int(text)


def rows_to_skip(page_size: int) -> int:
    return max(number_argument("page") - 1, 0) * page_size
