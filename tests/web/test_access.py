"""Who may read and upload, and what an upload may be."""

import gzip

import pytest

from tests.web.conftest import TOKEN, Application
from tests.web.made_up import result, run_file
from tonga.model import UserError
from tonga.web.access import access_for
from tonga.web.protocol import read_token

GOOD = run_file(0, [result("a"), result("b", "failed")])
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PAGES = ["/", "/runs/1", "/runs/1/results.xml", "/test?name=a", "/flaky", "/compare", "/search?q=a"]
PAGES += ["/live", "/live/news", "/live/report"]


@pytest.fixture
def server(tmp_path):
    """As if it listened on that address. In fact it has no socket."""

    def make(address="127.0.0.1", names=(), token=TOKEN, public=False):
        (tmp_path / "results.xml").write_bytes(GOOD)
        access = access_for(address, names, token, public)
        return Application(str(tmp_path / "db"), (str(tmp_path),), access)

    return make


def statuses(app, **request):
    app.store(GOOD)
    return {app.client.get(path, **request).status_code for path in PAGES}


def test_on_loopback_it_answers_only_to_loopback_names(server):
    app = server()
    for host in "localhost:80", "127.0.0.1:8", "[::1]:8", "LOCALHOST":
        assert statuses(app, headers={"Host": host}) == {200}
    for host in "other.example", "localhost.other.example", "192.0.2.1":
        assert statuses(app, headers={"Host": host}) == {400}


@pytest.mark.parametrize(
    ("address", "names"), [("0.0.0.0", ()), ("::", ()), ("", ()), ("127.0.0.1", ("ci.example",))]
)
def test_elsewhere_reading_needs_the_token_or_to_be_public(server, address, names):
    with pytest.raises(UserError, match="other machines could read"):
        server(address, names, token="")
    app = server(address, names)
    assert statuses(app) == statuses(app, auth=("me", TOKEN + "é")) == {401}
    assert statuses(app, auth=("me", TOKEN)) == statuses(app, headers=BEARER) == {200}
    public = server(address, names, token="", public=True)
    for host in "192.0.2.1:80", *names:
        assert statuses(public, headers={"Host": host}) == {200}
    assert statuses(public, headers={"Host": "other.example"}) == {400}


def test_an_upload_needs_the_token_even_on_loopback(server):
    app, closed = server(public=True), server(token="")
    for request in {}, {"auth": ("me", TOKEN)}, {"headers": {"Authorization": "Bearer wrong"}}:
        assert app.client.post("/api/runs", data=GOOD, **request).status_code == 401
    empty = {"Authorization": "Bearer "}
    assert closed.client.post("/api/runs", data=GOOD, headers=empty).status_code == 403
    assert app.column("/", "runs") == []
    answers = [app.client.post("/api/runs", data=GOOD, headers=BEARER) for _ in range(2)]
    assert [(each.status_code, each.json["run"]) for each in answers] == [(201, 1), (200, 1)]


def test_a_bad_upload_is_refused_with_its_cause(server, tmp_path):
    (tmp_path / "private").write_text("not for the database")
    doctype = f'<!DOCTYPE results [<!ENTITY e SYSTEM "{tmp_path}/private">]>'.encode()
    app = server()
    for data, status, cause in [
        (b"", 400, "not a whole XML file"),
        (GOOD[:-30], 400, "not a whole XML file"),
        (b"<testsuites/>", 400, "looks like JUnit"),
        (GOOD.replace(b'version="1"', b'version="2"'), 400, "newer tonga"),
        (GOOD.replace(b'"failed"', b'"lost"'), 400, "the upload:6: not a valid results file"),
        (GOOD.replace(b'"failed"', b'"passed"'), 400, "the summary says"),
        (GOOD.replace(b"2027-", b"12027-"), 400, "no time that a run has"),
        (doctype + GOOD.replace(b"tonga run", b"&e;"), 400, "DOCTYPE"),
        (GOOD + b" " * 2**20, 413, "limit of 1.0 MB"),
    ]:
        for body, more in (data, {}), (gzip.compress(data), {"Content-Encoding": "gzip"}):
            answer = app.client.post("/api/runs", data=body, headers=BEARER | more)
            assert (answer.status_code, cause in answer.json["error"]) == (status, True), cause
    cut = gzip.compress(GOOD)[:-9]
    answer = app.client.post("/api/runs", data=cut, headers=BEARER | {"Content-Encoding": "gzip"})
    assert "not whole gzip data" in answer.json["error"]
    assert app.column("/", "runs") == []


def test_a_token_file_may_be_saved_in_any_editor_but_not_be_short(tmp_path):
    path = tmp_path / "token"
    path.write_bytes(f"\ufeff{TOKEN} \r\n\r\n".encode())
    assert read_token(str(path)) == TOKEN
    for content in b"", b"hunter22", TOKEN.encode("utf-16"):
        path.write_bytes(content)
        with pytest.raises(UserError, match="one line of 16 or more") as refusal:
            read_token(str(path))
        assert "hunter22" not in str(refusal.value)
