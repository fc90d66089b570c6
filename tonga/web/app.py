"""Puts the web application together, and serves it."""

import logging
import socket
from collections.abc import Callable
from typing import Any

from flask import Flask, Response, render_template, request
from waitress.server import create_server
from werkzeug.exceptions import BadRequest, HTTPException, ServiceUnavailable

from tonga.model import STATUSES, UserError
from tonga.web import showing
from tonga.web.live import live
from tonga.web.site import Site, number_argument, site
from tonga.web.store.database import DatabaseError
from tonga.web.uploads import uploads
from tonga.web.views import PAGE_SIZE, views

_THREADS = 8
_EVERYWHERE = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
_OWN_PAGES = "script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:"
_STANDALONE = "frame-ancestors 'none'; connect-src 'none'"
"""That page has a policy of its own."""


def make_app(settings: Site) -> Flask:
    app = Flask(__name__)
    app.config["SITE"] = settings
    for part in (views, live, uploads):
        app.register_blueprint(part)
    app.before_request(_admit)
    app.after_request(_protect)
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(UserError, lambda problem: _refuse(BadRequest(str(problem))))
    app.register_error_handler(DatabaseError, _report_outage)
    _equip_templates(app)
    return app


def _equip_templates(app: Flask) -> None:
    env = app.jinja_env
    env.trim_blocks = env.lstrip_blocks = True
    filters: list[Callable[..., Any]] = [showing.number, showing.moment, showing.took]
    filters += [showing.pass_rate, showing.percent, showing.history_url]
    env.filters.update({each.__name__: each for each in filters})
    functions: list[Callable[..., Any]] = [showing.shared_style, showing.here_with, site]
    functions += [showing.result_url, number_argument]
    env.globals.update({each.__name__: each for each in functions})
    env.globals.update(STATUSES=STATUSES, PAGE_SIZE=PAGE_SIZE)


def _admit() -> None:
    access = site().access
    access.check_host(request)
    if request.blueprint == uploads.name:
        access.check_uploader(request)
    else:
        access.check_reader(request)


def _protect(response: Response) -> Response:
    is_standalone = request.endpoint in ("views.run", "live.report") and response.status_code == 200
    policy = _STANDALONE if is_standalone else f"{_EVERYWHERE}; {_OWN_PAGES}"
    response.headers["Content-Security-Policy"] = policy
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["Cache-Control"] = "private, no-cache"
    return response


def _refuse(problem: HTTPException) -> tuple[Any, int, list[tuple[str, str]]]:
    headers = [header for header in problem.get_headers() if header[0] != "Content-Type"]
    if request.blueprint == uploads.name or request.endpoint == "live.news":
        return {"error": problem.description}, problem.code or 500, headers
    return render_template("error.html", problem=problem), problem.code or 500, headers


def _report_outage(problem: DatabaseError) -> Any:
    logging.getLogger(__name__).error("tonga: %s", problem)
    return _refuse(ServiceUnavailable("The database failed. The server's log has the cause."))


def serve(settings: Site, listener: socket.socket) -> None:
    """Until the process is ended."""
    # It warns whenever requests outnumber the idle threads.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(
        make_app(settings),
        sockets=[listener],
        threads=_THREADS,
        # A little more, so that a file that is just too large gets the application's answer.
        max_request_body_size=settings.upload_limit + 2**16,
        ident="tonga",
    ).run()
