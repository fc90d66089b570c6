"""Sets of tests as integers, in which bit N stands for the test whose id is N."""

import re
from collections.abc import Collection


def packed(ids: Collection[int]) -> bytes:
    data = bytearray(max(ids, default=0) // 8 + 1)
    for each in ids:
        data[each // 8] |= 1 << each % 8
    return bytes(data)


def unpacked(data: bytes) -> int:
    return int.from_bytes(data, "little")


def members(bits: int) -> list[int]:
    return [match.start() for match in re.finditer("1", f"{bits:b}"[::-1])]
