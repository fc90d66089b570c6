"""Distributed runs, with real agents on loopback."""

import os
import signal
import time

import distributed
import psutil
import pytest

SERVER = """
    ON=a
    start() {
        sleep 600 &
        export SERVER_ON=$WHERE SERVER_PID=$!
    }
    stop() { touch "$SHARED/stopped"; }
"""
WAITS = 'touch "$SHARED/on-$WHERE"\nuntil [ -e "$SHARED/go" ]; do sleep 0.02; done'


def hosts(run):
    return {test.get("name"): test.get("host") for test in run.xml.iterfind("test")}


def test_a_suite_runs_on_agents_that_share_nothing_with_it(lab, suite):
    many = "".join(f"many#{n} command COMMAND='sleep 0.02'\n" for n in range(60))
    suite.write(
        {
            "all.testlist": many
            + "files shell ON=a\nfails shell ON=b\nclient shell ON=b FIXTURES=server\n"
            + "".join(f"locked#{n} shell LOCKS=db\n" for n in range(8)),
            "tonga.sh": "export SEEN_ON=${WHERE-harness}\n"
            "trap 'touch \"${SHARED-$TESTBASE}/ended-$SEEN_ON\"' EXIT",
            "files.sh": 'cd "$TESTDIR"; ./tool; cat link outside; wc -c < big; echo $SEEN_ON $X\n'
            'test "$PWD" != "$SHARED"; test -d empty; test ! -e .git',
            "tool": "#!/bin/sh\necho tool\n",
            "data/é": "linked\n",
            "big": b"x" * 9_000_000,
            ".git/config": "",
            "../far": "far\n",
            "fails.sh": "mkdir sub; echo kept > sub/file; seq 100000; false",
            "client.sh": 'echo "$SERVER_ON $WHERE"',
            "fixtures/server.sh": SERVER,
            "locked.sh": 'mkdir "$SHARED/held"; sleep 0.05; rmdir "$SHARED/held"',
        }
    )
    (suite.root / "empty").mkdir()
    (suite.root / "link").symlink_to(suite.root / "data/é")
    (suite.root / "outside").symlink_to("../far")
    lab.agent("a", "-j", "2")
    lab.agent("b", "-j", "2")
    run = lab.run("-D", "X=given", "--html")
    assert [name for name, status in run.statuses.items() if status != "passed"] == ["fails"], run
    assert {host for name, host in hosts(run).items() if name.startswith("many")} == {"a", "b"}
    assert run.text("files", "stdout") == "tool\nlinked\nfar\n9000000\na given\n"
    assert (run.text("client", "stdout"), run.xml.find("fixture").get("host")) == ("a b\n", "a")
    assert (run.folder / run["fails"].get("folder") / "sub/file").read_text() == "kept\n"
    assert len((run.folder / run["fails"].find("stdout").get("log")).read_text().split()) == 100000
    seen = {
        e.get("agent"): e.findtext("suite/variable[@name='SEEN_ON']")
        for e in run.xml.iter("environment")
    }
    assert seen == {None: "harness", "a": "a", "b": "b"}
    assert all((suite.root / f"ended-{name}").exists() for name in seen.values())

    # The same agents serve a later run, and fetch only what has changed.
    stock = suite.root.parent / "b/tonga/files"
    before = {path.name: path.stat().st_ino for path in stock.iterdir()}
    suite.write({"fails.sh": "true"})
    again = lab.run("--failed")
    assert (again.status, again["fails"].find("attempt").get("host")) == (0, "b"), again
    assert before.items() < {path.name: path.stat().st_ino for path in stock.iterdir()}.items()


