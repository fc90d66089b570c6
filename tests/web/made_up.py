"""Results files of runs that never happened."""

from collections import Counter
from datetime import datetime, timedelta
from xml.sax.saxutils import escape, quoteattr

from tonga.model import STATUSES

FIRST_DAY = datetime(2027, 1, 1, 2, 30)
HEAD = """<results version="1" id="{id}" started="{started}Z" time="{time}" complete="{complete}">
<environment><host name={host}/><os/><cpu/><memory/><harness jobs="8"/>
<suite root="/srv/tests" revision={revision}/></environment>
<selection><command-line>tonga run</command-line></selection>
"""


def result(name, status="passed", time=0.01, message="", inside="", **more):
    """One test, as its status and its XML, which lacks only the label."""
    values = {"name": name, "type": "shell", "status": status, "time": f"{time:.4f}"} | more
    attributes = " ".join(f"{key}={quoteattr(value)}" for key, value in values.items())
    message = message and f"<message>{escape(message)}</message>"
    return status, f"{attributes}>{message}{inside}</test>\n"


def run_file(day, results, label="", host="build", revision=None, time=60.0, run_id=None):
    counts = Counter(status for status, _ in results)
    head = HEAD.format(
        id=run_id or f"{day}-{label.encode().hex()}",
        started=(FIRST_DAY + timedelta(days=day)).isoformat(),
        time=f"{time:.3f}",
        complete="false" if counts["not-run"] else "true",
        host=quoteattr(host),
        revision=quoteattr(revision or f"commit{day}"),
    )
    start = f"<test label={quoteattr(label)} " if label else "<test "
    summary = " ".join(f'{status}="{counts[status]}"' for status in STATUSES)
    end = f'<summary total="{len(results)}" {summary}/>\n</results>\n'
    return "".join([head, *(start + xml for _, xml in results), end]).encode()


def runs_of(histories, label=""):
    """A file for each day, from {name: "PPF.f"}: Passed, Failed, Error, Skipped, flaky, absent."""
    kinds = {
        "P": {},
        "F": {"status": "failed", "reason": "exit", "message": "expected 4, got 3"},
        "E": {"status": "error", "reason": "timeout", "message": "timed out after 30 s"},
        "S": {"status": "skipped"},
        "f": {"flaky": "true"},
    }
    days = zip(*histories.values(), strict=True)
    each_day = [zip(histories, marks, strict=True) for marks in days]
    return [
        run_file(day, [result(name, **kinds[mark]) for name, mark in tests if mark != "."], label)
        for day, tests in enumerate(each_day)
    ]
