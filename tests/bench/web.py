"""The results database with 100 runs of 30,000 tests in it."""

import os
import random
import statistics
import time
import urllib.request
from contextlib import closing

from tests.bench.timing import ROUNDS, Contender, time_once, verdict
from tests.conftest import Suite
from tests.web.made_up import result, run_file

RUNS, TESTS = 100, 30_000
VIEWS = {
    "runs": ("/", "Pass rate"),
    "a run": ("/runs/50", "30,000"),
    "a test's history": ("/test?name=area7/part3/Test7300", "Failing since"),
    "flaky tests": ("/flaky", "These are the worst"),
    "compare, neighbours": ("/compare", "new failures"),
    "compare, a broken run": ("/compare?old=1&new=60", "Show all"),
    "compare, by name": ("/compare?old=1&new=2&match=name", "are ignored here"),
    "search, a common word": ("/search?q=test", "Failures"),
    "search, no match": ("/search?q=zebra", "Nothing found"),
}


class Nights:
    """Each night 1% fail, mostly the same tests, and some are flaky. One night a third fail."""

    def __init__(self):
        self.chance = random.Random(1)
        self.names = [f"area{n // 1000}/part{n // 100 % 10}/Test{n}" for n in range(TESTS)]
        self.passes = [self.passing(name) for name in self.names]

    def passing(self, name, **more):
        inside = f"<command>java -ea {name}</command><stdout>{name}: ok\n</stdout>"
        seconds = self.chance.expovariate(2)
        return result(name, time=seconds, inside=inside, keywords="quick java", **more)

    def file(self, night):
        tests, pick = list(self.passes), self.chance.sample
        for n in pick(range(TESTS), 1000) + pick(range(0, TESTS, 37), 60):
            tests[n] = self.passing(self.names[n], **{"flaky": "true"} if n % 37 == 0 else {})
        broken = [*range(0, min(night * 400, TESTS), 100), *pick(range(0, TESTS, 53), 60)]
        for n in range(0, TESTS, 3) if night == 59 else broken:
            message = f"{self.names[n]}.java:{n % 90}: expected {n} but was {night}"
            stack = "".join(f"\tat Test{n}.step{k}(Test{n}.java:{k})\n" for k in range(12))
            inside = f"<stderr>{stack}</stderr>"
            tests[n] = result(self.names[n], "failed", 0.3, message, inside, reason="exit")
        return run_file(night, tests, "jdk21" if night == 1 else "jdk17")


def fill(db, nights):
    """As an import would, except that the runs share one page, which takes the longest to make."""
    from lxml import etree

    from tonga.results.page import PageMaker
    from tonga.web.store.database import Database
    from tonga.web.store.documents import documents_of
    from tonga.web.store.importing import store_run
    from tonga.web.store.intake import IntakeReader

    maker, root = PageMaker(), etree.XML(nights.file(49))
    tests = etree.Element("tests")
    tests.extend(root.findall("test"))
    maker.add(tests)
    documents = documents_of(maker, root)
    with closing(Database(db)) as database:
        for night in range(RUNS):
            reader, root = IntakeReader(""), etree.XML(nights.file(night))
            reader.add(root)
            with database.writing() as connection:
                store_run(connection, reader.finish(root), documents)


def time_imports(db, nights, folder):
    seconds, before = [], os.times()
    for night in range(RUNS, RUNS + ROUNDS):
        (folder / "new.xml").write_bytes(nights.file(night))
        argv = ["tonga", "import", "new.xml", "--db", db]
        seconds.append(time_once(Contender("import", argv, f": stored as run {night + 1}"), folder))
    cpu = (sum(os.times()[2:4]) - sum(before[2:4])) / ROUNDS
    print(f"  {'import':<28}{statistics.median(seconds):8.3f} s ({cpu:.2f} s of its own CPU)")
    return statistics.median(seconds)


def time_view(url, proof):
    opener, began = (
        urllib.request.build_opener(urllib.request.ProxyHandler({})),
        time.perf_counter(),
    )
    with opener.open(url) as reply:
        page = reply.read()
    seconds = time.perf_counter() - began
    assert proof.encode() in page, url
    return seconds


def measure(db, folder):
    from tests.web.servers import serving

    nights, views = Nights(), []
    fill(db, nights)
    importing = time_imports(db, nights, folder)
    with serving(Suite(folder / "server"), "--db", db) as url:
        for name, (path, proof) in VIEWS.items():
            times = [time_view(url + path, proof) for _ in range(ROUNDS)]
            views.append(statistics.median(times))
            print(f"  {name:<28}{views[-1]:8.3f} s (at first {times[0]:.3f} s)")
    figures = f"import {importing:.2f} s, slowest view {max(views) * 1000:.0f} ms"
    return verdict(f"{figures} (targets 3 s, 300 ms)", importing < 3 and max(views) < 0.3)


def sqlite(folder):
    """an import and each view, with 100 runs of 30,000 tests in SQLite"""
    return measure(str(folder / "results.db"), folder)


def postgres(folder):
    """an import and each view, with 100 runs of 30,000 tests in PostgreSQL"""
    from tests.web.servers import is_outside_setting, postgres_cluster

    for name in list(filter(is_outside_setting, os.environ)):
        del os.environ[name]
    with postgres_cluster(folder / "postgres") as new_database:
        return measure(new_database(), folder)


ROWS = {"web-sqlite": sqlite, "web-postgres": postgres}
