import subprocess

import pytest
from lxml import etree

from tests.conftest import PROJECT, require

MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture
def reported(suite):
    scripts = {"sound": "echo fine", "broken": f"echo '{MARKUP}'; test 3 -eq 4", "gold": "echo new"}
    suite.shell_tests(scripts | {"absent": "skip no device"}).write({"gold.gold": "old\n"})
    return suite.run("--html", "-D", f"NOTE={MARKUP}")


def test_report_gives_the_same_page_from_a_file_or_folder_as_xsltproc_can(suite, reported):
    page = (reported.folder / "results.html").read_text()
    assert suite.tonga("report", "tonga-results", "-o", "-").out == page
    assert suite.tonga("report", "tonga-results/results.xml", "-o", "out/a.html").status == 0
    assert (suite.root / "out/a.html").read_text() == page
    command = [require("xsltproc"), PROJECT / "xslt/page.xsl", reported.folder / "results.xml"]
    assert b"2 of 4 tests failed" in subprocess.check_output(command)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:900], "not a whole XML file"),
        (lambda text: "<testsuite/>", "not a tonga results file"),
        (lambda text: text.replace('version="1" id', 'version="2" id'), "newer tonga"),
        (lambda text: text.replace('"skipped"', '"fine"'), "not a valid results file"),
        (lambda text: text.replace("?>", '?><!DOCTYPE r [<!ENTITY e SYSTEM "t">]>', 1), "DOCTYPE"),
    ],
)
def test_a_bad_results_file_is_refused(suite, reported, spoil, cause):
    suite.write({"bad.xml": spoil((reported.folder / "results.xml").read_text())})
    refused = suite.tonga("report", "bad.xml", "-o", "page.html")
    assert (refused.status, cause in refused.err) == (2, True), refused
    assert not (suite.root / "page.html").exists()


@pytest.mark.parametrize(
    ("scripts", "title"),
    [
        ({"a": "true"}, "The test passed"),
        ({"a": "exit 99"}, "The test had an error"),
        ({"a": "true", "b": "true"}, "All 2 tests passed"),
        ({"a": "skip why", "b": "true"}, "1 of 2 tests passed, and none failed"),
    ],
)
def test_the_title_claims_no_more_than_happened(suite, scripts, title):
    page = (suite.shell_tests(scripts).run("--html").folder / "results.html").read_text()
    assert f"<h1>{title}</h1>" in page


def test_the_printed_schema_accepts_results_and_is_annotated(suite, reported):
    printed = suite.tonga("schema").out
    assert etree.XMLSchema(etree.fromstring(printed.encode())).validate(reported.xml)
    assert "xs:documentation" in printed


def test_the_environment_has_the_revision(suite):
    git = [require("git"), "-C", suite.root, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "a"], check=True)
    environment = suite.shell_tests({"t": ""}).run().xml.find("environment")
    revision = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    assert environment.find("suite").get("revision") == revision
    assert int(environment.find("memory").get("bytes")) > 2**20
    assert "tonga-results" not in subprocess.check_output([*git, "status", "-s"], text=True)
