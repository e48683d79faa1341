"""Resolving: average the samples, expose, tone map, and add the background."""

from typing import Any, NamedTuple

import moderngl
import numpy as np

from renderer.gpu.targets import Rect, RenderTargets, aim, color_of
from renderer.render.resolved import ResolvedFrame
from renderer.scene.color import linear_from_bytes, srgb_bytes
from renderer.scene.kinds import Vec4
from renderer.scene.scene import Scene


class Picture(NamedTuple):
    """One tile of a picture. What was not drawn of it is the scene's background."""

    tile: Rect
    rect: Rect  # the part that was drawn
    target: moderngl.Framebuffer  # holds that at its bottom left, with straight alpha
    remaining: int  # samples still to be drawn


def resolve_samples(
    frame: ResolvedFrame,
    targets: RenderTargets,
    sources: list[moderngl.Framebuffer],
    samples: int,
    linear: bool,
    rect: Rect,
) -> moderngl.Framebuffer:
    """Return the picture. Between them, the sources hold the sum of so many samples."""
    target = targets.get("picture", "float" if linear else "srgb")
    aim(target, (0, 0, rect.width, rect.height))
    frame.gpu.ctx.enable_only(0)
    frame.gpu.programs.run_screen(
        "resolve",
        (
            ("RENDERER_SAMPLES", max(sources[0].samples, 1)),
            ("RENDERER_SOURCES", len(sources)),
            ("RENDERER_TONE_MAP", frame.scene.tone_map),
            ("RENDERER_BACKGROUND_MAP", frame.scene.background_map is not None),
        ),
        **{f"u_Source{number}": color_of(source) for number, source in enumerate(sources)},
        u_Weight=1 / samples,
        u_Gain=2**frame.scene.exposure,
        u_Background=background_of(frame.scene, linear),
        **_background_map(frame, rect),
    )
    return target


def _background_map(frame: ResolvedFrame, tile: Rect) -> dict[str, Any]:
    """Scale the picture until it covers the frame, and centre it."""
    if frame.scene.background_map is None:
        return {}
    texture = frame.gpu.textures.parameter(frame.scene.background_map.replace(clamp=True), "color")
    covered = np.multiply(texture.size, max(np.divide(frame.size, texture.size)))  # in pixels
    start = np.add((tile.x, tile.y), (covered - frame.size) / 2)
    return {"u_BackgroundMap": texture, "u_BackgroundPlace": (*(1 / covered), *(start / covered))}


def background_of(scene: Scene, linear: bool) -> Vec4:
    # Rounded as the picture will be, so that the part that is drawn matches the fill around it on
    # every driver.
    return scene.background if linear else linear_from_bytes(srgb_bytes(scene.background))
