"""The harness's own cost: plain commands, listing, and one small test."""

from tests.bench import peers
from tests.bench.timing import Contender, race


def commands(folder):
    """2,000 tests, each one plain command"""
    texts = [f"/bin/true {n}" for n in range(2000)]
    ours = peers.tonga(folder, [f"t{n} command COMMAND='{text}'" for n, text in enumerate(texts)])
    lit = peers.lit(folder, [f"RUN: {text}\n" for text in texts])
    return race(folder, ours, [lit, peers.ctest(folder, texts)], 2)


def listing(folder):
    """listing 30,000 tests with keywords and quoted variables"""
    count = 30_000
    lines = [
        f"area{n // 100}/test{n} command quick,g{n % 7} COMMAND='/bin/true {n}' LABEL=\"case {n}\""
        for n in range(count)
    ]
    peers.tonga(folder, lines)
    peers.lit(folder, ["RUN: /bin/true\n"] * count)
    ours = Contender("tonga", ["tonga", "list", "suite/all.testlist"], rf"\A(.+\n){{{count}}}\Z")
    lit = Contender("lit", ["lit", "--show-tests", "lit"], rf"\A.*\n(  bench :: .*\n){{{count}}}\Z")
    return race(folder, [ours], [lit], 2)


def single(folder):
    """one small shell test, start to finish"""
    peers.write(folder, {"suite/t.sh": "echo hello > out\ngrep -q hello out\n"})
    lit = peers.lit(folder, ["RUN: echo hello > %t\nRUN: grep -q hello %t\n"])
    return race(folder, peers.tonga(folder, ["t shell"]), [lit], 1, rounds=21)


ROWS = {"commands": commands, "list": listing, "single": single}
