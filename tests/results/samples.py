"""Results files written directly, for shapes and sizes that would be slow to run."""

from collections import Counter

from lxml import etree

from tests.conftest import PROJECT

VERSION_1 = PROJECT / "tests/data/v1/results.xml"
STATUSES = ("passed", "failed", "error", "skipped", "known-failure", "excluded", "not-run")
_HEAD = """<results version="1" started="2027-01-02T10:00:00Z" time="2.5">
<environment><host name="a"/><os/><cpu/><memory/><harness/></environment>
<selection><command-line>tonga run</command-line></selection>
</results>"""


def result(name, status="passed", time=0.1, *, texts=None, subtests=(), **attributes):
    """`texts` is {element: text} in the schema's order, and `subtests` is (name, status) pairs."""
    test = etree.Element("test", attributes, name=name, type="shell", status=status, time=str(time))
    for tag, text in (texts or {}).items():
        etree.SubElement(test, tag).text = text
    for subtest, its_status in subtests:
        etree.SubElement(test, "subtest", name=subtest, status=its_status)
    test.tail = "\n"
    return test


def results(tests):
    root = etree.fromstring(_HEAD)
    root.extend(tests)
    counts = Counter(test.get("status") for test in root.iterfind("test"))
    totals = {status: str(counts[status]) for status in STATUSES}
    etree.SubElement(root, "summary", totals, total=str(counts.total()))
    root.set("complete", "false" if counts["not-run"] else "true")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def awkward_text(random, most=12):
    """Text made of whatever means something in one of the formats."""
    pieces = [
        *("#", " # TODO", " # SKIP", "\\", "\\#", "ok 1", "not ok", "Bail out!", "1..9", "---"),
        *("<b>", "]]>", "&amp;", '"', "'", "`", "```", "~~~", "*", "|", "[a](b)", "@a", "<!--"),
        *("::error::", "##[error]", "%0A", ",", ":", "\n", "\r", "\t", "\x85", "\u2028", " "),
        *("é", "😀", "a", "b", "/", ".", "_", " (2)"),
    ]
    return "".join(random.choices(pieces, k=random.randint(1, most)))
