"""Distributed runs, with agents on this machine."""

import os
import socket
import statistics
import subprocess
import time
from contextlib import contextmanager

from tests.bench import peers
from tests.bench.timing import ROUNDS, time_once, verdict


@contextmanager
def agents(folder, count):
    """Starts one-slot agents, and gives the options that use them."""
    subprocess.run(["tonga", "keys", "keys"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    started = [
        subprocess.Popen(
            ["tonga", "agent", address, "--keys", "keys", "--name", f"a{n}", "-j", "1"],
            cwd=folder,
            env=os.environ | {"XDG_CACHE_HOME": str(folder / "cache")},
            stderr=subprocess.DEVNULL,
        )
        for n in range(count)
    ]
    try:
        yield ["--listen", address, "--keys", "keys", "--agents", str(count)]
    finally:
        for agent in started:
            agent.terminate()
            agent.wait()


def time_distributed(contender, folder, options):
    """Seconds from when the last agent has joined, and of the whole command."""
    argv = [*contender.argv, *options]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    began = joined = time.perf_counter()
    with subprocess.Popen(argv, cwd=folder, **streams) as harness:
        for line in harness.stdout:
            if "has joined" in line:
                joined = time.perf_counter()
    assert harness.returncode == 0 and contender.proof in line, line
    return time.perf_counter() - joined, time.perf_counter() - began


def distributed(folder):
    """2,000 commands on two agents, against a local run with two workers"""
    ours = peers.tonga(folder, [f"t{n} command COMMAND='/bin/true {n}'" for n in range(2000)])[1]
    local = statistics.median(time_once(ours, folder) for _ in range(ROUNDS))
    with agents(folder, 2) as options:
        rounds = [time_distributed(ours, folder, options) for _ in range(ROUNDS + 1)][1:]
    working, whole = map(statistics.median, zip(*rounds, strict=True))
    print(f"  local {local:.3f} s; on agents {working:.3f} s, or {whole:.3f} s with their joining")
    return verdict(f"{working / local:.2f}x the local time (target 2x)", working <= 2 * local)


def sleeps(folder):
    """200 one-second sleeps on eight one-slot agents"""
    ours = peers.tonga(folder, [f"t{n} command COMMAND='sleep 1'" for n in range(200)])[0]
    with agents(folder, 8) as options:
        working, whole = time_distributed(ours, folder, options)
    print(f"  {working:.2f} s, or {whole:.2f} s with the agents' start")
    return verdict(f"{25 / working:.0%} of ideal speed (target 90%)", 25 / working > 0.9)


ROWS = {"distributed": distributed, "sleeps": sleeps}
