"""Who may read, and who may upload."""

import hmac
from typing import NamedTuple
from urllib.parse import urlsplit

from flask import Request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, Forbidden, Unauthorized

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
        if not (is_loopback(host) or is_address or host in self.names):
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


def _host_of(request: Request) -> str:
    try:
        return urlsplit("//" + request.headers.get("Host", "")).hostname or ""
    except ValueError:
        return ""
