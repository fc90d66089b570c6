"""Sends a run to a server. It needs nothing from the web extra."""

import json
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import SplitResult, urlsplit

from tonga.model import UserError
from tonga.results.reading import ValidStream
from tonga.results.transcript import Transcript
from tonga.web.protocol import UPLOAD_PATH, is_loopback, size_text

_PATIENCE = 600
_FIRST_PATIENCE = 30
_LONGEST_ANSWER = 2**16


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The token is for the server that the user named, and for no other."""

    def redirect_request(self, *_: object) -> None:
        return None


class Server:
    def __init__(self, url: str, token: str) -> None:
        parts = _checked(url)
        self._url = parts.geturl().rstrip("/")
        self._token = token
        is_here = is_loopback(parts.hostname or "")
        self.is_exposed = parts.scheme == "http" and not is_here
        """Whether the token would cross a network in the clear."""
        proxies = urllib.request.ProxyHandler({} if is_here else None)
        self._opener = urllib.request.build_opener(_NoRedirects, proxies)

    def submit(self, results: str) -> str:
        """Returns what the server did, with the run's address."""
        packed, size = _gzipped(results)
        # Asked first, since a server that refuses midway just hangs up.
        limit = self._ask(None, {"limit": int})["limit"]
        if size > limit:
            raise UserError(
                f"{results}: {size_text(size)} is more than the limit of {size_text(limit)}"
                f" at {self._url}: its --max-upload can raise that"
            )
        answer = self._ask(packed, {"run": int, "message": str})
        return f"{self._masked(answer['message'])}: {self._url}/runs/{answer['run']}"

    def _ask(self, body: bytes | None, expected: dict[str, type]) -> dict[str, Any]:
        request = urllib.request.Request(self._url + UPLOAD_PATH, body)
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        if body:
            request.add_header("Content-Type", "application/xml")
            request.add_header("Content-Encoding", "gzip")
        try:
            with self._opener.open(
                request, timeout=_PATIENCE if body else _FIRST_PATIENCE
            ) as reply:
                answer = _json_of(reply)
        except HTTPError as refusal:
            raise UserError(self._masked(f"{self._url}: {_cause(refusal)}")) from None
        except (OSError, HTTPException, ValueError) as problem:
            cause = getattr(problem, "reason", problem)
            raise UserError(self._masked(f"can't send to {self._url}: {cause}")) from None
        if not all(isinstance(answer.get(key), kind) for key, kind in expected.items()):
            raise UserError(f"{self._url}: that is not a tonga server's answer")
        return answer

    def _masked(self, text: str) -> str:
        return text.replace(self._token, "$TOKEN")


def _gzipped(results: str) -> tuple[bytes, int]:
    """With its plain size."""
    stream, transcript = ValidStream(results), Transcript()
    for test in stream.tests():
        transcript.add(test)
    return transcript.finish(stream.rest)


def _checked(url: str) -> SplitResult:
    """No message repeats the URL, in case a token is in it."""
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise UserError("the last argument is the server's URL, such as https://tests.example.org")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UserError("give the server's URL without a user, password, token or query")
    return parts


def _json_of(reply: Any) -> dict[str, Any]:
    try:
        answer = json.loads(reply.read(_LONGEST_ANSWER))
    except (OSError, HTTPException, ValueError):
        return {}
    return answer if isinstance(answer, dict) else {}


def _cause(refusal: HTTPError) -> str:
    if target := refusal.headers.get("Location"):
        return f"it redirects to {target}, and the token is not sent on: give the final URL"
    return str(_json_of(refusal).get("error") or f"it answers {refusal.code} {refusal.reason}")
