"""A run's results file and its page. The page is made on import, since that takes a second."""

import gzip
import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa
from lxml import etree

from tonga import __version__
from tonga.data import data_path
from tonga.results.page import page_of
from tonga.results.reading import Element, parse_valid
from tonga.web.store.database import Database, DatabaseError
from tonga.web.store.tables import documents


class Documents(NamedTuple):
    look: str
    page: bytes
    xml: bytes


def documents_of(root: Element) -> Documents:
    xml = etree.tostring(root, encoding="UTF-8", xml_declaration=True)
    return Documents(_current_look(), _packed(page_of(root)), _packed(xml))


def _packed(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=3)


@cache
def _current_look() -> str:
    files = sorted(path for path in Path(data_path("xslt")).rglob("*") if path.is_file())
    return hashlib.sha256(
        b"".join([__version__.encode(), *map(Path.read_bytes, files)])
    ).hexdigest()


def stored_xml(database: Database, run_id: int) -> bytes:
    with database.reading() as connection:
        query = sa.select(documents.c.xml).where(documents.c.run_id == run_id)
        return gzip.decompress(connection.execute(query).scalar_one())


def stored_page(database: Database, run_id: int) -> bytes:
    """Made anew, once, if another release stored it."""
    is_ours = documents.c.run_id == run_id
    with database.reading() as connection:
        query = sa.select(documents.c.page).where(is_ours, documents.c.look == _current_look())
        if packed := connection.scalar(query):
            return gzip.decompress(packed)
        old = connection.execute(sa.select(documents.c.xml).where(is_ours)).scalar_one()
    page = page_of(parse_valid(gzip.decompress(old), f"run {run_id}"))
    update = documents.update().where(is_ours, documents.c.xml == old)
    # The database may be read-only.
    with suppress(DatabaseError), database.writing() as connection:
        connection.execute(update.values(look=_current_look(), page=_packed(page)))
    return page
