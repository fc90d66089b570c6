"""A run's results file and its page. The page is made on import, since that takes a second."""

import gzip
import hashlib
import io
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple, cast

import sqlalchemy as sa

from tonga import __version__
from tonga.data import data_path
from tonga.results.page import PageMaker, page_of
from tonga.results.reading import Element, ValidStream
from tonga.web.store.database import Database, DatabaseError
from tonga.web.store.tables import documents


class Documents(NamedTuple):
    look: str
    page: bytes
    xml: bytes


def documents_of(maker: PageMaker, rest: Element) -> Documents:
    page = _packed(maker.page(rest))
    return Documents(_current_look(), page, maker.transcript.finish(rest)[0])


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
    xml = cast(IO[bytes], gzip.GzipFile(fileobj=io.BytesIO(old)))
    page = page_of(ValidStream(f"run {run_id}", xml))
    update = documents.update().where(is_ours, documents.c.xml == old)
    # The database may be read-only.
    with suppress(DatabaseError), database.writing() as connection:
        connection.execute(update.values(look=_current_look(), page=_packed(page)))
    return page
