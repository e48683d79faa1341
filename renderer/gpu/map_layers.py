"""Several maps as the layers of one texture, for a material that has more of them than samplers."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.scene.color import linear_from_srgb
from renderer.scene.material import Texture, full_scale, has_alpha

Layer = tuple[list[Texture], str]  # the maps that share it, and the role of the first

_LONGEST = 2048  # texels a side


def upload_layers(ctx: moderngl.Context, layers: list[Layer]) -> moderngl.TextureArray:
    """Every layer is stretched to the size of the largest."""
    largest = np.max([maps[0].pixels.shape[:2] for maps, _ in layers], axis=0)
    height, width = np.minimum(largest, _LONGEST)
    size = int(width), int(height)
    texels = np.zeros((len(layers), height, width, 4), np.float16)
    for layer, (maps, role) in zip(texels, layers, strict=True):
        for index, channel in enumerate(_channels(maps, role)):
            layer[::-1, :, index] = _stretched(channel, size, maps[0].filter == "nearest")
    texture = ctx.texture_array((*size, len(layers)), 4, texels, dtype="f2")
    texture.build_mipmaps()
    return texture


def _channels(maps: list[Texture], role: str) -> list[NDArray[np.floating]]:
    """Return up to four, as linear floats."""
    if len(maps) > 1:
        return [each.pixels[:, :, 0] / full_scale(each.pixels) for each in maps]
    pixels = maps[0].pixels
    values = pixels / full_scale(pixels)
    if role == "opacity":
        return [values[:, :, -1 if has_alpha(pixels) else 0]]
    colors = [values[:, :, index if pixels.shape[2] > 2 else 0] for index in range(3)]
    is_srgb = role.endswith("color") and pixels.dtype.kind != "f"
    return list(map(linear_from_srgb, colors)) if is_srgb else colors


def _stretched(
    channel: NDArray[np.floating], size: tuple[int, int], nearest: bool
) -> NDArray[np.floating]:
    from PIL import Image

    finite = np.nan_to_num(channel).clip(0, np.finfo(np.float16).max).astype(np.float32)
    resampling = Image.Resampling.NEAREST if nearest else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(finite).resize(size, resampling))
