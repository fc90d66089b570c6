"""Wires up `tonga import`, `tonga serve` and `tonga submit`."""

import gc
import os
import socket
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from tonga.cli.extras import require_extra
from tonga.cli.request import DEFAULT_FOLDER
from tonga.cli.streams import say, warn
from tonga.model import UserError
from tonga.results.text import one_line
from tonga.web.protocol import TOKEN_VARIABLE, read_token


class Hosting(NamedTuple):
    """The options of `tonga serve`."""

    db: str
    port: int
    host: str
    public: bool
    allow_host: tuple[str, ...]
    token_file: str | None
    max_upload: int
    live: tuple[str, ...]


def import_results(paths: Sequence[str], url: str) -> None:
    require_extra("web")
    from tonga.results.reading import ValidStream
    from tonga.web.store.database import Database
    from tonga.web.store.importing import import_runs

    with closing(Database(url)) as database:
        receipts = import_runs(database, map(ValidStream, paths))
    say("".join(f"{one_line(receipt.source)}: {receipt}\n" for receipt in receipts))


def submit_results(results: str, url: str, token_file: str | None) -> None:
    from tonga.web.submitting import Server

    token = read_token(token_file)
    server = Server(url, token)
    if not token:
        raise UserError(f"set ${TOKEN_VARIABLE} to the server's token, or give --token-file")
    if server.is_exposed:
        warn(["over http://, anyone on the network between can read the token"])
    say(one_line(server.submit(results)) + "\n")


def serve_results(hosting: Hosting) -> None:
    require_extra("web")
    from tonga.web.access import access_for
    from tonga.web.app import serve
    from tonga.web.site import Site
    from tonga.web.store.database import Database

    token = read_token(hosting.token_file)
    access = access_for(hosting.host, hosting.allow_host, token, hosting.public)
    folders = _checked_folders(hosting.live or (DEFAULT_FOLDER,) * access.is_local)
    listener = _listen(hosting.host, hosting.port)
    site = Site(Database(hosting.db), access, hosting.max_upload * 2**20, folders)
    host = f"[{hosting.host}]" if ":" in hosting.host else hosting.host
    say(f"serving {one_line(site.database.name)} at http://{host}:{listener.getsockname()[1]}/\n")
    gc.freeze()
    # A comparison makes objects for each test, and frees them all without the collector.
    gc.set_threshold(100_000)
    gc.enable()
    serve(site, listener)


def _checked_folders(folders: tuple[str, ...]) -> tuple[str, ...]:
    for folder in folders:
        if os.path.isfile(folder):
            raise UserError(f"{folder}: --live takes a results folder, not a file")
    return folders


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as problem:
        cause = str(getattr(problem, "strerror", problem)).partition(" (while")[0]
        raise UserError(f"can't listen on {host}, port {port}: {cause}") from None
