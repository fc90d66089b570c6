"""What every command does with the files that it reads and writes."""

import http.server
import threading

import pytest

from tests.results.samples import VERSION_1, result, results

GOOD = VERSION_1.read_text(encoding="utf-8")
COMMANDS = {
    "page": ["report", "in.xml"],
    "junit": ["report", "in.xml", "--format", "junit"],
    "tap": ["report", "in.xml", "--format", "tap"],
    "markdown": ["report", "in.xml", "--format", "markdown"],
    "github": ["report", "in.xml", "--format", "github"],
    "merge": ["merge", VERSION_1, "in.xml"],
    "compare": ["compare", VERSION_1, "in.xml"],
}
ENTITY = '?><!DOCTYPE results [<!ENTITY e SYSTEM "private.txt">]>'
SPOILT = {
    "not a whole XML file": GOOD[:5000],
    "looks like JUnit XML": "<testsuites><testsuite/></testsuites>",
    "from a newer tonga": GOOD.replace('results version="1"', 'results version="2"'),
    "'fine' is not an element": GOOD.replace('status="skipped"', 'status="fine"'),
    "has a DOCTYPE": GOOD.replace("?>", ENTITY, 1).replace("no terminal", "&e;"),
    'the summary says failed="0"': GOOD.replace('failed="4"', 'failed="0"'),
    "a second result for cli/help": GOOD.replace('"cli/colours"', '"cli/help"'),
    "marked complete": GOOD.replace('complete="false"', 'complete="true"'),
    "Element 'test'": GOOD.replace("</results>", '<test name="t" type="t"/></results>'),
}


def stylesheet(body):
    return f"""<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
        xmlns:exsl="http://exslt.org/common" extension-element-prefixes="exsl">
      <xsl:output method="text"/>
      <xsl:template match="/">{body}</xsl:template>
    </xsl:stylesheet>"""


@pytest.mark.parametrize("command", COMMANDS)
def test_version_1_opens(suite, command):
    done = suite.write({"in.xml": VERSION_1.read_bytes()}).tonga(*COMMANDS[command], "-o", "out")
    # The file is incomplete, which merge and compare must tell.
    assert done.status == (command in ("merge", "compare")), done
    assert "cli/sort" in (suite.root / "out").read_text(encoding="utf-8")


def test_version_1_gives_timings(suite):
    suite.shell_tests({"a": "", "b": "", "net/fetch": "", "cli/help": "", "cli/version": ""})
    assert suite.names("--shard", "1/3", "--timings", VERSION_1) == ["net/fetch"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [("junit", cause) for cause in SPOILT]
    + [(command, "not a whole XML file") for command in COMMANDS if command != "junit"],
)
def test_a_bad_file_is_refused_and_nothing_is_written(suite, command, cause):
    suite.write({"in.xml": SPOILT[cause].encode(), "out": "precious", "private.txt": "hidden"})
    done = suite.tonga(*COMMANDS[command], "-o", "out")
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("tonga: in.xml") and cause in done.err
    assert (suite.root / "out").read_text() == "precious"


def test_a_fault_deep_in_a_long_file_is_found_at_its_line(suite):
    text = results(result(f"t{n}", time=-1 if n == 4000 else 1) for n in range(9000))
    line = text[: text.index(b'"t4000"')].count(b"\n") + 1
    done = suite.write({"in.xml": text}).tonga(*COMMANDS["tap"])
    assert (done.status, done.out, f"in.xml:{line}: " in done.err) == (2, "", True), done


@pytest.mark.parametrize("command", ["page", "junit", "merge", "compare"])
def test_the_input_is_never_overwritten(suite, command):
    (suite.write({"in.xml": GOOD.encode()}).root / "link").symlink_to("in.xml")
    assert suite.tonga(*COMMANDS[command], "-o", "link").status == 2
    assert (suite.root / "in.xml").read_bytes() == GOOD.encode()


def test_a_report_never_replaces_other_results(suite):
    suite.write({"in.xml": GOOD.encode(), "other.xml": GOOD.encode()})
    done = suite.tonga(*COMMANDS["junit"], "-o", "other.xml")
    assert (done.status, (suite.root / "other.xml").read_bytes()) == (2, GOOD.encode())


def test_ones_own_stylesheet(suite):
    suite.write({"mine.xsl": stylesheet('<xsl:value-of select="count(//test)"/> tests')})
    assert suite.tonga("report", VERSION_1, "--xslt", "mine.xsl").out == "14 tests"


def test_a_stylesheet_cannot_write_files(suite):
    suite.write({"mine.xsl": stylesheet('<exsl:document href="made.txt">x</exsl:document>')})
    done = suite.tonga("report", VERSION_1, "--xslt", "mine.xsl")
    assert (done.status, "mine.xsl:4" in done.err) == (2, True), done
    assert not (suite.root / "made.txt").exists()


def test_a_stylesheet_cannot_use_the_network(suite):
    calls = []
    with http.server.HTTPServer(("127.0.0.1", 0), lambda *call: calls.append(call)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.xml"
        for text in [
            stylesheet(f"""<xsl:value-of select="document('{url}')"/>"""),
            stylesheet("").replace("<xsl:output", f'<xsl:import href="{url}"/><xsl:output'),
            f'<!DOCTYPE s [<!ENTITY e SYSTEM "{url}">]>' + stylesheet("&e;"),
        ]:
            done = suite.write({"mine.xsl": text}).tonga("report", VERSION_1, "--xslt", "mine.xsl")
            assert (done.status, done.err[:15]) == (2, "tonga: mine.xsl"), done
        server.shutdown()
    assert not calls
