"""How much of one pixel's light came straight from a source, and how much bounced on the way."""

from typing import NamedTuple

from renderer.gpu.targets import Rect, RenderTargets, read
from renderer.render.output.samples import draw_picture
from renderer.render.state import FrameState
from renderer.scene.placement import Array

_PATHS = 256


class Split(NamedTuple):
    """Linear RGB, before exposure and tone mapping."""

    direct: Array  # with what the surface itself gives off
    indirect: Array  # what the `indirect` view shows


def read_split(frame: FrameState, x: int, y: int) -> Split:
    """The pixel is counted from the top left.

    Under `path` these are means of paths through all of it.
    """
    targets, pixel = RenderTargets(frame.gpu.ctx), Rect(x, frame.size[1] - 1 - y, 1, 1)
    plain = frame.scene.replace(
        exposure=0, tone_map=False, denoise=False, wireframe="off", watch=None
    )
    plain.update(
        background="transparent",
        background_map=None,
        samples=_PATHS if plain.indirect == "path" else 0,
    )
    parts = []
    for view in ("shaded", "indirect"):
        alone = frame.with_scene(plain.replace(view=view), frame.size)
        color = read(
            draw_picture(alone, targets, tile=pixel, linear=True).target, Rect(0, 0, 1, 1)
        )[0, 0]
        parts.append(color[:3].astype(float) * color[3])
    return Split(parts[0] - parts[1], parts[1])
