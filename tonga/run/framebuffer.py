"""Turns Xvfb's framebuffer, a file in the XWD format, into a PNG image."""

import os
import struct
import zlib
from typing import BinaryIO, NamedTuple

_HEADER = struct.Struct(">25I")
_COLOUR_BYTES = 12
_MASKS = (0xFF0000, 0xFF00, 0xFF)
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


class Frame(NamedTuple):
    width: int
    height: int
    pixels: bytes
    """Four bytes each, row after row."""
    places: tuple[int, int, int]
    """Of red, green and blue among the four."""

    @property
    def is_blank(self) -> bool:
        return self.pixels == bytes(len(self.pixels))

    def png(self) -> bytes:
        rgb = bytearray(3 * self.width * self.height)
        for channel, place in enumerate(self.places):
            rgb[channel::3] = self.pixels[place::4]
        step = 3 * self.width
        # Each row starts with its filter: none.
        rows = b"".join([b"\0" + rgb[at : at + step] for at in range(0, len(rgb), step)])
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 2, 0, 0, 0)
        chunks = (b"IHDR", header), (b"IDAT", zlib.compress(rows)), (b"IEND", b"")
        return _PNG_SIGNATURE + b"".join(_chunk(*chunk) for chunk in chunks)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def read_frame(file: BinaryIO) -> Frame:
    """Raises ValueError if what comes next isn't a screen of 24-bit colour."""
    header = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    width, height, is_big_endian = header[4], header[5], header[7]
    if header[11:13] != (32, 4 * width) or header[14:17] != _MASKS:
        raise ValueError("it is not a screen of 24-bit colour")
    # Past the window's name and the colour table.
    file.seek(header[0] - _HEADER.size + header[19] * _COLOUR_BYTES, os.SEEK_CUR)
    pixels = file.read(4 * width * height)
    if len(pixels) < 4 * width * height:
        raise ValueError("it is cut short")
    return Frame(width, height, pixels, (1, 2, 3) if is_big_endian else (2, 1, 0))
