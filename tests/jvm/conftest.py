"""A compile server in a process of its own, for tests that must get at its insides."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.conftest import require
from tonga.jvm import jdk
from tonga.jvm.compiler import compile_java
from tonga.model import Compile

SERVE = """
import sys, tempfile
from tonga.jvm import server
listener, path = server.listen(tempfile.gettempdir())
print(path, flush=True)
server.serve(listener, path, 0, sys.argv[1])
"""


class Surroundings:
    environment = os.environ

    def __init__(self, server, cache, private):
        self.server, self.cache, self.private = server, cache, private

    def run_aside(self, step):
        done = subprocess.run(step.argv, env=step.environment, capture_output=True, check=False)
        return done.returncode, done.stdout, done.stderr

    def receive(self, connection):
        return connection.recv(65536)

    def show(self, out, err):
        print(out + err, end="", file=sys.stderr)


class Server:
    def __init__(self, cache: Path, temporary: Path):
        self.cache = cache
        self.process = subprocess.Popen(
            [sys.executable, "-c", SERVE, cache],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "TMPDIR": str(temporary)},
        )
        self.path = self.process.stdout.readline().decode().strip()
        self.javac = jdk.find_javac(os.environ)

    def step(self, source, *, options=(), classpath=(), sourcepath=(), cached=True):
        paths = [list(map(str, path)) for path in ([source], classpath, sourcepath)]
        return Compile(self.javac, list(options), *paths, cached)

    def compile(self, step, private):
        return compile_java(step, Surroundings(self.path, str(self.cache), str(private)))

    def children(self):
        return psutil.Process(self.process.pid).children()

    def stop(self):
        self.process.stdin.close()
        self.process.stdout.close()
        return self.process.wait(timeout=60)


@pytest.fixture(scope="session")
def java_cache(tmp_path_factory):
    """One cache for all, so that the server's shim is built once."""
    require("javac")
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def server(java_cache, tmp_path_factory):
    # The name is too long for a socket's address.
    shared = Server(java_cache, tmp_path_factory.mktemp("t" * 110))
    yield shared
    shared.stop()


@pytest.fixture
def own_server(java_cache, tmp_path):
    own = Server(java_cache, tmp_path)
    yield own
    own.stop()
