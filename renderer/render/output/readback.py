"""Whole pictures as arrays, top row first. Large ones are drawn a tile at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import OpenGLError
from renderer.gpu.targets import Rect, RenderTargets, read
from renderer.render.output.samples import Moments, draw_picture
from renderer.render.state import FrameState
from renderer.scene.color import srgb_bytes

TILE = 2560  # pixels a side


def read_picture(
    frame: FrameState, targets: RenderTargets, linear: bool = False, moments: Moments | None = None
) -> NDArray[Any]:
    """Return height x width x 4 of sRGB bytes, or of `linear` float32."""
    picture = np.empty((frame.size[1], frame.size[0], 4), np.float32 if linear else np.uint8)
    for tile in tiles(frame):
        drawn = draw_picture(frame, targets, tile=tile, linear=linear, moments=moments)
        if drawn.rect != tile:  # filled while the driver draws
            pixel = np.array(frame.scene.background if linear else srgb_bytes(frame.scene.background), picture.dtype)
            within(picture, tile)[:] = pixel[None].repeat(tile.width, axis=0)
        within(picture, drawn.rect)[:] = read(drawn.target, drawn.rect._replace(x=0, y=0), dtype=picture.dtype)
    return picture


def tiles(frame: FrameState) -> Iterator[Rect]:
    (width, height), limit = frame.size, frame.gpu.ctx.info["GL_MAX_VIEWPORT_DIMS"]
    if width > limit[0] or height > limit[1]:
        raise OpenGLError(f"{width}x{height} is over this driver's limit of {limit[0]}x{limit[1]}")
    for y in range(0, height, TILE):
        for x in range(0, width, TILE):
            yield Rect(x, y, min(TILE, width - x), min(TILE, height - y))


def within(picture: NDArray[Any], rect: Rect) -> NDArray[Any]:
    """Return a view of part of a picture, bottom row first as OpenGL has it."""
    return picture[::-1][rect.y : rect.y + rect.height, rect.x : rect.x + rect.width]
