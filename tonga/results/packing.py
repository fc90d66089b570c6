"""Compresses the tests for the page's script, which unpacks them in xslt/page-data.js.

An index has what lists and filters need of every test. The tests' own XML follows in chunks, which
are unpacked only when someone opens a test, and which stop when the page has no more room.
"""

import json
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lxml import etree

from tonga.results.reading import Element
from tonga.results.transcript import Transcript

_ATTRIBUTES = "name status type keywords label host reason time started flaky bug quarantined run"
_HEADLINE_LENGTH = 200
_CHUNK_BYTES = 256 * 1024
_FAILURES_ALWAYS_KEPT = 200
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Packer:
    def __init__(self) -> None:
        self.transcript = Transcript()
        self.count = 0
        self._index = _index(etree.Element("none"), [])

    def add(self, batch: Element) -> None:
        tests = batch.findall("test")
        for name, column in _index(batch, tests).items():
            if isinstance(column, dict):
                self._index[name].update({self.count + n: each for n, each in column.items()})
            else:
                self._index[name] += _sharing_equal_values(column)
        self.count += len(tests)
        for test in tests:
            self.transcript.add(test)

    def packed(self, room: int) -> list[bytes]:
        """HTML elements of at most `room` bytes, unless the index and first failures need more."""
        failures, others = _by_interest(self._index)
        parts = [_element('id="index"', json.dumps(self._index, separators=(",", ":")).encode())]
        parts += _chunks(self.transcript, failures[:_FAILURES_ALWAYS_KEPT])
        room -= sum(map(len, parts))
        for chunk in _chunks(self.transcript, failures[_FAILURES_ALWAYS_KEPT:] + others):
            room -= len(chunk)
            if room < 0:
                break
            parts.append(chunk)
        return parts


def _sharing_equal_values(column: list[str]) -> Iterator[str]:
    shared: dict[str, str] = {}
    return map(shared.setdefault, column, column)


def _index(root: Element, tests: list[Element]) -> dict[str, Any]:
    """Columns, since they compress better than rows. The sparse ones are keyed by place."""
    places = {test: place for place, test in enumerate(tests)}
    found: dict[str, dict[int, Any]] = {"message": {}, "leak": {}, "attempts": {}}
    for part in root.iter("message", "leak", "attempt"):
        place = places.get(part.getparent())  # type: ignore[arg-type]
        if place is None:
            continue
        if part.tag == "message":
            found["message"][place] = (part.text or "").partition("\n")[0][:_HEADLINE_LENGTH]
        elif part.tag == "leak":
            found["leak"][place] = True
        else:
            span = {name: part.get(name) for name in ("status", "host", "started", "time")}
            found["attempts"].setdefault(place, []).append(span)
    return found | {name: _column(tests, name.encode()) for name in _ATTRIBUTES.split()}


def _column(tests: list[Element], name: bytes) -> list[str]:
    return [test.get(name, "") for test in tests]


def _by_interest(index: dict[str, Any]) -> tuple[list[int], list[int]]:
    """The failures' places and the others'. One of each kind comes before a second of any."""
    seen: Counter[tuple[str, str]] = Counter()
    turns, remarkable, plain = {}, [], []
    for place, status in enumerate(index["status"]):
        if status in ("failed", "error"):
            # A message starts with the test's own file, so its end says more about the cause.
            ending = index["message"].get(place, "")[-24:].translate(_NO_DIGITS)[-12:]
            kind = index["reason"][place], ending
            turns[place] = seen[kind] = seen[kind] + 1
        elif status != "passed" or place in index["attempts"] or place in index["leak"]:
            remarkable.append(place)
        else:
            plain.append(place)
    return sorted(turns, key=turns.__getitem__), remarkable + plain


def _chunks(transcript: Transcript, places: list[int]) -> Iterator[bytes]:
    held: dict[int, bytes] = {}
    size = 0
    for place in places:
        held[place] = transcript.test(place)
        size += len(held[place])
        if size >= _CHUNK_BYTES or place == places[-1]:
            xml = b"<tests>%s</tests>" % b"".join(held.values())
            yield _element(f'data-places="{" ".join(map(str, held))}"', xml)
            held, size = {}, 0


def _element(attribute: str, data: bytes) -> bytes:
    text = b64encode(zlib.compress(data, 4))
    return b'<script type="text/plain" %s>%s</script>' % (attribute.encode(), text)