@pytest.mark.parametrize("victim", ["agent", "node"])
def test_a_lost_agents_tests_run_elsewhere_and_its_fixtures_count_as_dead(lab, suite, victim):
    lines = ["client shell ON=b FIXTURES=server", *(f"t#{n} shell" for n in range(6))]
    suite.write({"all.testlist": "\n".join(lines), "t.sh": WAITS, "fixtures/server.sh": SERVER})
    suite.write({"client.sh": 'touch "$SHARED/client"\n' + WAITS})
    lab.agent("a", "-j", "4")
    lab.agent("b", "-j", "4")
    harness = lab.start()
    suite.wait_for("client", "on-a")
    agent = psutil.Process(lab.agents["a"].pid)
    (agent if victim == "agent" else agent.children()[0]).kill()
    assert b"agent a was lost" in next(line for line in harness.stdout if b"lost" in line)
    run = suite.write({"go": ""}).finish(harness)
    assert run.verdict("client") == ("error", "fixture") and "was lost" in run.text(
        "client", "message"
    )
    assert [run.statuses[f"t#{n}"] for n in range(6)] == ["passed"] * 6, run
    assert (suite.root / "stopped").exists()
    lab.wait_until_only_agents_are_left()


def test_an_agent_may_join_mid_run_and_a_lost_one_takes_its_own_tests_along(lab, suite):
    suite.write({"all.testlist": "t#free shell\nt#pinned shell ON=a\n", "t.sh": WAITS})
    lab.agent("a", "-j", "1")
    harness = lab.start()
    suite.wait_for("on-a")
    lab.agents["a"].kill()
    lab.agent("late")
    suite.wait_for("on-late")
    run = suite.write({"go": ""}).finish(harness)
    assert (run.statuses["t#free"], hosts(run)["t#free"]) == ("passed", "late")
    assert run.verdict("t#pinned") == ("error", "agent")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_agent_that_loses_the_harness_ends_its_tests_and_fixtures(lab, suite, number):
    suite.shell_tests({"t": "setsid sleep 600 &\n" + WAITS}, "FIXTURES=server")
    suite.write({"fixtures/server.sh": SERVER})
    lab.agent("a")
    harness = lab.start()
    suite.wait_for("on-a")
    harness.send_signal(number)
    assert suite.finish(harness).status in (128 + number, -number)
    lab.wait_until_only_agents_are_left()
    assert (suite.root / "stopped").exists()
    suite.write({"go": ""})
    assert lab.run("--resume").statuses == {"t": "passed"}


def test_what_is_wrong_with_the_agents_is_said_before_any_test_runs(lab, suite):
    suite.shell_tests({"t": 'touch "$SHARED/ran"'}, "ON=lab2")
    lab.agent("a")
    for options, message in [
        ({}, "all.testlist:1: ON=lab2 names no agent; those here are a."),
        ({"agents": 2}, "of 2 agents"),
    ]:
        run = lab.run("--wait", "3" if options else "60", **options)
        assert (run.status, message in run.err, run.xml) == (2, True, None), run
    suite.write({"tonga.sh": 'test -z "$WHERE"'})
    run = lab.run()
    assert run.status == 2 and "agent a: " in run.err and "tonga.sh:1: test -z a" in run.err
    assert not (suite.root / "ran").exists()


def test_an_agent_of_another_version_is_refused(lab, suite):
    suite.write({"../old/sitecustomize.py": "import tonga; tonga.__version__ = '0.0.1'"})
    lab.agent("old", env={"PYTHONPATH": str(suite.root.parent / "old")})
    suite.shell_tests({"t": ""})
    harness = lab.start()
    refusal = next(line for line in harness.stderr if b"refused" in line)
    assert b"agent old is refused: it has tonga 0.0.1: install" in refusal
    lab.agent("new")
    assert hosts(suite.finish(harness)) == {"t": "new"}


def test_only_peers_with_the_keys_get_in(lab, suite):
    other = suite.root.parent / "other-keys"
    suite.shell_tests({"t": WAITS}).tonga("keys", other)
    lab.agent("a")
    harness = lab.start()
    suite.wait_for("on-a")

    assert lab.agent("stranger", keys=other).wait(60) == 2
    assert "has other keys" in (suite.root.parent / "stranger/said").read_text()
    # This one trusts the harness, but has no certificate that the harness trusts.
    forged = distributed.Security(
        tls_ca_file=str(lab.keys / "ca.pem"),
        tls_client_cert=str(other / "cert.pem"),
        tls_client_key=str(other / "key.pem"),
    )
    listening = [
        connection.laddr
        for pid in (harness.pid, lab.agents["a"].pid)
        for connection in psutil.Process(pid).net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert [host for host, _ in listening] == ["127.0.0.1"] * 2
    for host, port in listening:
        for scheme, security in (("tcp", None), ("tls", forged)):
            with pytest.raises(OSError):
                distributed.Client(f"{scheme}://{host}:{port}", security=security, timeout=1)
    assert hosts(suite.write({"go": ""}).finish(harness)) == {"t": "a"}
    assert os.stat(lab.keys / "key.pem").st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--listen 127.0.0.1:1", "--listen needs --keys"),
        ("--listen 127.0.0.1:1 --keys absent", "can't use the keys in absent"),
        ("--listen nowhere --keys k", "write HOST:PORT"),
        ("--agents 2", "go with --listen"),
        ("--cluster tcp://cluster.invalid:8786", "it has no TLS"),
    ],
)
def test_wrong_calls(suite, arguments, message):
    run = suite.shell_tests({"t": ""}).run(*arguments.split())
    assert (run.status, message in run.err) == (2, True), run


