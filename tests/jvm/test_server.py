"""The compile server: that it answers as javac does, and outlives its clients and JVMs."""

import contextlib
import os
import socket
import stat
import subprocess
import time

import psutil
import pytest

from tonga.jvm import javac, wire


@pytest.fixture
def good(tmp_path):
    source = tmp_path / "Good.java"
    source.write_text("class Good {}")
    return source


class StuckJob:
    """A request with a named pipe as its @file: the compiler waits until it is fed."""

    def __init__(self, server, folder):
        folder.mkdir()
        self.pipe = folder / "options"
        os.mkfifo(self.pipe)
        (folder / "User.java").write_text("class User {}")
        fields = [server.javac, wire.PLAIN, "", f"@{self.pipe}", str(folder / "User.java")]
        self.connection = socket.socket(socket.AF_UNIX)
        self.connection.settimeout(60)
        with contextlib.chdir(os.path.dirname(server.path)):
            self.connection.connect(wire.SOCKET_NAME)
        self.connection.sendall(wire.frame(wire.join(fields)))

    def reply(self):
        with self.connection:
            return wire.parse_reply(wire.take_frame(bytearray(self.connection.recv(65536))))


def wait_until_gone(process):
    deadline = time.monotonic() + 60
    with contextlib.suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (b'class T { int i = "\xc3\xa9\0"; }', []),
        (b"class T { /* \xe9 */ }", []),
        (b"class T { java.util.List raw; }", ["-Xlint", "-Werror"]),
        (b"class T {}", ["-source", "8", "-target", "8", "-Werror"]),
        (b"class T {}", ["-source", "99"]),
    ],
)
def test_statuses_and_messages_are_javacs(server, tmp_path, text, options):
    source = tmp_path / "T.java"
    source.write_bytes(text)
    arguments = javac.arguments(server.step(source, options=options), str(tmp_path), str(tmp_path))
    real = subprocess.run(
        [server.javac, *arguments], capture_output=True, env=javac.environment(os.environ)
    )
    for cached in (True, False):
        ours = server.compile(server.step(source, options=options, cached=cached), tmp_path / "out")
        assert (ours.status, ours.messages) == (real.returncode, real.stderr.decode())


def test_one_jvm_starts_on_demand_and_ends_with_the_lifeline(own_server, good, tmp_path):
    folder = os.path.dirname(own_server.path)
    assert stat.S_IMODE(os.stat(folder).st_mode) == 0o700
    assert own_server.children() == []
    for _ in range(2):
        assert own_server.compile(own_server.step(good, cached=False), tmp_path).status == 0
    [jvm] = own_server.children()
    assert own_server.stop() == 0
    assert not jvm.is_running()
    assert not os.path.exists(folder)


def test_a_vanished_client_costs_the_jvm_but_no_other_job(server, good, tmp_path):
    vanishing, patient = StuckJob(server, tmp_path / "a"), StuckJob(server, tmp_path / "b")
    assert server.compile(server.step(good, cached=False), tmp_path).status == 0
    [jvm] = server.children()
    vanishing.connection.close()
    wait_until_gone(jvm)
    patient.pipe.write_text("-g")
    assert patient.reply().status == 0


def test_a_dead_jvm_hands_its_jobs_back_and_is_replaced(server, good, tmp_path, capfd):
    job = StuckJob(server, tmp_path / "a")
    step = server.step(good, cached=False)
    server.compile(step, tmp_path)
    [jvm] = server.children()
    jvm.kill()
    assert job.reply().status == wire.USE_JAVAC
    assert server.compile(step, tmp_path).status == 0
    assert len(server.children()) == 1
    assert capfd.readouterr().err == ""


def test_a_killed_server_leaves_no_jvm_and_tests_still_compile(own_server, good, tmp_path, capfd):
    step = own_server.step(good, cached=False)
    own_server.compile(step, tmp_path)
    [jvm] = own_server.children()
    own_server.process.kill()
    wait_until_gone(jvm)
    assert own_server.compile(step, tmp_path).status == 0
    assert "the compile server is gone" in capfd.readouterr().err
