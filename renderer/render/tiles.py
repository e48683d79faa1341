"""A large picture is drawn a tile at a time."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from renderer.errors import OpenGLError
from renderer.gpu.targets import Rect
from renderer.render.resolved import ResolvedFrame

TILE = 2560  # pixels a side


def tiles(frame: ResolvedFrame, size: tuple[int, int] | None = None) -> Iterator[Rect]:
    (width, height), limit = size or frame.size, frame.gpu.ctx.info["GL_MAX_VIEWPORT_DIMS"]
    if width > limit[0] or height > limit[1]:
        raise OpenGLError(f"{width}x{height} is over this driver's limit of {limit[0]}x{limit[1]}")
    for y in range(0, height, TILE):
        for x in range(0, width, TILE):
            yield Rect(x, y, min(TILE, width - x), min(TILE, height - y))


def within(picture: NDArray[Any], rect: Rect) -> NDArray[Any]:
    """Return a view of part of a picture, bottom row first as OpenGL has it."""
    return picture[::-1][rect.y : rect.y + rect.height, rect.x : rect.x + rect.width]
