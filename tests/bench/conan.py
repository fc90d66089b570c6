"""A conan script's time at the smallest, the usual and ten times the usual size."""

from pathlib import Path

from tests.bench import peers
from tests.bench.timing import Contender, medians, verdict

DEMO = Path(__file__).resolve().parents[2] / "testlists" / "conan"


def conan(folder):
    """conan scripts of 1, 20 and 200 sequences, compiled already"""
    heading, *sequences = (DEMO / "buffer.conan").read_text().split("\nsequence ")
    peers.write(folder, {"BoundedBuffer.java": (DEMO / "BoundedBuffer.java").read_text()})
    sizes, contenders = (1, 20, 200), []
    for size in sizes:
        body = "".join(f"\nsequence {n} {sequences[n % len(sequences)]}" for n in range(size))
        peers.write(folder, {f"s{size}.conan": heading + body})
        argv = ["tonga", "run", f"s{size}.conan", "-o", f"results{size}"]
        contenders.append(Contender(f"{size} sequences", argv, r" 1 passed, 0 failed"))
    times = medians(contenders, folder)
    for contender, seconds in zip(contenders, times, strict=True):
        print(f"  {contender.name:<28}{seconds:8.3f} s")
    growth = times[2] / times[1]
    return verdict(f"{growth:.1f}x the time for ten times the size (target 10x)", growth <= 10)


ROWS = {"conan": conan}
