"""Finding the parts of a large scene that are seen so closely that they need shadow maps of their
own.
"""

import numpy as np

from renderer.gpu.targets import Rect, RenderTargets, read
from renderer.render.passes.data import draw_normals_and_depths
from renderer.render.state import FrameState
from renderer.scene.light_views import DETAILS, detail_view, texel_widths
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array, Bounds
from renderer.scene.view import View, projection

_COARSE = 1 / 256  # of the picture's height; a wider texel shows as blur
_SIDE = 96  # pixels, of the depth map that tells what is seen


def detail_views(
    frame: FrameState, targets: RenderTargets, light: PlacedLight, whole: View, side: int
) -> list[View]:
    """Return up to DETAILS views from a light, coarsest first, of what `whole` draws with too few
    texels.
    """
    widest = texel_widths(whole, side, frame.reach.corners[:, :3]).max()
    if widest <= _COARSE * _picture_heights(frame.view, np.array(frame.view.near)):
        return []
    points, heights = _seen(frame, targets)
    blurred = texel_widths(whole, side, points) > _COARSE * heights
    if not blurred.any():
        return []
    points, heights = points[blurred], heights[blurred]
    # Each map serves a range of distances, whose far end is the same multiple of its near end.
    octaves = np.log2(heights / heights.min())
    ranges = np.minimum(octaves // max(octaves.max() / DETAILS, 1), DETAILS - 1)
    views = []
    for number in np.unique(ranges)[::-1]:
        part = Bounds.of_points(points[ranges == number])
        view = detail_view(
            light, part.center, max(part.radius, heights[ranges == number].max() / 2)
        )
        if (
            view
            and texel_widths(view, side, part.center) < texel_widths(whole, side, part.center) / 1.5
        ):
            views.append(
                _holding(view, frame.reach)
                if frame.scene.section and not view.perspective
                else view
            )
    return views


def _holding(view: View, bounds: Bounds) -> View:
    """Pull the near plane back.

    What lies before it is clamped to it, and a section could not tell where that is.
    """
    near, half = min(view.near, view.depth_span(bounds)[0]), 1 / view.clip_from_view[0, 0]
    return view._replace(
        near=near, clip_from_view=projection(half, half, near, view.far, perspective=False)
    )


def _seen(frame: FrameState, targets: RenderTargets) -> tuple[Array, Array]:
    """Return the points that a grid of pixels shows, and the picture's height at each in world
    units.
    """
    target = draw_normals_and_depths(frame, targets, "seen", (_SIDE, _SIDE), frame.calls)
    depths = read(target, Rect(0, 0, _SIDE, _SIDE))[:, :, 3].ravel().astype(float)
    centers = (np.arange(_SIDE) + 0.5) / _SIDE * 2 - 1
    origins, directions = frame.view.rays(*(each.ravel() for each in np.meshgrid(centers, centers)))
    if frame.scene.ground:
        with np.errstate(all="ignore"):
            to_ground = (frame.bounds.low[1] - origins[:, 1]) / directions[:, 1]
        depths = np.where((depths == 0) & (directions[:, 1] < 0), to_ground, depths)
    found = np.isfinite(depths) & (depths != 0) & ((depths > 0) | (not frame.view.perspective))
    points = origins[found] + depths[found, None] * directions[found]
    return points, _picture_heights(frame.view, depths[found])


def _picture_heights(view: View, depths: Array) -> Array:
    heights: Array = (
        2 / view.clip_from_view[1, 1] * (depths if view.perspective else np.ones_like(depths))
    )
    return heights
