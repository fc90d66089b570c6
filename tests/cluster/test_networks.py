"""An existing Dask cluster, and machines with networks of their own."""

import os
import subprocess

import pytest

from tests.conftest import PROGRAMS, require


def test_an_existing_cluster(lab, suite):
    ca, cert, key = (lab.keys / name for name in ("ca.pem", "cert.pem", "key.pem"))
    common = ["--tls-ca-file", ca, "--tls-cert", cert, "--tls-key", key, "--host", "127.0.0.1"]
    common += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--protocol", "tls"]
    address = f"tls://{lab.address}"
    for name, arguments in {
        "scheduler": ["scheduler", "--port", str(lab.port)],
        "worker": ["worker", address, "--no-nanny", "--nthreads", "2", "--name", "w1"],
    }.items():
        lab.agents[name] = subprocess.Popen(
            [PROGRAMS / "dask", *arguments, *common],
            env=suite.env,
            cwd=suite.root.parent,
            stderr=subprocess.DEVNULL,
        )
    options = ["run", "--cluster", address, "--keys", lab.keys, "--wait", "30"]
    run = suite.shell_tests({"a": "true", "b": "false"}).tonga(*options)
    assert run.status == 1, run
    assert (run.statuses, run["a"].get("host")) == ({"a": "passed", "b": "failed"}, "w1"), run

    harness = suite.shell_tests({"t": f"touch {suite.root}/on; sleep 600"}).start(*options)
    suite.wait_for("on")
    harness.kill()
    suite.finish(harness)
    lab.wait_until_only_agents_are_left()


@pytest.fixture
def hosts():
    """Three hosts on a private network: for each, what to put before a command to run it there."""
    ip, names = require("ip"), [f"tonga{os.getpid()}-{n}" for n in range(3)]
    if subprocess.run([ip, "netns", "add", names[0]], check=False).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("can't make a network namespace")
    steps = [f"-n {names[0]} link add lan type bridge", f"-n {names[0]} link set lan up"]
    steps += [f"-n {names[0]} address add 192.0.2.1/24 dev lan", f"-n {names[0]} link set lo up"]
    for n, name in enumerate(names[1:], 2):
        steps += [
            f"netns add {name}",
            f"-n {names[0]} link add port{n} type veth peer name lan netns {name}",
            f"-n {names[0]} link set port{n} master lan up",
            f"-n {name} address add 192.0.2.{n}/24 dev lan",
            f"-n {name} link set lan up",
            f"-n {name} link set lo up",
        ]
    try:
        for step in steps:
            subprocess.run([ip, *step.split()], check=True)
        yield [[ip, "netns", "exec", name] for name in names]
    finally:
        for name in names:
            subprocess.run([ip, "netns", "delete", name], check=False)


def test_clients_on_one_machine_use_ldap_on_another(hosts, lab, suite):
    require("/usr/sbin/slapd")
    require("psql")
    query = 'ldapsearch -x -LLL -H "$LDAP_URL" -b "$LDAP_BASE_DN" dc; echo "$LDAP_URL"'
    lines = [f"query#{n} shell ON=client FIXTURES=directory\n" for n in range(4)]
    lines.insert(0, "query#sql command ON=client FIXTURES=db COMMAND='psql -Xc select'\n")
    lines += [f"slow#{n} command COMMAND='sleep 0.3'\n" for n in range(30)]
    suite.write({"all.testlist": "".join(lines), "query.sh": query})
    suite.write({"fixtures/directory.sh": 'ON=server\n. "$TONGA_FIXTURES/ldap.sh"\n'})
    suite.write({"fixtures/db.sh": 'ON=server\n. "$TONGA_FIXTURES/postgres.sh"\n'})
    # An empty file system over the suite shows that the agents don't read it.
    hide = ["sh", "-c", f'mount -t tmpfs none {suite.root} && exec "$@"', "sh"]
    lab.address = f"192.0.2.1:{lab.port}"
    lab.agent("server", "-j", "1", before=[*hosts[1], *hide])
    lab.agent("client", "-j", "1", before=[*hosts[2], *hide])
    lab.address = f"0.0.0.0:{lab.port}"
    harness = lab.start("-v", before=hosts[0])
    queries = (line for line in harness.stdout if b" query#" in line)
    assert [next(queries)[:4] for _ in range(5)] == [b"PASS"] * 5
    lab.agents["client"].kill()
    run = suite.finish(harness)
    assert list(run.statuses.values()) == ["passed"] * 35, run
    assert "dc: example" in run.text("query#0", "stdout")
    assert "ldap://192.0.2.2:" in run.text("query#0", "stdout")
    assert "from IP=192.0.2.3" in run.xml.findtext("fixture[@name='directory']/log")
    assert not run.xml.findall("test/attempt")
