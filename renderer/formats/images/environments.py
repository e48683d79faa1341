"""The radiance of a scene's environment, as a panorama, whichever form it was given in."""

import functools
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.bundled import ASSETS
from renderer.errors import RendererError
from renderer.formats.images.cube_maps import (
    face_files,
    faces_of,
    is_panorama,
    sample_faces,
    stacked,
)
from renderer.formats.images.hdr import premultiplied
from renderer.formats.images.reader import read_pixels
from renderer.geometry.panorama import Panorama, directions, halved
from renderer.scene.changes import file_key
from renderer.scene.color import linear_from_srgb
from renderer.scene.environments import Environment
from renderer.scene.material import has_alpha

LEAST_HEIGHT, MOST_HEIGHT = 64, 2048
_MOST_SIDE = 512  # of a face
_BRIGHTEST = 1e9  # above any real sun, and far enough below infinity for every sum


def panorama_of(environment: Environment) -> Panorama:
    """Return finite linear light of 0 or more, whose height is a power of two.

    It must not be changed.
    """
    return _read(environment, key_of(environment))


def key_of(environment: Environment) -> Hashable:
    """Return what changes when its files do."""
    if not isinstance(environment, Path):
        return environment
    return tuple(map(file_key, face_files(environment) if environment.is_dir() else [environment]))


@functools.lru_cache(2)
def _read(environment: Environment, _: Hashable) -> Panorama:
    if isinstance(environment, tuple):
        return np.full((LEAST_HEIGHT, 2 * LEAST_HEIGHT, 3), environment, np.float32)
    path = environment
    if isinstance(path, str):
        path = ASSETS / "environments" / f"{path}.hdr"
    if path.is_dir():
        faces = stacked([_picture(file) for file in face_files(path)])
    else:
        picture = _picture(path)
        if picture.shape[1] > 4 * picture.shape[0] and is_panorama(picture):
            raise RendererError(
                f"{path}: a picture so wide cannot reach from the sky to the ground; "
                "expected 2 to 1"
            )
        if is_panorama(picture) or picture.shape[0] == picture.shape[1]:
            return resized(_radiance(picture), _height_for(len(picture)))
        faces = faces_of(picture)
    small = np.stack([_shrunk(_radiance(face)) for face in faces])
    return sample_faces(small, directions(_height_for(2 * small.shape[1])))


def _picture(path: Path) -> NDArray[Any]:
    pixels = read_pixels(path)
    return premultiplied(pixels) if pixels.dtype.kind == "f" and has_alpha(pixels) else pixels


def _shrunk(face: NDArray[np.float32]) -> NDArray[np.float32]:
    while len(face) > _MOST_SIDE:
        rows = face[:-1:2] + face[1::2]
        face = rows[:, :-1:2] + rows[:, 1::2]
        face /= 4
    return face


def _radiance(pixels: NDArray[Any]) -> NDArray[np.float32]:
    colors = pixels[..., :3] if pixels.shape[-1] > 2 else pixels[..., :1].repeat(3, axis=-1)
    if colors.dtype.kind == "f":
        if 0 <= colors.min() <= colors.max() <= _BRIGHTEST:
            return np.ascontiguousarray(colors, np.float32)
        # Fmax also makes NaN 0.
        return np.asarray(np.minimum(np.fmax(colors, 0), _BRIGHTEST), np.float32)
    top = np.iinfo(colors.dtype).max
    table: NDArray[np.float32] = linear_from_srgb(np.arange(top + 1) / top).astype(np.float32)
    return table.take(colors)


def _height_for(texels: int) -> int:
    return min(max(1 << (texels - 1).bit_length(), LEAST_HEIGHT), MOST_HEIGHT)


def resized(picture: NDArray[np.float32], height: int) -> Panorama:
    while picture.shape[:2] in [(height << steps, 2 * height << steps) for steps in (1, 2)]:
        picture = halved(picture)
    if picture.shape[:2] == (height, 2 * height):
        return picture
    from PIL import Image

    planes = (Image.fromarray(np.ascontiguousarray(picture[:, :, channel])) for channel in range(3))
    size = 2 * height, height
    return np.dstack([np.asarray(own.resize(size, Image.Resampling.BILINEAR)) for own in planes])
