"""Times whole commands side by side."""

import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "7"))


class Contender(NamedTuple):
    name: str
    argv: list
    proof: str
    """A pattern that its output matches only if it did all the work."""
    fresh: str = ""
    """A folder to remove before each round, outside the timing."""
    status: int = 0
    before: tuple = ()
    """A command to run after that, also outside the timing."""


def clock():
    """On a busy machine, the CPU time of what has ended says more than the time of day."""
    if os.environ.get("BENCH_CPU_TIME"):
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return time.perf_counter()


def time_once(contender, folder):
    if not shutil.which(contender.argv[0]):
        sys.exit(f"{contender.argv[0]} is not installed")
    if contender.fresh:
        shutil.rmtree(folder / contender.fresh, ignore_errors=True)
    if contender.before:
        subprocess.run(contender.before, cwd=folder, capture_output=True, check=False)
    with open(folder / "output", "w+") as output:
        began = clock()
        done = subprocess.run(contender.argv, cwd=folder, stdout=output, stderr=output, check=False)
        seconds = clock() - began
        output.seek(0)
        text = output.read()
    if done.returncode != contender.status or not re.search(contender.proof, text):
        sys.exit(f"{contender.name} did not do the work:\n{text[-2000:]}")
    return seconds


def medians(contenders, folder, rounds=ROUNDS):
    """Rounds alternate, so that a noisy moment hits all alike. The first only warms up."""
    times = [[time_once(c, folder) for c in contenders] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def race(folder, ours, peers, target, rounds=ROUNDS):
    """Whether the slowest of our contenders is `target` times as fast as the best peer."""
    times = medians([*ours, *peers], folder, rounds)
    for contender, seconds in zip([*ours, *peers], times, strict=True):
        print(f"  {contender.name:<28}{seconds:8.3f} s")
    ratio = min(times[len(ours) :]) / max(times[: len(ours)])
    if target is None:
        print(f"  {ratio:.2f}x the best peer\n", flush=True)
        return True
    return verdict(f"{ratio:.2f}x the best peer (target {target:.3g}x)", ratio >= target)


def verdict(figure, met):
    print(f"  {figure}: {'met' if met else 'MISSED'}\n", flush=True)
    return met
