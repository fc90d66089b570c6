"""What a results file must be before anything is concluded from it."""

from collections import defaultdict
from typing import NoReturn

from lxml import etree

from tonga.data import data_path
from tonga.model import NOT_RUN, STATUSES, UserError
from tonga.results.journal import FORMAT_VERSION

BATCH = "batch"
"""An element that holds some tests, so that they can be checked without the rest of their file."""
_BATCH_SCHEMA = f"""<xs:element xmlns:xs="http://www.w3.org/2001/XMLSchema" name="{BATCH}">
  <xs:complexType><xs:sequence>
    <xs:element name="test" type="test" minOccurs="0" maxOccurs="unbounded"/>
  </xs:sequence></xs:complexType>
</xs:element>"""
_LONGEST_CAUSE = 400


def check_kind(root: etree._Element, name: str) -> None:
    # First, since reading an attribute would expand the entities in it.
    if root.getroottree().docinfo.internalDTD is not None:
        raise UserError(f"{name}: has a DOCTYPE, which no tonga results file has")
    version = root.get("version", "")
    if root.tag != "results" or not version.isdecimal():
        hint = ": it looks like JUnit XML" if root.tag in ("testsuite", "testsuites") else ""
        raise UserError(f"{name}: not a tonga results file{hint}")
    if float(version) > FORMAT_VERSION:
        raise UserError(f"{name}: format version {version[:9]} is from a newer tonga: upgrade")


class Validator:
    """For one file. Beyond the schema, it sees that the file doesn't contradict itself."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._counts = dict.fromkeys(STATUSES, 0)
        self._names: dict[str, set[str]] = defaultdict(set)
        schema = etree.parse(data_path("xslt", "results.xsd")).getroot()
        schema.append(etree.fromstring(_BATCH_SCHEMA))
        self._schema = etree.XMLSchema(schema)

    def check_schema(self, element: etree._Element) -> None:
        if not self._schema.validate(element):
            error = self._schema.error_log[0]  # type: ignore[index]
            self._refuse(error.line, error.message)

    def count(self, test: etree._Element) -> None:
        name, seen = test.get("name", ""), self._names[test.get("label", "")]
        if name in seen:
            self._refuse(test.sourceline, f"a second result for {name}")
        seen.add(name)
        self._counts[test.get("status", "")] += 1

    def check_counts(self, root: etree._Element) -> None:
        summary = root[-1]
        for word, count in (*self._counts.items(), ("total", sum(self._counts.values()))):
            if float(said := summary.get(word, "")) != count:
                cause = f'the summary says {word}="{said}", but the tests give {count}'
                self._refuse(summary.sourceline, cause)
        lacks_some = self._counts[NOT_RUN] or root.find("missing") is not None
        if lacks_some and root.get("complete") == "true":
            self._refuse(root.sourceline, "it is marked complete, but some tests have no result")

    def _refuse(self, line: object, cause: str) -> NoReturn:
        raise UserError(f"{self._name}:{line}: not a valid results file: {cause[:_LONGEST_CAUSE]}")
