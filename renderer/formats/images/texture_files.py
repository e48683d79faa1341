"""Textures that are given only as a path."""

import warnings
from collections.abc import Hashable
from pathlib import Path
from weakref import WeakValueDictionary

from renderer.errors import RendererWarning, SettingError
from renderer.formats.images.reader import Pixels, read_pixels
from renderer.formats.media.movies import FIRST_FRAME_ONLY, is_movie
from renderer.scene.changes import file_key
from renderer.scene.material import Material, Texture

# So that a file is decoded once.
_in_use: WeakValueDictionary[Hashable, Pixels] = WeakValueDictionary()


def with_pictures(material: Material) -> Material:
    """Return a copy whose textures all have their pixels."""
    return material.replace(
        **{name: with_pixels(texture) for name, texture in material.maps().items()}
    )


def with_pixels(texture: Texture) -> Texture:
    """Return a copy of a texture. One that is only a path gets the pixels that its file has now."""
    if texture.pixels is not None:
        return texture.replace()
    if texture.path is None:
        raise SettingError("a Texture needs pixels or a path")
    key = texture.path, file_key(texture.path)
    if (pixels := _in_use.get(key)) is None:
        pixels = _in_use[key] = read_pixels(texture.path)
        warn_if_animated(texture.path)
    return texture.replace(pixels=pixels)


def warn_if_animated(path: Path) -> None:
    if is_movie(path):
        warnings.warn(RendererWarning(f"{path}: {FIRST_FRAME_ONLY}"), stacklevel=2)
