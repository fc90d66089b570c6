"""The page of a large run: the time to write, open and filter it, and its size."""

import random
import shutil
import statistics
import subprocess
import time

from lxml import etree
from lxml.builder import E

from tests.bench.timing import ROUNDS, Contender, medians, verdict
from tonga.results.render import timestamp

WORDS = "buffer channel decoder entry frame heap index lookup mapper parser queue stream".split()  # noqa: SIM905
FILTERS = [
    "status=failed",
    "q=t",
    "q=frame 17",
    "keyword=heap",
    "folder=queue",
    "view=timeline",
    "",
]

# Each resolves with the time at which the frame that shows its result has been drawn.
DRAWN = "new Promise(go => requestAnimationFrame(() => setTimeout(() => go(performance.now()))))"
OPENED = f"""async () => {{
  while (!document.querySelector("#list .row")) await {DRAWN};
  return await {DRAWN} / 1000;
}}"""
FILTERED = f"""async (fragment) => {{
  const began = performance.now();
  location.hash = fragment;
  await new Promise(go => addEventListener("hashchange", go, {{ once: true }}));
  return (await {DRAWN} - began) / 1000;
}}"""


def one_result(chance, number, fails):
    """With random times, names and output, so that it compresses no better than a real one."""
    folders = [WORDS[number // step % len(WORDS)] for step in (2500, 250, 25)]
    name = f"{'/'.join(folders)}/{''.join(chance.sample(WORDS, 2))}{number}"
    seconds = chance.uniform(0.001, 0.4)
    test = E.test(
        name=name,
        type="shell",
        keywords=f"{folders[0]} {chance.choice(WORDS)}",
        status="failed" if fails else "passed",
        time=f"{seconds:.4f}",
        host=f"agent{number % 4}",
        started=timestamp(1_800_000_000 + number / 40 + chance.random() / 100),
        cpu=f"{seconds * chance.random():.4f}",
        memory=str(chance.randrange(5000, 9000) * 4096),
    )
    lines = [
        f"{' '.join(chance.sample(WORDS, 5))} {chance.getrandbits(32):x}\n"
        for _ in range(12 if fails else 1)
    ]
    test.extend([E.command(f"tonga-sh -e /home/ci/suite/{name}.sh"), E.stdout("".join(lines))])
    if fails:
        test.set("reason", chance.choice(["exit", "assertion", "gold", "signal", "subtest"]))
        cause = f"no {chance.choice(WORDS)} in the {chance.choice(WORDS)} after {number} bytes"
        test.insert(0, E.message(f"{name}.sh:{chance.randrange(1, 90)}: {cause}"))
        test.extend([E.diagnostics(f"source: {lines[0]}"), E.rerun(f"tonga run -t {name}")])
    return test


def write_results(folder, count, failing):
    """A real run's results, with these tests in place of its one."""
    (folder / "a.testlist").write_text("a command COMMAND=true\n")
    subprocess.run(["tonga", "run"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    root = etree.parse(str(folder / "tonga-results/results.xml")).getroot()
    root.remove(root.find("test"))
    chance, summary = random.Random(1), root.find("summary")
    for number in range(count):
        summary.addprevious(one_result(chance, number, chance.random() < failing))
    failed = len(root.findall("test[@status='failed']"))
    summary.attrib.update(
        {"total": str(count), "passed": str(count - failed), "failed": str(failed)}
    )
    (folder / "large.xml").write_bytes(etree.tostring(root))


def browse(path, count, rounds):
    """Median seconds to open the page and its timeline, and to apply its slowest filter."""
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(rounds):
            # The browser's own start, or the last page's end, is not the page's time.
            time.sleep(1)
            page = browser.new_page()
            page.goto(path.as_uri(), wait_until="commit")
            times.append([page.evaluate(OPENED), *(page.evaluate(FILTERED, f) for f in FILTERS)])
            assert f"{count:,}" in page.locator("[data-folder='']").inner_text()
            page.close()
    opening, *filtering = map(statistics.median, zip(*times, strict=True))
    for fragment, seconds in zip(FILTERS, filtering, strict=True):
        print(f"  #{fragment:<27}{seconds:8.3f} s")
    by_fragment = dict(zip(FILTERS, filtering, strict=True))
    # The timeline is another view, not a filter: a link to it opens the page and then draws it.
    opening += by_fragment.pop("view=timeline")
    return opening, max(by_fragment.values())


def measure(folder, count, failing, rounds=ROUNDS):
    """The targets are for 30,000 results, and grow no faster than their number."""
    write_results(folder, count, failing)
    report = Contender("tonga", ["tonga", "report", "large.xml", "-o", "page.html"], "page.html")
    (writing,) = medians([report], folder, rounds)
    opening, filtering = browse(folder / "page.html", count, rounds)
    figures = [
        ("s to write", writing, 1.5),
        ("MB", (folder / "page.html").stat().st_size / 1e6, 5),
        ("s to open", opening, 1),
        ("s to filter", filtering, 0.1),
    ]
    scaled = [(unit, value, target * count / 30_000) for unit, value, target in figures]
    text = ", ".join(f"{value:.3g} {unit} (target {target:g})" for unit, value, target in scaled)
    return verdict(text, all(value < target for _, value, target in scaled))


def page(folder):
    """the page of 30,000 results, 1% of them failures"""
    return measure(folder, 30_000, 0.01)


def page_failing(folder):
    """the page of 30,000 results, 90% of them failures"""
    return measure(folder, 30_000, 0.9)


def page_huge(folder):
    """the page of 300,000 results, 1% of them failures"""
    return measure(folder, 300_000, 0.01, rounds=1)


ROWS = {"page": page, "page-failing": page_failing, "page-huge": page_huge}
