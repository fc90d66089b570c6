"""`tonga runs`."""

import os
from collections import Counter
from datetime import datetime

from tonga.cli.display import Display
from tonga.cli.streams import say, uses_colour
from tonga.model import STATUSES, UserError
from tonga.results.journal import Summary
from tonga.results.kept_runs import MOST_RUNS, KeptRuns
from tonga.results.reading import read_outline
from tonga.results.text import one_line


def list_runs(folder: str) -> None:
    runs = KeptRuns(folder).folders()[:MOST_RUNS] if os.path.isdir(folder) else []
    if not runs:
        raise UserError(f"there is no run in {folder}")
    for place, (_, path) in enumerate(runs, 1):
        try:
            text = _description(path)
        except UserError as problem:
            text = one_line(str(problem)) + "\n"
        say(f"@{place:<3}{text}")


def _description(path: str) -> str:
    root = read_outline(path)
    summary = root[-1]
    counts = Counter({status: int(summary.get(status, 0)) for status in STATUSES})
    totals = Summary(counts, 0, 0, int(summary.get("carried", 0)))
    started = datetime.fromisoformat(root.get("started", "").strip()).astimezone()
    outcome = Display(uses_colour(), False, "").counts(totals, float(root.get("time", 0)))
    command = one_line(root.findtext("selection/command-line", ""))
    return f"{started:%Y-%m-%d %H:%M:%S}  {outcome}    {command}\n"
