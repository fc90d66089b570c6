"""`tonga submit` and `tonga serve`, as programs."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.web.conftest import TOKEN, V1, WITHOUT_THE_EXTRA
from tests.web.made_up import result, run_file
from tests.web.servers import serving


def test_a_run_is_sent_once(suite, db, app):
    big = run_file(0, [result("a", message="x" * 2**20)])
    suite.write({"token": TOKEN + "\n", "big.xml": big})
    env = {"TONGA_TOKEN": TOKEN}
    with serving(suite, "--db", db, "--token-file", "token", "--max-upload", "1") as url:
        assert url.startswith("http://127.0.0.1:")
        wrong = suite.tonga("submit", V1, url, env={"TONGA_TOKEN": TOKEN.upper()})
        assert (wrong.status, wrong.err) == (2, f"tonga: {url}: the token is not this server's\n")
        too_big = suite.tonga("submit", "big.xml", url, env=env)
        assert (too_big.status, "more than the limit of 1.0 MB" in too_big.err) == (2, True)
        said = [
            suite.tonga("submit", V1, url + end, env=env, before=WITHOUT_THE_EXTRA).out
            for end in ("", "/")
        ]
    assert said == [f"{what} as run 1: {url}/runs/1\n" for what in ("stored", "already stored")]
    assert app.column("/", "runs") == ["Run 1 jdk17, jdk21"]


@pytest.fixture
def stranger():
    """A web server that is not tonga's, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302 if self.path.startswith("/moved") else 200)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_submit_never_succeeds_by_accident(suite, stranger):
    address, asked = stranger
    for url, token, cause in [
        (f"http://{address}", TOKEN, "not a tonga server's answer"),
        (f"http://{address}/moved", TOKEN, "redirects to /elsewhere"),
        (f"http://{address}", "", "set $TONGA_TOKEN"),
        (f"http://me:{TOKEN}@{address}", TOKEN, "without a user"),
        (address, TOKEN, "the server's URL"),
    ]:
        done = suite.tonga("submit", V1, url, env={"TONGA_TOKEN": token})
        assert (done.status, cause in done.err, TOKEN in done.err) == (2, True, False), done
    assert asked == ["/api/runs", "/moved/api/runs"]


def test_a_port_that_is_taken_and_deaf(suite):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        sent = suite.tonga("submit", V1, f"http://127.0.0.1:{port}", env={"TONGA_TOKEN": TOKEN})
        served = suite.tonga("serve", "--port", port)
    assert (sent.status, "Connection refused" in sent.err) == (2, True)
    assert served.status == 2
    assert served.err == f"tonga: can't listen on 127.0.0.1, port {port}: Address already in use\n"
