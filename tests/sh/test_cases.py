"""The scripts in cases/, each with its output and status.

A case is `=== NAME`, the script, `---` or `--- status N`, and the output. All but those in
beyond_dash.cases are replayed in dash, so that no expectation is merely what tonga-sh does.
"""

import re
from pathlib import Path

import pytest

from tests.conftest import require
from tests.sh.harness import TONGA_SH, run, run_each

TABLES = sorted(Path(__file__).with_name("cases").glob("*.cases"))
CASE = re.compile(r"^=== (.*)\n((?s:.*?))^---(?: status (\d+))?\n((?s:.*?))(?=^=== |\Z)", re.M)


def check_table(shell, table, folder):
    text = table.read_text(encoding="utf-8")
    cases = CASE.findall(text)
    assert len(cases) == len(re.findall("^=== ", text, re.M)) > 0
    results = run_each(shell, [script for _, script, _, _ in cases], folder)
    expected = {name: (output, int(status or 0)) for name, _, status, output in cases}
    assert dict(zip(expected, (result[:2] for result in results), strict=True)) == expected


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.stem)
def test_table(table, tmp_path):
    check_table(TONGA_SH, table, tmp_path)


@pytest.mark.parametrize(
    "table", [table for table in TABLES if table.stem != "beyond_dash"], ids=lambda t: t.stem
)
def test_dash_agrees_with_table(table, tmp_path):
    dash = require("dash")
    if run([dash, "-c", "set -o pipefail"], tmp_path).status == 0:
        pytest.skip("the tables hold the answers of dash 0.5.12, and this dash is newer")
    check_table(dash, table, tmp_path)
