"""--debug: one test in the foreground."""

import socket
import subprocess

import psutil

from tests.conftest import require

MAIN = "public class T { public static void main(String[] a) { System.out.println(6 * 7); } }"


def test_the_jvm_waits_on_loopback_for_a_debugger(suite):
    require("javac")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    suite.write({"T.java": MAIN, "all.testlist": "T execute_positive TIMEOUT=0.01"})
    process = suite.start("run", "--debug", "-D", f"DEBUG_PORT={port}")
    assert f"jdb -attach 127.0.0.1:{port}" in process.stderr.readline().decode()

    def listening():
        return [c.laddr for c in psutil.net_connections() if c.laddr.port == port and not c.raddr]

    suite.wait_until(listening)
    assert listening()[0].ip.endswith("127.0.0.1")
    with socket.create_connection(("127.0.0.1", port)) as debugger:
        debugger.sendall(b"JDWP-Handshake")
        assert debugger.recv(14) == b"JDWP-Handshake"
    # A JVM goes on when its debugger leaves.
    run = suite.finish(process)
    assert run.statuses == {"T": "passed"}
    assert "42" in run.err


def test_a_test_has_the_terminals_input_and_shows_its_output_at_once(suite):
    suite.shell_tests({"t": 'echo ready; read -r word; test "$word" = go'}, "TIMEOUT=0.001")
    process = suite.start("run", "--debug", stdin=subprocess.PIPE)
    assert process.stderr.readline() == b"ready\n"
    process.stdin.write(b"go\n")
    assert suite.finish(process).statuses == {"t": "passed"}


def test_a_secret_is_masked_though_it_comes_in_parts_and_a_prompt_is_not_held_back(suite):
    script = 'printf "prompt> hunter"; read -r word; printf "2hunter2 hunt"'
    suite.shell_tests({"t": script})
    env = {"MY_TOKEN": "hunter2hunter2"}
    process = suite.start("run", "--debug", stdin=subprocess.PIPE, env=env, bufsize=0)
    assert process.stderr.read(100) == b"prompt> "
    process.stdin.write(b"go\n")
    assert suite.finish(process).err == "$MY_TOKEN hunt"


def test_it_takes_one_test(suite):
    run = suite.shell_tests({"a": "true", "b": "true"}).run("--debug")
    assert run.status == 2
    assert "2 are selected: choose, as in -t a" in run.err
