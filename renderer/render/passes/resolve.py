"""The last pass: average the samples, expose, tone map, and add the background."""

from typing import Any

import moderngl
import numpy as np

from renderer.gpu.targets import Rect, color_of
from renderer.render.state import FrameState
from renderer.scene.color import linear_from_bytes, srgb_bytes
from renderer.scene.kinds import Vec4
from renderer.scene.scene import Scene


def resolve(
    frame: FrameState, sources: list[moderngl.Framebuffer], samples: int, linear: bool, tile: Rect
) -> None:
    """Draw into the current framebuffer.

    Between them, the sources hold the sum of so many samples.
    """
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
        **_background_map(frame, tile),
    )


def _background_map(frame: FrameState, tile: Rect) -> dict[str, Any]:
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
