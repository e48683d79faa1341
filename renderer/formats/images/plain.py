"""Plain PNG and JPEG, which nearly all textures are.

imagecodecs gives Pillow's pixels, sooner and with no copy.
"""

import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"
_RGB, _RGBA = 2, 6  # a PNG's colour types
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_FRAME_MARKERS = (0xC0, 0xC1, 0xC2)  # baseline, extended and progressive


def decode_plain(file: BinaryIO, check_size: Callable[[int, int], None]) -> NDArray[Any] | None:
    """Return height x width x channels, or None for any other kind of picture."""
    import imagecodecs

    file.seek(0)
    if not file.read(len(_PNG_START)).startswith((_PNG_START, _JPEG_START)):
        return None
    file.seek(0)
    data = file.read()
    if size := _png_size(data):
        check_size(*size)
        return imagecodecs.spng_decode(data)
    if size := _jpeg_size(data):
        check_size(*size)
        return np.atleast_3d(imagecodecs.jpeg8_decode(data))
    return None


def png_notes(path: Path) -> dict[str, str]:
    """Return the text that a PNG holds, by key. Any other file, or a missing one, holds none."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return {}
    chunks = _png_chunks(data) if data.startswith(_PNG_START) else ()
    texts = (data[start:stop].decode("latin-1") for kind, start, stop in chunks if kind == b"tEXt")
    return {key: text for key, _, text in (each.partition("\0") for each in texts)}


def is_deep_png(data: bytes) -> bool:
    """Tell whether a file is a PNG of 16 bits a channel, which follows its width and height."""
    return data.startswith(_PNG_START) and data[len(_PNG_START) + 8] == 16


def _png_size(data: bytes) -> tuple[int, int] | None:
    """Return the size of a plain PNG: 8-bit colour, with no transparent key and no comment."""
    if not data.startswith(_PNG_START):
        return None
    for kind, start, _ in _png_chunks(data):
        if kind == b"tRNS" or (kind == b"tEXt" and data.startswith(b"Comment\0", start)):
            return None
        if kind == b"IDAT":
            width, height, bits, color_type = struct.unpack_from(">IIBB", data, len(_PNG_START))
            return (width, height) if bits == 8 and color_type in (_RGB, _RGBA) else None
    return None


def _png_chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Yield each chunk's kind, and where its contents start and stop."""
    place = 8
    while place + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, place)
        yield kind, place + 8, place + 8 + length
        place += 12 + length


def _jpeg_size(data: bytes) -> tuple[int, int] | None:
    """Return the size of a plain JPEG: 8-bit grey or colour, and whole.

    The decoder would fill out one that is cut off.
    """
    if not (data.startswith(_JPEG_START) and data.endswith(_JPEG_END)):
        return None
    place = 2
    while place + 10 <= len(data) and data[place] == 0xFF:
        marker, length, bits, height, width, channels = struct.unpack_from(">xBHBHHB", data, place)
        if marker in _FRAME_MARKERS:
            return (width, height) if bits == 8 and channels in (1, 3) else None
        place += 2 + length
    return None
