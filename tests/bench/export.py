"""Exporting one test, 500 and 5,000."""

from tests.bench import peers
from tests.bench.timing import Contender, medians, verdict

COUNTS = (1, 500, 5000)


def exporting(folder):
    """exporting 1, 500 and 5,000 shell tests with gold files, from a suite of 5,000"""
    files = {"suite/tonga.sh": "export GREETING=hello\ngreet() { echo $GREETING $1; }\n"}
    for n in range(COUNTS[-1]):
        files[f"suite/d{n // 100}/t{n}.sh"] = f"greet {n}\n"
        files[f"suite/d{n // 100}/t{n}.gold"] = f"hello {n}\n"
    files["suite/all.testlist"] = "".join(
        f"d{n // 100}/t{n} shell {','.join(f'first{c}' for c in COUNTS if n < c)}\n"
        for n in range(COUNTS[-1])
    )
    peers.write(folder, files)
    start = ["tonga", "export", "suite/all.testlist", "-o", "out", "-k"]
    contenders = [
        Contender(f"{count:,}", [*start, f"first{count}"], f"exported {count:,} test", "out")
        for count in COUNTS
    ]
    times = medians(contenders, folder, rounds=3)
    for contender, seconds in zip(contenders, times, strict=True):
        print(f"  {contender.name:<28}{seconds:8.3f} s")
    growth = times[2] / times[1]
    return verdict(f"{growth:.1f}x the time for ten times the tests (target 10x)", growth <= 10)


ROWS = {"export": exporting}
