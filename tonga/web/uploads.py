"""Takes the runs that `tonga submit` sends."""

import gzip
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, cast

from flask import Blueprint, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from tonga.results.reading import ValidStream
from tonga.web.protocol import UPLOAD_PATH, size_text
from tonga.web.site import site
from tonga.web.store.importing import STORED, import_runs

uploads = Blueprint("uploads", __name__)
_NAME = "the upload"
_IMPORTER = ThreadPoolExecutor(1)
"""One thread imports every upload, since the C library keeps what a thread has freed for that
thread alone. With a lock instead, each of the server's threads would grow to an import's size."""


@uploads.get(UPLOAD_PATH)
def terms() -> dict[str, int]:
    return {"limit": site().upload_limit}


@uploads.post(UPLOAD_PATH)
def upload() -> tuple[dict[str, Any], int]:
    with tempfile.TemporaryFile() as file:
        _receive(file, site().upload_limit)
        file.seek(0)
        job = _IMPORTER.submit(import_runs, site().database, [ValidStream(_NAME, file)])
        (receipt,) = job.result()
    return {"run": receipt.run_id, "message": str(receipt)}, 201 if receipt.what == STORED else 200


def _receive(file: IO[bytes], limit: int) -> None:
    """The limit is on the XML, however well it packs."""
    stream = request.stream
    if request.content_encoding == "gzip":
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    try:
        while file.tell() <= limit and (block := stream.read(2**16)):
            file.write(block)
    except (gzip.BadGzipFile, EOFError, zlib.error) as problem:
        raise BadRequest(f"{_NAME}: not whole gzip data: {problem}") from None
    if file.tell() > limit:
        raise RequestEntityTooLarge(f"{_NAME}: more than the limit of {size_text(limit)}")
