"""A run's verdicts as a few strings of bytes, for the questions that concern all of its tests."""

import re
import struct
from collections.abc import Collection, Iterable

from tonga.model import STATUSES
from tonga.results.comparison import Outcome

Result = tuple[int, str, float, bool, bool]
"""A test's id, its status and seconds, and whether it is quarantined and flaky."""
_RESULT = struct.Struct("<IBd??")
"""The status is its place in STATUSES, so stored runs depend on that order."""


def pack_results(results: Iterable[Result]) -> bytes:
    codes = {status: code for code, status in enumerate(STATUSES)}
    return b"".join([_RESULT.pack(test, codes[status], *rest) for test, status, *rest in results])


def unpack_results(data: bytes) -> dict[int, Outcome]:
    """By test id, without names."""
    return {
        test: Outcome("", "", STATUSES[code], seconds, quarantined, flaky)
        for test, code, seconds, quarantined, flaky in _RESULT.iter_unpack(data)
    }


def pack_set(ids: Collection[int]) -> bytes:
    data = bytearray(max(ids, default=0) // 8 + 1)
    for each in ids:
        data[each // 8] |= 1 << each % 8
    return bytes(data)


def unpack_set(data: bytes) -> int:
    """Bit N stands for the test whose id is N."""
    return int.from_bytes(data, "little")


def has_member(data: bytes, test_id: int) -> bool:
    return test_id // 8 < len(data) and bool(data[test_id // 8] >> test_id % 8 & 1)


def members(bits: int) -> list[int]:
    return [match.start() for match in re.finditer("1", f"{bits:b}"[::-1])]
