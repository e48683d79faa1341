"""Textures that are given only as a path."""

from collections.abc import Hashable
from weakref import WeakValueDictionary

from renderer.errors import SettingError
from renderer.formats.images.reader import Pixels, read_pixels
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
    return texture.replace(pixels=pixels)
