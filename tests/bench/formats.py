"""Reports for CI, merge and compare, on 30,000 results and on ten times as many."""

from tests.bench.page import write_results
from tests.bench.scale import watch
from tests.bench.timing import Contender, medians, time_once, verdict

REPORT = ["tonga", "report", "large.xml", "--format"]
COMMANDS = [
    Contender("junit", [*REPORT, "junit"], r"</testsuites>\n$"),
    Contender("tap", [*REPORT, "tap"], r"\n(not )?ok 300000? - "),
    Contender("markdown", [*REPORT, "markdown"], r"of 300?,000 tests failed"),
    Contender("github", [*REPORT, "github"], r"title=[\d,%C]+ tests failed"),
    Contender("merge", ["tonga", "merge", "large.xml", "-o", "all.xml"], "300000? tests"),
    Contender(
        "merge, each test twice",
        ["tonga", "merge", "large.xml", "again.xml", "-o", "all.xml"],
        r"several results for 300?,000 tests",
    ),
    Contender(
        "compare, with its page",
        ["tonga", "compare", "large.xml", "again.xml", "-o", "changes.html"],
        r"Still failing[^$]*No new failures",
    ),
]


def prepare(folder, count, failing):
    folder.mkdir(exist_ok=True)
    write_results(folder, count, failing)
    first = (folder / "large.xml").read_bytes()
    (folder / "again.xml").write_bytes(first.replace(b' host="agent', b' host="other'))
    return folder


def formats(folder):
    """report formats, merge and compare on 30,000 and 300,000 results, 1% of them failures"""
    usual = medians(COMMANDS, prepare(folder / "usual", 30_000, 0.01), rounds=3)
    prepare(folder / "large", 300_000, 0.01)
    large = [time_once(command, folder / "large") for command in COMMANDS]
    for command, seconds, more in zip(COMMANDS, usual, large, strict=True):
        _, megabytes = watch(command.argv, folder / "large")
        print(f"  {command.name:<28}{seconds:8.3f} s {more:8.3f} s in {megabytes:.0f} MB")
    growth = max(more / 10 / seconds for seconds, more in zip(usual, large, strict=True))
    return verdict(f"at worst {growth:.2f}x the time a result (target 1.2x)", growth < 1.2)


def formats_failing(folder):
    """the same on 30,000 results, 90% of them failures"""
    times = medians(COMMANDS, prepare(folder, 30_000, 0.9), rounds=3)
    for command, seconds in zip(COMMANDS, times, strict=True):
        print(f"  {command.name:<28}{seconds:8.3f} s")
    return True


ROWS = {"formats": formats, "formats-failing": formats_failing}
