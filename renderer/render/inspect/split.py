"""How much of one pixel's light came straight from a source, and how much bounced on the way."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from renderer.gpu.targets import Rect, RenderTargets, read
from renderer.render.frame import Request, draw_tile
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placement import Array

_PATHS = 256


class Split(NamedTuple):
    """Linear RGB, before exposure and tone mapping."""

    direct: Array  # with what the surface itself gives off
    indirect: Array  # what the `indirect` view shows


def read_split(frame: ResolvedFrame, x: int, y: int) -> Split:
    """The pixel is counted from the top left."""
    indirect = read_traced_color(frame, x, y, view="indirect")
    return Split(read_traced_color(frame, x, y) - indirect, indirect)


def read_traced_color(
    frame: ResolvedFrame, x: int, y: int, view: Literal["shaded", "indirect"] = "shaded"
) -> Array:
    """Return one pixel's light. Under `path` it is the mean of paths through all of the pixel."""
    plain = frame.scene.replace(
        view=view,
        samples=_PATHS if frame.scene.indirect == "path" else 0,
        exposure=0,
        tone_map=False,
        denoise=False,
        wireframe="off",
        watch=None,
        background="transparent",
        background_map=None,
    )
    pixel = Rect(x, frame.size[1] - 1 - y, 1, 1)
    targets = RenderTargets(frame.gpu.ctx)
    drawn = draw_tile(replace(frame, scene=plain), targets, pixel, Request(linear=True))
    color = read(drawn.target, Rect(0, 0, 1, 1))[0, 0].astype(float)
    return np.asarray(color[:3] * color[3])
