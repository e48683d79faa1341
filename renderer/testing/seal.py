"""Knowing that a reference holds a frame's very pixels, without the time that it takes to decode
it.

The PNG ends in a checksum of its own bytes together with the pixels that they stand for. A file
that has been edited or recompressed fails that, and is decoded like any other.
"""

from pathlib import Path

import numpy as np
from xxhash import xxh3_128

from renderer.formats.images.writer import text_chunk
from renderer.testing.comparison import Picture

_END = 12  # bytes: the IEND chunk


def sealed(png: bytes, picture: Picture) -> bytes:
    checksum = xxh3_128(png)
    checksum.update(str(picture.shape).encode())
    checksum.update(np.ascontiguousarray(picture).data)
    return png[:-_END] + _seal(checksum.hexdigest()) + png[-_END:]


def holds(path: Path, picture: Picture) -> bool:
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return False
    length = len(_seal(xxh3_128().hexdigest()))
    return data == sealed(data[: -_END - length] + data[-_END:], picture)


def _seal(checksum: str) -> bytes:
    return text_chunk("Checksum", checksum)