def test_a_missing_extra_says_what_to_install(suite):
    suite.write({"../bare/sitecustomize.py": "import sys; sys.modules['distributed'] = None"})
    run = suite.tonga("keys", "k", env={"PYTHONPATH": str(suite.root.parent / "bare")})
    assert run.status == 2 and "[cluster]" in run.err


def test_a_fixture_moves_on_from_lost_agents(lab, suite):
    server = 'start() { sleep 600 & touch "$SHARED/up-$WHERE"; test $WHERE = c || sleep 600; }'
    suite.shell_tests({"t": "true"}, "FIXTURES=s").write({"fixtures/s.sh": server})
    lab.agent("a")
    harness = lab.start()
    for lost, following in ("ab", "bc"):
        suite.wait_for(f"up-{lost}")
        lab.agents[lost].kill()
        lab.agent(following)
    assert suite.finish(harness).statuses == {"t": "passed"}


def test_a_second_ctrl_c_does_not_wait_for_a_frozen_agent(lab, suite):
    suite.shell_tests({"t": WAITS})
    lab.agent("a")
    harness = lab.start()
    suite.wait_for("on-a")
    lab.agents["a"].send_signal(signal.SIGSTOP)
    harness.send_signal(signal.SIGINT)
    harness.send_signal(signal.SIGTERM)
    run = suite.finish(harness)
    assert run.statuses == {"t": "not-run"} and "stopped twice" in run.out


def test_the_console_may_go_to_a_file_in_the_suite(lab, suite):
    suite.shell_tests({"t": 'cat "$TESTBASE/run.log"'})
    with open(suite.root / "run.log", "w") as log:
        print("earlier", file=log, flush=True)
        harness = lab.start(agents=1, stdout=log, stderr=log)
    # By now the suite has been listed, and the log has grown since.
    suite.wait_until(lambda: lab.address in (suite.root / "run.log").read_text())
    lab.agent("a")
    run = suite.finish(harness)
    said = (suite.root / "run.log").read_text()
    assert (run.status, hosts(run)) == (0, {"t": "a"}), said
    assert run.text("t", "stdout") == "earlier\n" and "1 passed" in said


def test_ctrl_c_ends_an_agent_at_once(lab, suite):
    agent, said = lab.agent("a"), suite.root.parent / "a/said"
    suite.wait_until(lambda: "waiting" in said.read_text())
    agent.send_signal(signal.SIGINT)
    assert agent.wait(60) == -signal.SIGINT and "Traceback" not in said.read_text()


def test_ctrl_z_stops_the_tests_on_agents_and_their_clocks(lab, suite):
    ticks = suite.root.parent / "ticks"
    script = 'until [ -e "$SHARED/go" ]; do echo >> "$SHARED/../ticks"; sleep 0.02; done'
    suite.shell_tests({"t": script}, "TIMEOUT=5")
    lab.agent("a")
    harness = lab.start(process_group=0)
    suite.wait_until(ticks.exists)
    harness.send_signal(signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(harness.pid, os.WUNTRACED)[1])
    time.sleep(2)
    size = ticks.stat().st_size
    time.sleep(4)
    assert ticks.stat().st_size == size
    suite.write({"go": ""})
    harness.send_signal(signal.SIGCONT)
    run = suite.finish(harness)
    assert run.statuses == {"t": "passed"} and run["t"].find("attempt") is None, run
