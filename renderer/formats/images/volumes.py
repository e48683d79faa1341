"""Texels that are not one picture: a row, or a stack of layers."""

import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.images.reader import MAX_PIXELS, read_pixels
from renderer.formats.sources import is_picture_name
from renderer.scene.material import full_scale, has_alpha

Texels = NDArray[Any]  # uint8, uint16 or float32, whose last axis has 1 to 4 channels

# Shadertoy's volumes: a signature, width, height, depth, channels, a layout and a format.
_BIN_HEADER = struct.Struct("<4s3I2BH")
_BIN_FORMATS = {0: np.uint8, 10: np.float32}


def read_array(path: Path) -> NDArray[Any]:
    """Return the numbers of a .npy file, or of one of Shadertoy's .bin volumes."""
    try:
        if path.suffix.lower() == ".npy":
            array: NDArray[Any] = np.load(path, mmap_mode="r", allow_pickle=False)
            return array
        with path.open("rb") as file:
            _, *size, channels, _, format_ = _BIN_HEADER.unpack(file.read(_BIN_HEADER.size))
        shape = (*size[::-1], channels)
        return np.memmap(path, _BIN_FORMATS[format_], "r", _BIN_HEADER.size, shape)
    except OSError as error:
        raise RendererError(f"{path}: cannot read it: {error.strerror}") from None
    except (ValueError, EOFError, KeyError, OverflowError, struct.error):
        raise RendererError(f"{path}: not an array of numbers, or one that is cut short") from None


def layer_files(folder: Path) -> list[Path]:
    """Return a folder's pictures in order, with 2.png before 10.png."""

    def place(path: Path) -> list[str]:
        return [
            part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)
        ]

    files = [
        path for path in folder.iterdir() if is_picture_name(path.name) and path.name[0] != "."
    ]
    if not files:
        raise RendererError(f"{folder}: there are no pictures in this folder")
    return sorted(files, key=place)


def read_layers(files: Sequence[Path]) -> Texels:
    """Return pictures as layers x height x width x channels, each with its top row first."""
    first = read_pixels(files[0])
    _check_count(len(files) * first[:, :, 0].size)
    layers = [first, *map(read_pixels, files[1:])]
    for file, layer in zip(files, layers, strict=True):
        if (layer.shape[:2], layer.dtype) != (first.shape[:2], first.dtype):
            raise RendererError(f"{file}: a layer must have the size and depth of {files[0].name}")
    is_mixed = len({layer.shape[2] for layer in layers}) > 1
    return np.stack([_as_rgba(layer) if is_mixed else layer for layer in layers])


def as_texels(array: NDArray[Any], axes: int) -> Texels:
    """Check an array of so many axes, and perhaps one more for channels."""
    texels = array[..., None] if array.ndim == axes else array
    if texels.ndim != axes + 1 or not texels.size or texels.shape[-1] > 4:
        raise RendererError(
            f"expected an array of {axes} axes, or with one more of 1 to 4 channels, "
            f"not of shape {array.shape}"
        )
    if texels.dtype.kind not in "biuf":
        raise RendererError(f"expected an array of real numbers, not of {array.dtype}")
    _check_count(texels[..., 0].size)
    is_whole = texels.dtype in (np.uint8, np.uint16)  # which stand for 0 to 1
    return np.ascontiguousarray(texels, texels.dtype if is_whole else np.float32)


def _check_count(texels: int) -> None:
    if texels > MAX_PIXELS:
        raise RendererError(f"{texels:,} texels are over the limit of {MAX_PIXELS:,}")


def _as_rgba(pixels: NDArray[Any]) -> NDArray[Any]:
    colors = pixels[:, :, [0, 1, 2] if pixels.shape[2] > 2 else [0, 0, 0]]
    opaque = np.full_like(pixels[:, :, :1], full_scale(pixels))
    return np.dstack([colors, pixels[:, :, -1:] if has_alpha(pixels) else opaque])
