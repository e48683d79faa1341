"""Small opaque copies of the user's buffers, and other pictures, for the panel."""

from collections.abc import Mapping
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu.device import Gpu
from renderer.gpu.targets import RenderTargets, aim, color_of

_SIZE = 192, 192


class Thumbnail(NamedTuple):
    texture: int  # OpenGL's name for it
    size: tuple[int, int]  # of the buffer


class PanelPicture:
    """RGBA bytes, top row first, as a texture that lasts for as long as this does."""

    def __init__(self, gpu: Gpu, pixels: NDArray[np.uint8]) -> None:
        self._texture = gpu.ctx.texture((pixels.shape[1], pixels.shape[0]), 4, pixels.tobytes())
        self._texture.build_mipmaps()
        self.texture = self._texture.glo


def thumbnails_of(
    gpu: Gpu, textures: Mapping[str, moderngl.Texture], targets: RenderTargets
) -> dict[str, Thumbnail]:
    thumbnails = {}
    for number, (name, texture) in enumerate(textures.items()):
        target = targets.get(f"thumbnail {number}", "bytes", size=_SIZE)
        aim(target, (0, 0, *_SIZE))
        gpu.ctx.enable_only(0)
        gpu.programs.run_screen("thumbnail", u_Source=texture)
        thumbnails[name] = Thumbnail(color_of(target).glo, texture.size)
    return thumbnails
