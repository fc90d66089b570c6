"""An upload is read a few tests at a time, and gives what reading it whole would."""

import re
from pathlib import Path

import pytest
from lxml import etree

from tests.conftest import PROJECT
from tests.web.conftest import TOKEN, V1
from tests.web.made_up import result, run_file
from tests.web.servers import server
from tonga.model import UserError
from tonga.web.store.documents import stored_page, stored_xml

CASES = "".join(f'<subtest name="case{n}" status="passed" time="0.001"/>' for n in range(100))


@pytest.fixture
def db(tmp_path):
    """Nothing here depends on the kind of database."""
    return str(tmp_path / "results.db")


def peak_bytes(pid):
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def growth_by_upload(suite, files):
    """How far the server's peak memory has risen after each, as a multiple of the file's size."""
    env, growth = {"TONGA_TOKEN": TOKEN}, []
    with server(suite, env=env) as (url, pid):
        assert suite.tonga("submit", V1, url, env=env).status == 0
        before = peak_bytes(pid)
        for data in files:
            done = suite.write({"big.xml": data}).tonga("submit", "big.xml", url, env=env)
            assert done.out.startswith("stored as run"), done
            growth.append((peak_bytes(pid) - before) / len(data))
    return growth


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="it reads Linux's /proc")
class TestMemory:
    def test_no_whole_tree_is_held(self, suite):
        """The tree of this file takes 18 times its size."""
        data = run_file(0, [result(f"t{n}", inside=CASES) for n in range(1500)])
        assert growth_by_upload(suite, [data])[0] < 6

    def test_an_upload_reuses_the_memory_of_the_last(self, suite):
        files = [run_file(day, [result("huge", inside=CASES * 400)]) for day in range(5)]
        growth = growth_by_upload(suite, files)
        assert growth[-1] < 2 * growth[0]


def past_every_limit(label):
    """Each list on the page is too long for it, and the tests fill several batches."""
    parts = "<command>go</command><stdout>é\n</stdout><diff>-a\n+b</diff><rerun>again</rerun>"
    parts += '<subtest name="s" status="failed"><message>no</message></subtest>' * 22
    parts += '<leak pid="1" command="x"/><attempt status="passed" time="1"/>'
    tests = [result(f"p{n}") for n in range(900)]
    tests += [result(f"f{n}", "failed", 1, f"why {n}", parts, reason="exit") for n in range(520)]
    tests += [result(f"e{n}", "error", 1, "odd", reason=f"r{n % 35}") for n in range(70)]
    tests += [result(f"q{n}", "failed", quarantined="true", reason="exit") for n in range(260)]
    tests += [result(f"x{n}", "excluded", message="hangs", bug=str(n)) for n in range(260)]
    tests += [result("old", run="first")]
    earlier = b'</selection><earlier-run id="first" started="2026-01-01T00:00:00Z"/>'
    data = run_file(0, tests, label).replace(b"</selection>", earlier)
    return data.replace(b"<summary ", b'<summary carried="1" ')


FILES = {
    "every kind of element": (V1 / "results.xml").read_bytes(),
    "no test": run_file(0, []),
    "no label": past_every_limit(""),
    "one label": past_every_limit("jdk17"),
    "a late label": past_every_limit("a").replace(b'label="a" name="x259"', b'name="x259"'),
}


@pytest.mark.parametrize("name", FILES)
def test_the_stored_page_and_file_are_those_of_the_whole_tree(app, name):
    def without_layout(data):
        root = etree.XML(data)
        for child in root:
            child.tail = None
        return etree.tostring(root)

    def what_shows(page):
        return page.partition(b"<body")[2].partition(b"</main>")[0].split(b">")

    app.store(FILES[name])
    stylesheet = etree.XSLT(etree.parse(PROJECT / "xslt/page.xsl"))
    whole = bytes(stylesheet(etree.XML(FILES[name]), packed="true()"))
    assert what_shows(stored_page(app.database, 1)) == what_shows(whole)
    assert without_layout(stored_xml(app.database, 1)) == without_layout(FILES[name])


@pytest.mark.parametrize("neighbour", [b"</results>", b"<selection>"])
def test_a_test_in_the_wrong_place_is_refused(app, neighbour):
    good = run_file(0, [result("a"), result("b")])
    test = re.search(rb'<test name="b".*\n', good)[0]
    with pytest.raises(UserError, match="'test': This element is not expected"):
        app.store(good.replace(test, b"").replace(neighbour, test + neighbour))
