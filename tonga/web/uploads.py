"""Takes the runs that `tonga submit` sends."""

import gzip
import threading
import zlib
from typing import IO, Any, cast

from flask import Blueprint, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from tonga.results.reading import parse_valid
from tonga.web.protocol import UPLOAD_PATH, size_text
from tonga.web.site import site
from tonga.web.store.importing import STORED, import_runs

uploads = Blueprint("uploads", __name__)
_NAME = "the upload"
_ONE_AT_A_TIME = threading.Lock()
"""A parsed file takes up to twenty times its size in memory."""


@uploads.get(UPLOAD_PATH)
def terms() -> dict[str, int]:
    return {"limit": site().upload_limit}


@uploads.post(UPLOAD_PATH)
def upload() -> tuple[dict[str, Any], int]:
    with _ONE_AT_A_TIME:
        root = parse_valid(_content(site().upload_limit), _NAME)
        (receipt,) = import_runs(site().database, [(root, _NAME)])
    return {"run": receipt.run_id, "message": str(receipt)}, 201 if receipt.what == STORED else 200


def _content(limit: int) -> bytes:
    """The limit is on the XML, however well it packs."""
    stream = request.stream
    if request.content_encoding == "gzip":
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    try:
        data = stream.read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as problem:
        raise BadRequest(f"{_NAME}: not whole gzip data: {problem}") from None
    if len(data) > limit:
        raise RequestEntityTooLarge(f"{_NAME}: more than the limit of {size_text(limit)}")
    return data
