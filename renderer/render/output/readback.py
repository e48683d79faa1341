"""Whole pictures as arrays, top row first."""

from ctypes import c_int, c_uint
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu import raw
from renderer.gpu.context import is_software
from renderer.gpu.targets import Rect, RenderTargets, read, read_into
from renderer.render.output.finish import draw_finished
from renderer.render.output.samples import Moments
from renderer.render.output.tiles import tiles, within
from renderer.render.state import FrameState
from renderer.scene.color import srgb_bytes

_PACK_INVERT, _PACK_ROW_LENGTH = 0x8758, 0x0D02


def read_picture(
    frame: FrameState, targets: RenderTargets, linear: bool = False, moments: Moments | None = None
) -> NDArray[Any]:
    """Return height x width x 4 of sRGB bytes, or of `linear` float32."""
    picture = np.empty((frame.size[1], frame.size[0], 4), np.float32 if linear else np.uint8)
    for tile, drawn in draw_finished(
        frame, targets, list(tiles(frame)), linear=linear, moments=moments
    ):
        if drawn.rect != tile:  # filled while the driver draws
            pixel = np.array(
                frame.scene.background if linear else srgb_bytes(frame.scene.background),
                picture.dtype,
            )
            within(picture, tile)[:] = pixel[None].repeat(tile.width, axis=0)
        _read_top_first(picture, drawn.rect, drawn.target)
    return picture


def _read_top_first(picture: NDArray[Any], rect: Rect, target: moderngl.Framebuffer) -> None:
    """Mesa can turn the rows over as it copies them into their place, which saves a second copy."""
    ctx, box = target.ctx, rect._replace(x=0, y=0)
    if not (is_software(ctx) and "GL_MESA_pack_invert" in ctx.extensions):
        within(picture, rect)[:] = read(target, box, dtype=picture.dtype)
        return
    height, width, _ = picture.shape
    first = (height - rect.y - rect.height) * width + rect.x
    end = first + (rect.height - 1) * width + rect.width
    store = raw.function(ctx, "glPixelStorei", None, c_uint, c_int)
    store(_PACK_INVERT, True)
    store(_PACK_ROW_LENGTH, width)
    try:
        read_into(picture.reshape(-1)[4 * first : 4 * end], target, box)
    finally:
        store(_PACK_INVERT, False)
        store(_PACK_ROW_LENGTH, 0)
