"""The older kind of glTF material, converted as the examples of its extension do it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from renderer.formats.gltf.document import Json
from renderer.formats.images.reader import channel_of
from renderer.geometry.chunks import in_chunks
from renderer.geometry.vectors import Floats
from renderer.scene.color import linear_from_srgb, srgb_from_linear
from renderer.scene.material import Texture, frozen, full_scale, has_alpha

SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"

_DIELECTRIC = 0.04  # what a non-metal reflects, head on
_BRIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)


def as_metallic_roughness(
    given: Json, read_map: Callable[[Json | None, str], Texture | None], channels: str
) -> dict[str, Any]:
    *diffuse, alpha = given.get("diffuseFactor", (1, 1, 1, 1))
    specular = given.get("specularFactor", (1, 1, 1))
    glossiness = min(max(given.get("glossinessFactor", 1), 0), 1)
    diffuse_map = read_map(given.get("diffuseTexture"), channels)
    specular_map = read_map(given.get("specularGlossinessTexture"), "rgba")
    if specular_map is None:  # then a diffuse map is taken to tint the colour that the factors give
        color, metallic = _convert(np.array(diffuse, float), np.array(specular, float))
        return {
            "diffuse": [*color, alpha],
            "metallic": metallic[0],
            "roughness": 1 - glossiness,
            "diffuse_map": diffuse_map,
        }

    maps = filter(None, (diffuse_map, specular_map))
    largest = max(maps, key=lambda texture: texture.pixels[:, :, 0].size)
    height, width, _ = largest.pixels.shape
    depth = 4 if diffuse_map and has_alpha(diffuse_map.pixels) else 3
    color = np.empty((height, width, depth), np.uint8)
    roughness, metallic = np.empty((2, height, width, 1), np.uint8)

    def convert(rows: slice) -> None:
        diffuse_texels = _texels(diffuse_map, rows, height, width)
        specular_texels = _texels(specular_map, rows, height, width)  # with glossiness as alpha
        base, metal = _convert(
            linear_from_srgb(diffuse_texels[..., :3]) * diffuse,
            linear_from_srgb(specular_texels[..., :3]) * specular,
        )
        rgba = np.dstack([srgb_from_linear(base), diffuse_texels[..., 3:]])
        color[rows] = rgba[..., :depth] * 255 + 0.5
        roughness[rows] = (1 - glossiness * specular_texels[..., 3:]) * 255 + 0.5
        metallic[rows] = metal * 255 + 0.5

    in_chunks(convert, height, 16)
    return {
        "diffuse": (1, 1, 1, alpha),
        "roughness": 1,
        "metallic": 1,
        "diffuse_map": (diffuse_map or specular_map).replace(path=None, pixels=frozen(color)),
        "roughness_map": specular_map.replace(path=None, pixels=frozen(roughness)),
        "metallic_map": specular_map.replace(path=None, pixels=frozen(metallic)),
    }


def _convert(diffuse: Floats, specular: Floats) -> tuple[Floats, Floats]:
    """Return the base colour and the share of metal that reflect as brightly.

    The share solves a quadratic.
    """
    diffuse = diffuse * (1 - specular.max(axis=-1, keepdims=True)) / (1 - _DIELECTRIC)
    dull, shiny = (np.sqrt(color**2 @ _BRIGHTNESS)[..., None] for color in (diffuse, specular))
    b, c = dull + shiny - 2 * _DIELECTRIC, _DIELECTRIC - shiny
    root = (np.sqrt(np.maximum(b * b - 4 * _DIELECTRIC * c, 0)) - b) / (2 * _DIELECTRIC)
    metallic = np.where(shiny < _DIELECTRIC, 0, root.clip(0, 1))
    as_dielectric = diffuse / np.maximum(1 - metallic, 1e-6)
    as_metal = (specular - _DIELECTRIC * (1 - metallic)) / np.maximum(metallic, 1e-6)
    return (as_dielectric + (as_metal - as_dielectric) * metallic**2).clip(0, 1), metallic


def _texels(texture: Texture | None, rows: slice, height: int, width: int) -> Floats:
    """Return some rows of RGBA in 0..1, as if the picture were of another size."""
    texels = np.ones((rows.stop - rows.start, width, 4), np.float32)
    if texture:
        own_height, own_width, _ = texture.pixels.shape
        own_rows = np.arange(height)[rows] * own_height // height
        own_columns = np.arange(width) * own_width // width
        picked = texture.pixels[own_rows][:, own_columns]
        for channel in range(4):
            plane = channel_of(picked, channel)
            texels[:, :, channel] = plane[:, :, 0] / np.float32(full_scale(plane))
    return texels
