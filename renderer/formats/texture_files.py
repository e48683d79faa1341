"""Textures that are given only as a path."""

from renderer.errors import SettingError
from renderer.formats.images import read_pixels
from renderer.scene.material import Material, Texture


def with_pictures(material: Material) -> Material:
    """Return a copy whose textures all have their pixels."""
    return material.replace(**{name: with_pixels(texture) for name, texture in material.maps().items()})


def with_pixels(texture: Texture) -> Texture:
    """Return a copy of a texture, reading its file if it was given only a path."""
    if texture.pixels is None and texture.path is None:
        raise SettingError("a Texture needs pixels or a path")
    if texture.pixels is None:
        texture.pixels = read_pixels(texture.path)
    return texture.replace()
