"""Who may read, and who may upload."""

import hmac
import os
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from flask import Request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, Forbidden, Unauthorized

from tonga.model import UserError
from tonga.web.protocol import TOKEN_VARIABLE, address_of, is_loopback


class Access(NamedTuple):
    token: str
    """Empty if the server takes no uploads."""
    is_local: bool
    """Whether only this machine can reach it."""
    is_public: bool
    names: frozenset[str]
    """What it is called, besides localhost and its addresses."""

    def check_host(self, request: Request) -> None:
        """Or any web page could point a name of its own at this server, and read it."""
        host = _host_of(request)
        is_address = address_of(host) is not None and not self.is_local
        if not (is_loopback(host) or is_address or (host and host in self.names)):
            raise BadRequest(
                f"This server doesn't answer to the name “{host}”."
                " To let it, start it with --allow-host and that name."
            )

    def check_reader(self, request: Request) -> None:
        if self.is_local or self.is_public:
            return
        given = request.authorization
        if not (given and self._is_token(given.token or given.password)):
            raise Unauthorized(
                "Reading needs this server's token. Give it as the password, with any user name.",
                www_authenticate=WWWAuthenticate("basic", {"realm": "tonga"}),
            )

    def check_uploader(self, request: Request) -> None:
        """Never by password, which a browser would add to a request that another site made."""
        if not self.token:
            raise Forbidden(f"this server takes no uploads: start it with ${TOKEN_VARIABLE} set")
        given = request.authorization
        if not (given and given.type == "bearer" and self._is_token(given.token)):
            raise Unauthorized(
                "the token is not this server's", www_authenticate=WWWAuthenticate("bearer")
            )

    def _is_token(self, given: str | None) -> bool:
        return bool(given) and hmac.compare_digest(str(given).encode(), self.token.encode())


def access_for(address: str, names: Sequence[str], token: str, is_public: bool) -> Access:
    """For a server that listens on `address`, and that others reach by `names`."""
    if not all(re.fullmatch(r"[\w.-]+", name, re.ASCII) for name in names):
        raise UserError("--allow-host takes a bare name, such as tests.example.org")
    # A name of its own means a proxy in front, and so readers from elsewhere.
    if is_loopback(address) and not names:
        return Access(token, True, is_public, frozenset())
    if not (token or is_public):
        raise UserError(
            f"other machines could read this server: set ${TOKEN_VARIABLE} or give --token-file,"
            " so that they need a token, or give --public"
        )
    known = frozenset(name.lower() for name in (address, os.uname().nodename, *names))
    return Access(token, False, is_public, known)


def _host_of(request: Request) -> str:
    try:
        return urlsplit("//" + request.headers.get("Host", "")).hostname or ""
    except ValueError:
        return ""
