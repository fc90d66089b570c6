import socket
import subprocess

import pytest


class Lab:
    """A harness and its agents. Each agent starts in a folder with no suite."""

    def __init__(self, suite):
        self.suite = suite
        self.agents = {}
        self.keys = suite.root.parent / "keys"
        assert suite.tonga("keys", self.keys).status == 0
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"

    def agent(self, name, *options, keys=None, env=None, **more):
        home = self.suite.root.parent / name
        home.mkdir(exist_ok=True)
        arguments = ["agent", self.address, "--keys", keys or self.keys, "--name", name, *options]
        env = {"XDG_CACHE_HOME": str(home), "WHERE": name, "SHARED": str(self.suite.root)} | (
            env or {}
        )
        with open(home / "said", "w") as said:
            self.agents[name] = self.suite.start(
                *arguments, cwd=home, env=env, stdout=said, stderr=subprocess.STDOUT, **more
            )
        return self.agents[name]

    def start(self, *options, agents=None, **more):
        agents = agents or len(self.agents)
        listen = ["--listen", self.address, "--keys", self.keys, "--agents", agents]
        return self.suite.start("run", *listen, *options, **more)

    def run(self, *options, **more):
        return self.suite.finish(self.start(*options, **more))

    def wait_until_only_agents_are_left(self):
        own = {agent.pid for agent in self.agents.values()}
        self.suite.wait_until(lambda: {process.pid for process in self.suite.processes()} <= own)


@pytest.fixture
def lab(suite):
    made = Lab(suite)
    yield made
    for agent in made.agents.values():
        agent.kill()
        agent.wait()
    suite.wait_until(lambda: not suite.processes(), 20)
