"""Writing rendered pictures."""

import io
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.files.atomic import replacing
from renderer.scene.color import linear_from_srgb, srgb_from_linear

_PILLOW: dict[str, dict[str, Any]] = {
    ".jpg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".jpeg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".webp": {"format": "WEBP", "lossless": True, "method": 0},
}
PICTURE_SUFFIXES = (".png", *_PILLOW)
# The keys of a PNG's notes of what drew it.
DRIVER, RENDERING = "OpenGL driver", "Rendering version"
_WEBP_MAX_SIDE = 16383
_PNG_HEADER = 33  # bytes: the signature and the IHDR chunk


def save_picture(image: NDArray[np.uint8], path: Path) -> None:
    """Write RGBA bytes in the format that the suffix names.

    JPEG has no alpha, so it is laid over white.
    """
    suffix = path.suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise RendererError(f"{path}: the name must end in one of {', '.join(PICTURE_SUFFIXES)}")
    with replacing(path) as scratch:
        scratch.write_bytes(encode_picture(image, suffix))


def encode_picture(
    image: NDArray[Any], suffix: str = ".png", notes: Mapping[str, str] | None = None
) -> bytes:
    """Return a file's bytes. A PNG also holds `notes`, as text that a viewer ignores."""
    if suffix == ".png":  # in half of Pillow's time, which cannot be told to keep to one filter
        from imagecodecs import PNG, png_encode

        png = bytes(png_encode(np.ascontiguousarray(image), level=1, filter=PNG.FILTER.SUB))
        chunks = (text_chunk(key, text) for key, text in (notes or {}).items())
        return b"".join([png[:_PNG_HEADER], *chunks, png[_PNG_HEADER:]])
    from PIL import Image

    if suffix == ".webp" and max(image.shape) > _WEBP_MAX_SIDE:
        raise RendererError(f"WebP holds at most {_WEBP_MAX_SIDE} pixels a side")
    file = io.BytesIO()
    Image.fromarray(image if suffix == ".webp" else over_white(image)).save(file, **_PILLOW[suffix])
    return file.getvalue()


def text_chunk(key: str, text: str) -> bytes:
    body = b"tEXt" + f"{key}\0{text}".encode("latin-1", "replace")
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def over_white(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return RGBA bytes as RGB, blended with white in linear light."""
    if image[:, :, 3].min() == 255:
        return image[:, :, :3]
    value, alpha = np.ogrid[0:1:256j, 0:1:256j]
    linear = linear_from_srgb(value) * alpha + 1 - alpha
    table = (srgb_from_linear(linear) * 255 + 0.5).astype(np.uint8)
    blended: NDArray[np.uint8] = table[image[:, :, :3], image[:, :, 3:]]
    return blended
