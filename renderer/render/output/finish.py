"""The picture as it is shown: the scene's samples, and then any post-processing, which needs all of
it at once.
"""

from collections.abc import Iterator, Sequence

import moderngl

from renderer.gpu import raw
from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.output.samples import Moments, Picture, draw_picture
from renderer.render.passes.post import draw_post, picture_for, with_surfaces
from renderer.render.passes.screen import screens_of, traits_in
from renderer.render.state import FrameState
from renderer.scene.color import encoded


def draw_finished(
    frame: FrameState,
    targets: RenderTargets,
    tiles: Sequence[Rect],
    *,
    linear: bool = False,
    moments: Moments | None = None,
    steps: slice = slice(None),
) -> Iterator[tuple[Rect, Picture]]:
    """Yield each part of the picture, and what was drawn in it. Use it before taking the next."""
    if not (chain := screens_of(frame).post):
        for tile in tiles:
            yield (
                tile,
                draw_picture(
                    frame, targets, tile=tile, linear=linear, moments=moments, steps=steps
                ),
            )
        return
    starts_linear = traits_in(frame)(chain[0].shaders).linear
    picture, remaining = gather(frame, targets, tiles, starts_linear, moments, steps)
    frame = with_surfaces(frame, targets, tiles, chain)
    whole = Rect(0, 0, *frame.size)
    yield whole, Picture(whole, draw_post(frame, targets, picture, chain, linear), remaining)


def draw_whole(frame: FrameState, targets: RenderTargets, steps: slice = slice(None)) -> Picture:
    """Draw the picture as one tile, for the window."""
    return next(draw_finished(frame, targets, [Rect(0, 0, *frame.size)], steps=steps))[1]


def needs_whole_picture(frame: FrameState) -> bool:
    return bool(screens_of(frame).post or frame.scene.watch)


def gather(
    frame: FrameState,
    targets: RenderTargets,
    tiles: Sequence[Rect],
    linear: bool,
    moments: Moments | None = None,
    steps: slice = slice(None),
) -> tuple[moderngl.Framebuffer, int]:
    """Return the tiles as one texture, and the number of samples that are still to be drawn."""
    whole, remaining = picture_for(frame, targets, 0, linear), 0
    background = frame.scene.background if linear else encoded(frame.scene.background)
    for tile in tiles:
        rect, drawn, remaining = draw_picture(
            frame, targets, tile=tile, linear=linear, moments=moments, steps=steps
        )
        if rect != tile:
            whole.clear(color=background, viewport=tile)
        with raw.srgb_encoding(frame.gpu.ctx, False):  # as they are stored
            frame.gpu.copy(drawn, rect._replace(x=0, y=0), whole, rect)
    return whole, remaining
