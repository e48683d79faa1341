"""`indirect = path`: the picture as the mean of paths through each pixel, denoised."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import moderngl

from renderer.gpu.targets import Rect, RenderTargets, aim, clear, color_of
from renderer.render.cache import cached, forget
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.path_tracing.guides import draw_guides
from renderer.render.path_tracing.jobs import Steps, finish, with_progress
from renderer.render.path_tracing.programs import TRACE, refuse_untraceable
from renderer.render.path_tracing.tracer import Tracer, pieces, warn_if_cut_short
from renderer.render.path_tracing.world import build_world
from renderer.render.resolved import ResolvedFrame
from renderer.scene.sampling import Moments, pattern, sample_count
from renderer.scene.scene import Scene

DEFAULT_SAMPLES = 32
# Of the denoiser's passes; the last smooths the grid that the wide ones leave.
_STRIDES = 1, 2, 4, 8, 1
_MARGIN = sum(_STRIDES) + 1  # pixels; as far as the denoiser reaches


def path_samples(scene: Scene, is_moving: bool = False) -> int:
    return max(sample_count(scene, is_moving), DEFAULT_SAMPLES if scene.samples is None else 1)


@dataclass
class _Progress:
    traced: int = 0  # samples in the sums
    shown: int = 0  # and in the mean


def traced_mean(targets: RenderTargets, rect: Rect) -> moderngl.Framebuffer:
    """Return what `trace_paths` leaves its result in: linear light, with premultiplied alpha."""
    return targets.get("path mean", "float", size=(rect.width, rect.height))


def trace_paths(
    frame: ResolvedFrame,
    targets: RenderTargets,
    rect: Rect,
    count: int,
    moments: Moments | None = None,
) -> Iterator[int]:
    """Bring part of a picture up to so many samples, from those that `targets` already holds.

    After each short draw, yield the number that are done.
    """
    refuse_untraceable(frame)
    if not moments:
        yield from with_progress(0, build_world(frame))
    region = _with_margin(rect, frame.size) if frame.scene.denoise else rect
    sums = targets.get("path sums", *["float"] * 4, "one float", size=(region.width, region.height))
    if _start(sums, frame, rect).traced > count:
        forget(sums)
    progress = _start(sums, frame, rect)

    total = path_samples(frame.scene, is_moving=moments is not None)
    tracer = None
    for number in range(progress.traced, count):
        if moments:
            tracer = _tracer(frame.with_scene(moments(pattern(total)[number].moment), frame.size))
        tracer = tracer or _tracer(frame)
        steps = tracer.add_sample(
            number, total, sums, u_Corner=(region.x, region.y), u_Spread=float(total > 1)
        )
        yield from with_progress(number, steps)
        progress.traced += 1
    if progress.shown != count:
        yield from with_progress(count, _average(frame, targets, sums, count, rect, region))
        draw_guides(frame, targets, rect, traced_mean(targets, rect))
        progress.shown = count
        warn_if_cut_short(sums)


@cached
def _start(sums: moderngl.Framebuffer, frame: ResolvedFrame, rect: Rect) -> _Progress:
    clear(sums)
    return _Progress()


def _tracer(frame: ResolvedFrame) -> Tracer:
    scene, view, camera = frame.scene, frame.view, frame.scene.camera
    half_height = math.tan(math.radians(camera.fov) / 2)
    uniforms = {
        "u_Lens": (camera.aperture / 2, camera.focus or math.dist(view.eye, view.target)),
        "u_GroundHeight": frame.bounds.low[1] - 1e-5 * frame.bounds.radius,  # under what is on it
        "u_ShowsSky": scene.skybox,
        "u_HalfView": (half_height * frame.size[0] / frame.size[1], half_height),
        "u_BouncedAlone": scene.view == "indirect",
    }
    inputs = ShaderInputs(uniforms, (("RENDERER_GROUND", int(scene.ground)),))
    return Tracer(frame, finish(build_world(frame)), "pixels", inputs, sun_in_sky=True)


def _average(
    frame: ResolvedFrame,
    targets: RenderTargets,
    sums: moderngl.Framebuffer,
    count: int,
    rect: Rect,
    region: Rect,
) -> Steps[None]:
    noisy, clean, albedo, shape, _ = sums.color_attachments
    uniforms = {
        "u_Noisy": noisy,
        "u_Clean": clean,
        "u_Albedo": albedo,
        "u_Shape": shape,
        "u_Count": count,
    }
    if frame.scene.denoise:
        source, target = (
            targets.get(f"denoised {k}", "float", "float", size=sums.size) for k in range(2)
        )
        yield from _run(frame, "denoise_start", source, u_Size=sums.size, **uniforms)
        pixel = frame.view.pixel_width(frame.size[1])
        shared = {
            "u_Size": sums.size,
            "u_PixelWidth": (0, pixel) if frame.view.perspective else (pixel, 0),
        }
        for stride in _STRIDES:
            light, guide = source.color_attachments
            yield from _run(
                frame, "denoise", target, u_Light=light, u_Guide=guide, u_Stride=stride, **shared
            )
            source, target = target, source
        uniforms["u_Light"] = color_of(source)
    margin = rect.x - region.x, rect.y - region.y
    mean = traced_mean(targets, rect)
    yield from _run(
        frame, "assemble", mean, u_Margin=margin, u_Denoised=frame.scene.denoise, **uniforms
    )


def _run(
    frame: ResolvedFrame, name: str, target: moderngl.Framebuffer, **uniforms: Any
) -> Steps[None]:
    for piece in pieces(frame.gpu, target.size, cheap=True):
        aim(target, piece)
        frame.gpu.ctx.enable_only(0)
        frame.gpu.programs.run_screen(str(TRACE / name), **uniforms)
        yield


def _with_margin(rect: Rect, size: tuple[int, int]) -> Rect:
    """The denoiser reads past a tile's edges, or they would show."""
    left, bottom, right, top = rect.corners
    left, bottom = max(left - _MARGIN, 0), max(bottom - _MARGIN, 0)
    right, top = min(right + _MARGIN, size[0]), min(top + _MARGIN, size[1])
    return Rect(left, bottom, right - left, top - bottom)
