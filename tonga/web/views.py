"""The pages that show the database."""

import sqlalchemy as sa
from flask import Blueprint, Response, render_template, request
from werkzeug.exceptions import BadRequest, NotFound

from tonga.results.comparison import TITLES
from tonga.web import charts
from tonga.web.showing import under
from tonga.web.site import number_argument, rows_to_skip, site, text_argument
from tonga.web.store import documents, history, search
from tonga.web.store.changes import Changes
from tonga.web.store.runs import Row, all_labels, find_run, list_runs, run_before

views = Blueprint("views", __name__)
PAGE_SIZE = 50
_PLOTTED = 200
_CHOICES = 1000
_CHANGES_OF_ONE_KIND = 500
_FLAKY_WINDOW = 100
_LONGEST_SEARCH = 500
_RUN = "/runs/<int(max=999999999):run_id>"


def _run(connection: sa.Connection, run_id: int) -> Row:
    if run := find_run(connection, run_id):
        return run
    raise NotFound(f"There is no run {run_id}.")


@views.get("/")
def runs() -> str:
    label = text_argument("label")
    with site().database.reading() as connection:
        labels = all_labels(connection)
        listed = list_runs(connection, label, PAGE_SIZE + 1, rows_to_skip(PAGE_SIZE))
        plotted = list_runs(connection, label, _PLOTTED, rows_to_skip(PAGE_SIZE))
    plots = charts.of_runs(plotted) if plotted else []
    return render_template("runs.html", runs=listed, labels=labels, label=label, charts=plots)


@views.get(_RUN)
def run(run_id: int) -> bytes:
    """The standalone page, under a line of links."""
    with site().database.reading() as connection:
        found = _run(connection, run_id)
        links = render_template("run.html", run=found, before=run_before(connection, found))
    return under(links, documents.stored_page(site().database, run_id))


@views.get(_RUN + "/results.xml")
def results_file(run_id: int) -> Response:
    with site().database.reading() as connection:
        _run(connection, run_id)
    # A download, since a browser would run what it took for XHTML in it.
    headers = {"Content-Disposition": f"attachment; filename=run-{run_id}.xml"}
    xml = documents.stored_xml(site().database, run_id)
    return Response(xml, mimetype="application/xml", headers=headers)


@views.get("/test")
def test() -> str:
    name, label = text_argument("name") or "", text_argument("label")
    with site().database.reading() as connection:
        namesakes = history.tests_named(connection, name)
        found = next((each for each in namesakes if label in (None, each.label)), None)
        if found is None:
            raise NotFound(f"No stored run has a test “{name}”{' with that label' * bool(label)}.")
        rows = history.history_of(connection, found.id)
    shown = rows[rows_to_skip(PAGE_SIZE) :]
    return render_template(
        "test.html",
        test=found,
        namesakes=namesakes,
        history=rows,
        story=history.story_of(rows),
        listed=shown[: PAGE_SIZE + 1],
        chart=charts.of_test(found, shown[:_PLOTTED]),
    )


@views.get("/flaky")
def flaky() -> str:
    label = text_argument("label")
    with site().database.reading() as connection:
        ranking, total = history.flakiest(connection, label, _FLAKY_WINDOW, PAGE_SIZE)
        return render_template(
            "flaky.html",
            ranking=ranking,
            total=total,
            window=_FLAKY_WINDOW,
            label=label,
            labels=all_labels(connection),
            recent=history.recent_results(connection, [each.test.id for each in ranking], label),
        )


@views.get("/compare")
def compare() -> str:
    """By default, the newest run with the one before it."""
    with site().database.reading() as connection:
        choices = list_runs(connection, None, _CHOICES)
        new_id, old_id = number_argument("new"), number_argument("old")
        new = _run(connection, new_id) if new_id else next(iter(choices), None)
        old = _run(connection, old_id) if old_id else new and run_before(connection, new)
        facts = _comparison(connection, old, new) if old and new else {}
    return render_template("compare.html", old=old, new=new, choices=choices, **facts)


def _comparison(connection: sa.Connection, old: Row, new: Row) -> dict[str, object]:
    can_match_names = old.labels != new.labels and ", " not in old.labels + new.labels
    by_name = can_match_names and request.args.get("match") == "name"
    changes = Changes(connection, old, new, by_name)
    only = request.args.get("kind")
    most, skip = (_CHANGES_OF_ONE_KIND, rows_to_skip(_CHANGES_OF_ONE_KIND)) if only else (25, 0)
    shown = {
        kind: changes.details(pairs[skip : skip + most])
        for kind, pairs in changes.pairs.items()
        if pairs and only in (None, kind)
    }
    return {
        "titles": TITLES,
        "counts": {kind: len(pairs) for kind, pairs in changes.pairs.items()},
        "unchanged": changes.unchanged,
        "shown": shown,
        "only": only,
        "reach": skip + most,
        "can_match_names": can_match_names,
        "by_name": by_name,
    }


@views.get("/search")
def find() -> str:
    text = (text_argument("q") or "").strip()
    if len(text) > _LONGEST_SEARCH:
        raise BadRequest(f"A search can have {_LONGEST_SEARCH} characters at most.")
    if not text:
        return render_template("search.html")
    with site().database.reading() as connection:
        asked = connection, text, PAGE_SIZE + 1, rows_to_skip(PAGE_SIZE)
        tests = search.find_tests(*asked)
        return render_template(
            "search.html",
            text=text,
            tests=tests,
            recent=history.recent_results(connection, [each.id for each in tests]),
            failures=search.find_failures(*asked),
            runs=search.find_runs(*asked),
        )
