"""The live view: a page, and the news of a results folder that its script asks for."""

import threading
from functools import cache
from typing import Any

from flask import Blueprint, render_template, request
from werkzeug.exceptions import NotFound

from tonga.results.following import RUNNING, Board, Follower
from tonga.results.page import page_of
from tonga.results.reading import ValidStream
from tonga.web.showing import under
from tonga.web.site import number_argument, site

live = Blueprint("live", __name__, url_prefix="/live")
_LOOKING = threading.Lock()


def _folder() -> str:
    """By its number, so that a request can't name any other."""
    folders, number = site().folders, number_argument("folder")
    if number >= len(folders):
        raise NotFound("No such folder is followed here. Name it with `tonga serve --live DIR`.")
    return folders[number]


@cache
def _follower(folder: str) -> Follower:
    return Follower(folder)


@live.get("")
def watch() -> str:
    return render_template("live.html", folder=_folder(), number=number_argument("folder"))


@live.get("/report")
def report() -> bytes:
    return under(render_template("report.html"), page_of(ValidStream(_folder())))


@live.get("/news")
def news() -> dict[str, Any]:
    """What has happened since the first `seen` results of the run `key`."""
    with _LOOKING:
        board = _follower(_folder()).look()
        is_known = request.args.get("key") == board.key
        return {
            "key": board.key,
            "state": board.state,
            "seconds": board.seconds + board.quiet_seconds,
            "names": None if is_known else board.names,
            "outcomes": board.outcomes[number_argument("seen") if is_known else 0 :],
            "running": _current(board, "running"),
            "agents": _current(board, "agent"),
            "fixtures": _fixtures(board),
        }


def _current(board: Board, tag: str) -> list[dict[Any, Any]]:
    found = board.activity.findall(tag) if board.state == RUNNING else []
    return [dict(each.attrib) for each in found]


def _fixtures(board: Board) -> list[dict[str, str]]:
    living = _current(board, "fixture")
    ended = board.ended_fixtures.keys() - {each["name"] for each in living}
    return living + [{"name": name, "state": board.ended_fixtures[name]} for name in sorted(ended)]
