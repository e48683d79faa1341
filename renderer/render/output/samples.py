"""A picture as the mean of its samples: drawn at once by the driver's multisampling, or else one
frame for each.
"""

from collections.abc import Callable
from typing import NamedTuple

import moderngl

from renderer.gpu.targets import ADD, Rect, RenderTargets, aim
from renderer.render.frame import draw_frame, draw_lighting
from renderer.render.passes.resolve import background_of, resolve
from renderer.render.passes.screen import canvas_covers, screens_of, traits_in
from renderer.render.state import FrameState
from renderer.scene.sampling import Sample, pattern, sample_count
from renderer.scene.scene import Scene

# The scene when the shutter has been open for a share of its time.
Moments = Callable[[float], Scene]
_HELD = 4  # so many samples are each kept in a target of their own; more are summed as they come


class Picture(NamedTuple):
    """The part of a picture that was drawn. The rest is the scene's background."""

    rect: Rect
    target: moderngl.Framebuffer  # holds it at its bottom left, with straight alpha
    remaining: int  # samples still to be drawn


def draw_picture(
    frame: FrameState,
    targets: RenderTargets,
    *,
    tile: Rect | None = None,
    linear: bool = False,
    moments: Moments | None = None,
    steps: slice = slice(None),
) -> Picture:
    """Draw a picture, or one tile of it, as sRGB bytes or as `linear` floats.

    When the samples are drawn one by one, `steps` picks some of them; a later call goes on from
    there.
    """
    tile = tile or Rect(0, 0, *frame.size)
    rect = tile if moments else frame.renderer.shortcuts.crop(frame, tile)
    targets.fit(rect.width, rect.height)
    if is_path_traced(frame.scene):
        return _draw_traced(frame, targets, rect, linear, moments, steps)
    plan = _plan(frame, linear, moments is not None)
    numbers = range(len(plan.samples))[steps]
    summed = len(plan.samples) > _HELD
    has_depth = bool(frame.draw_list.instances or frame.overlay_calls)
    held = [
        targets.get(f"color {number}", plan.format, depth=has_depth, samples=plan.multisamples)
        for number in range(1 if summed else numbers.stop)
    ]
    sources = [targets.get("sum", "float")] if summed else held
    if summed and numbers.start == 0:
        sources[0].clear()

    for number in numbers:
        sample, target = plan.samples[number], held[0 if summed else number]
        if moments:
            frame = frame.with_scene(moments(sample.moment), frame.size)
        if moments or number == numbers.start:
            frame = _with_radiosity(frame)
            lighting = draw_lighting(frame, targets)
        if not canvas_covers(frame):
            target.clear(color=background_of(frame.scene, linear) if plan.direct else None)
        draw_frame(frame, targets, lighting, target, rect, sample)
        if summed:
            frame.gpu.blend(target, sources[0], ADD, rect)

    if not plan.direct:
        target = _resolved(
            frame, targets, sources, max(plan.multisamples, numbers.stop), linear, rect
        )
    return Picture(rect, target, len(plan.samples) - numbers.stop)


def is_path_traced(scene: Scene) -> bool:
    """The other term views show what the rasteriser works with, and a bare wireframe has no surface
    to light.
    """
    is_lit = scene.view in ("shaded", "indirect") and scene.wireframe != "only" and not scene.watch
    return scene.indirect == "path" and is_lit


def _with_radiosity(frame: FrameState) -> FrameState:
    if frame.scene.indirect != "radiosity":
        return frame
    from renderer.render.trace.radiosity import with_radiosity

    return with_radiosity(frame)


def _draw_traced(
    frame: FrameState,
    targets: RenderTargets,
    rect: Rect,
    linear: bool,
    moments: Moments | None,
    steps: slice,
) -> Picture:
    from renderer.render.trace import path

    total = path.path_samples(frame.scene, moments is not None)
    count = range(total)[steps].stop
    list(path.trace_paths(frame, targets, rect, count, moments))
    return Picture(
        rect,
        _resolved(frame, targets, [path.traced_mean(targets, rect)], 1, linear, rect),
        total - count,
    )


def _resolved(
    frame: FrameState,
    targets: RenderTargets,
    sources: list[moderngl.Framebuffer],
    count: int,
    linear: bool,
    rect: Rect,
) -> moderngl.Framebuffer:
    target = targets.get("picture", "float" if linear else "srgb")
    aim(target, (0, 0, rect.width, rect.height))
    resolve(frame, sources, count, linear, rect)
    return target


class _Plan(NamedTuple):
    samples: tuple[Sample, ...]  # drawn one after another, and summed
    multisamples: int  # or drawn at once, by the driver
    format: str
    direct: bool  # what is drawn is already the picture


def _plan(frame: FrameState, linear: bool, moving: bool) -> _Plan:
    scene = frame.scene
    canvas = screens_of(frame).canvas
    # It has no edges to smooth, unless the user says so.
    canvas_alone = canvas and not scene.objects
    count = (
        1 if canvas_alone and scene.samples is None and not moving else sample_count(scene, moving)
    )
    see_through = any(map(frame.is_translucent, frame.calls)) or (
        canvas and traits_in(frame)(canvas.shaders).translucent
    )
    layered_or_blurred = see_through or moving or scene.camera.aperture
    bright = scene.exposure or scene.tone_map or layered_or_blurred  # light above 1 counts
    format_ = "float" if linear else "half" if bright else "srgb"
    # Drivers round a count up to one that they have, and shade once for all the samples of a pixel.
    # So a shader that writes its own depth, or a section, would leave jagged edges.
    one_by_one = layered_or_blurred or frame.view.logarithmic or scene.section or canvas_alone
    if count in (4, 8) and count <= frame.gpu.max_samples and not one_by_one:
        return _Plan(pattern(1), count, format_, direct=False)
    direct = count == 1 and not (bright or scene.ground or scene.background_map)
    if (
        direct
        and not linear
        and canvas
        and canvas_covers(frame)
        and not traits_in(frame)(canvas.shaders).linear
    ):
        format_ = "bytes"  # as post-processing and the window hold them, so a copy converts nothing
    return _Plan(pattern(count), 0, format_, direct)
