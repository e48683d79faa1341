"""Finding the parts of a large scene that are seen so closely that they need finer shadow maps."""

import numpy as np

from renderer.gpu.targets import Rect, RenderTargets, read
from renderer.render.passes.data import draw_normals_and_depths
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array, Bounds
from renderer.scene.view import View, projection

DETAILS = 3  # the most maps that a light has beside those of the whole scene
_COARSE = 1 / 256  # of the picture's height; a wider texel shows as blur
_SIDE = 96  # pixels, of the depth map that tells what is seen


def detail_views(
    frame: ResolvedFrame, targets: RenderTargets, wholes: list[tuple[PlacedLight, View]], side: int
) -> list[list[View]]:
    """Return up to DETAILS views from each light, of what its whole view has too few texels for."""
    corners = frame.reach.corners[:, :3]
    finest_needed = _COARSE * _picture_heights(frame.view, np.array(frame.view.near))
    if all(_texel_widths(whole, side, corners).max() <= finest_needed for _, whole in wholes):
        return []
    points, heights = _seen(frame, targets)
    return [_details(frame, light, whole, side, points, heights) for light, whole in wholes]


def _details(
    frame: ResolvedFrame, light: PlacedLight, whole: View, side: int, points: Array, heights: Array
) -> list[View]:
    """Return one light's, coarsest first."""
    is_blurred = _texel_widths(whole, side, points) > _COARSE * heights
    if not is_blurred.any():
        return []
    points, heights = points[is_blurred], heights[is_blurred]
    # Each map serves a range of distances, whose far end is the same multiple of its near end.
    octaves = np.log2(heights / heights.min())
    ranges = np.minimum(octaves // max(octaves.max() / DETAILS, 1), DETAILS - 1)
    views = []
    for number in np.unique(ranges)[::-1]:
        part = Bounds.of_points(points[ranges == number])
        radius = max(part.radius, heights[ranges == number].max() / 2)
        if (view := light.detail_view(part.center, radius)) is None:
            continue
        gain = _texel_widths(whole, side, part.center) / _texel_widths(view, side, part.center)
        if gain > 1.5:
            needs_holding = frame.scene.section and not view.perspective
            views.append(_holding(view, frame.reach) if needs_holding else view)
    return views


def _texel_widths(view: View, side: int, points: Array) -> Array:
    """Return how wide a map's texels are at some points."""
    return _picture_heights(view, np.linalg.norm(points - view.eye, axis=-1)) / side


def _holding(view: View, bounds: Bounds) -> View:
    """Pull the near plane back.

    What lies before it is clamped to it, and a section could not tell where that is.
    """
    near, half = min(view.near, view.depth_span(bounds)[0]), 1 / view.clip_from_view[0, 0]
    return view._replace(
        near=near, clip_from_view=projection(half, half, near, view.far, perspective=False)
    )


def _seen(frame: ResolvedFrame, targets: RenderTargets) -> tuple[Array, Array]:
    """Return the points that a grid of pixels shows, and how high the picture is at each."""
    target = draw_normals_and_depths(frame, targets, "seen", (_SIDE, _SIDE), frame.calls)
    depths = read(target, Rect(0, 0, _SIDE, _SIDE))[:, :, 3].ravel().astype(float)
    centers = (np.arange(_SIDE) + 0.5) / _SIDE * 2 - 1
    x, y = np.meshgrid(centers, centers)
    origins, directions = frame.view.rays(x.ravel(), y.ravel())
    if frame.scene.ground:
        with np.errstate(all="ignore"):
            to_ground = (frame.bounds.low[1] - origins[:, 1]) / directions[:, 1]
        depths = np.where((depths == 0) & (directions[:, 1] < 0), to_ground, depths)
    found = np.isfinite(depths) & (depths != 0) & ((depths > 0) | (not frame.view.perspective))
    points = origins[found] + depths[found, None] * directions[found]
    return points, _picture_heights(frame.view, depths[found])


def _picture_heights(view: View, depths: Array) -> Array:
    spread = depths if view.perspective else np.ones_like(depths)
    return np.asarray(2 / view.clip_from_view[1, 1] * spread)
