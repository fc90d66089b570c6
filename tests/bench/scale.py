"""Time and memory at the size of the JDK's suite, and at ten times that."""

import subprocess
import time

import psutil

from tests.bench import peers
from tests.bench.timing import verdict


def watch(argv, folder):
    """Seconds, and the peak in MB of the harness's processes together, shared pages once."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen(argv, cwd=folder, stdout=subprocess.DEVNULL) as process:
        family = []
        while process.poll() is None:
            try:
                family = family or process.children()
                peak = max(peak, sum(p.memory_full_info().pss for p in [process, *family]))
            except psutil.Error:
                family = []
            time.sleep(0.25)
    assert process.returncode == 0
    return time.perf_counter() - began, peak / 1e6


def scale(folder):
    """30,000 and 300,000 commands"""
    figures = []
    for count in (30_000, 300_000):
        lines = [f"a{n // 100}/t{n} command quick COMMAND='/bin/true {n}'" for n in range(count)]
        seconds, megabytes = watch(
            peers.tonga(folder / str(count), lines)[0].argv, folder / str(count)
        )
        figures.append((seconds / count, megabytes))
        print(f"  {count:>7} tests: {seconds / count * 1000:.3f} ms a test, {megabytes:.0f} MB")
    growth = figures[1][0] / figures[0][0]
    met = figures[0][1] < 100 and growth < 1.2
    return verdict(f"{growth:.2f}x the time a test (targets: under 100 MB, and 1.2x)", met)


def flood(folder):
    """a test that prints 2 GB, against one that prints 2 MB"""
    peaks = []
    for size in ("2M", "2G"):
        argv = peers.tonga(folder, [f"t command COMMAND='yes | head -c {size}; sleep 1'"])[0].argv
        seconds, megabytes = watch(argv, folder)
        peaks.append(megabytes)
        print(f"  {size}B: {seconds - 1:.1f} s, {megabytes:.1f} MB")
    return verdict(f"{peaks[1] - peaks[0]:+.1f} MB (target: no rise)", peaks[1] < peaks[0] + 2)


ROWS = {"scale": scale, "flood": flood}
