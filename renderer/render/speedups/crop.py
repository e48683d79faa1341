"""Drawing and reading back only the rectangle that the scene can cover."""

import math

from renderer.gpu.targets import Rect
from renderer.render.resolved import ResolvedFrame


def covered(frame: ResolvedFrame, tile: Rect) -> Rect:
    """Return the part of a tile that can differ from the background. It is never empty."""
    scene = frame.scene
    has_backdrop = scene.background_map or scene.ground or scene.skybox or frame.screens.canvas
    if has_backdrop or scene.camera.aperture or _may_move_vertices(frame):
        return tile
    (left, bottom), (right, top) = frame.view.extent(frame.reach)
    x, width = _span(left, right, frame.size[0], frame.point_size, tile.x, tile.width)
    y, height = _span(bottom, top, frame.size[1], frame.point_size, tile.y, tile.height)
    return Rect(x, y, width, height)


def _may_move_vertices(frame: ResolvedFrame) -> bool:
    """Even a lighting file can, since flat and Gouraud shading run it in the vertex shader."""
    own = (shaders for shaders in frame.draw_list.shaders if shaders.files)
    return any(frame.traits(shaders).moves_vertices for shaders in own)


def _span(
    low: float, high: float, size: int, margin: int, start: int, length: int
) -> tuple[int, int]:
    """Return the first pixel and the count of those that hold a range, within -1 to 1."""
    # A multiple of 4, so that pixels are grouped for derivatives as in the whole picture.
    first = math.floor((low + 1) / 2 * size - margin) // 4 * 4
    first = min(max(first, start), start + length - 1)
    last = min(max(math.ceil((high + 1) / 2 * size + margin), first + 1), start + length)
    return first, last - first
