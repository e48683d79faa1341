"""Writing rendered pictures."""

import io
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.atomic import replacing
from renderer.scene.color import linear_from_srgb, srgb_from_linear

_FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG", "compress_level": 1},
    ".jpg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".jpeg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".webp": {"format": "WEBP", "lossless": True, "method": 0},
}
PICTURE_SUFFIXES = tuple(_FORMATS)
_WEBP_MAX_SIDE = 16383


def save_picture(image: NDArray[np.uint8], path: Path) -> None:
    """Write RGBA bytes in the format that the suffix names. JPEG has no alpha, so it is laid over white."""
    suffix = path.suffix.lower()
    if suffix not in _FORMATS:
        raise RendererError(f"{path}: the name must end in one of {', '.join(PICTURE_SUFFIXES)}")
    with replacing(path) as scratch, scratch.open("wb") as file:
        _encode(image, file, suffix)


def encode_picture(image: NDArray[np.uint8], suffix: str = ".png") -> bytes:
    file = io.BytesIO()
    _encode(image, file, suffix)
    return file.getvalue()


def save_array(array: NDArray[Any], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.save(file, array)


def over_white(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return RGBA bytes as RGB, blended with white in linear light."""
    if image[:, :, 3].min() == 255:
        return image[:, :, :3]
    value, alpha = np.ogrid[0:1:256j, 0:1:256j]
    table = (srgb_from_linear(linear_from_srgb(value) * alpha + 1 - alpha) * 255 + 0.5).astype(np.uint8)
    blended: NDArray[np.uint8] = table[image[:, :, :3], image[:, :, 3:]]
    return blended


def _encode(image: NDArray[np.uint8], file: IO[bytes], suffix: str) -> None:
    from PIL import Image

    if suffix == ".webp" and max(image.shape) > _WEBP_MAX_SIDE:
        raise RendererError(f"WebP holds at most {_WEBP_MAX_SIDE} pixels a side")
    options = _FORMATS[suffix]
    Image.fromarray(over_white(image) if options["format"] == "JPEG" else image).save(file, **options)
