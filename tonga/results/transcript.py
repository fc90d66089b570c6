"""Writes a results file anew from its stream of tests, without holding them in memory."""

import gzip
import io
from array import array

from lxml import etree

from tonga.results.reading import Element
from tonga.results.spool import Spool

_GAP = b"\n  "


class Transcript:
    """The copy is in UTF-8, and has none of the original's comments or processing instructions."""

    def __init__(self) -> None:
        self._spool = Spool()
        self._offsets = array("q", [0])

    def add(self, test: Element) -> None:
        self._spool.add(etree.tostring(test, encoding="utf-8", with_tail=False) + _GAP)
        self._offsets.append(self._spool.size)

    def test(self, place: int) -> bytes:
        start, end = self._offsets[place : place + 2]
        return self._spool.read(start, end - start - len(_GAP))

    def finish(self, rest: Element) -> tuple[bytes, int]:
        """The file gzipped, and its plain size. `rest` is the root without its tests."""
        outline = etree.tostring(rest, encoding="UTF-8", xml_declaration=True).decode()
        head, summary, tail = outline.rpartition("<summary")
        packed = io.BytesIO()
        with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3) as file:
            size = sum(map(file.write, self._spool.between(head, summary + tail)))
        return packed.getvalue(), size
