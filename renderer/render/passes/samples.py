"""Where the samples of a picture go: into the driver's multisampling, or into a frame each."""

from collections.abc import Iterator
from typing import NamedTuple

import moderngl

from renderer.gpu.targets import ADD, Rect, RenderTargets, clear
from renderer.render.passes.resolve import background_of, resolve_samples
from renderer.render.passes.screen import canvas_covers
from renderer.render.resolved import ResolvedFrame
from renderer.scene.sampling import CameraSample, pattern, sample_count

_HELD = 4  # so many samples are each kept in a target of their own; more are summed as they come


class SamplePlan(NamedTuple):
    samples: tuple[CameraSample, ...]  # drawn one after another
    multisamples: int  # or drawn at once, by the driver
    format: str
    is_direct: bool  # what is drawn is already the picture
    has_depth: bool


class Samples:
    """The samples of one part of a picture."""

    def __init__(
        self,
        frame: ResolvedFrame,
        targets: RenderTargets,
        rect: Rect,
        linear: bool,
        plan: SamplePlan,
    ) -> None:
        self._frame = frame
        self._targets = targets
        self._rect = rect
        self._linear = linear
        self._plan = plan
        self._is_covered = canvas_covers(frame)
        self._is_summed = len(self._plan.samples) > _HELD
        self._drawn = 0

    @property
    def remaining(self) -> int:
        return len(self._plan.samples) - self._drawn

    def each(self, steps: slice) -> Iterator[tuple[CameraSample, moderngl.Framebuffer]]:
        """Yield some of the samples, each with a cleared target to draw it into."""
        frame, plan = self._frame, self._plan
        numbers = range(len(plan.samples))[steps]
        if self._is_summed and numbers.start == 0:
            clear(self._sum())
        background = background_of(frame.scene, self._linear) if plan.is_direct else None
        for number in numbers:
            target = self._held(0 if self._is_summed else number)
            if not self._is_covered:
                clear(target, background)
            yield plan.samples[number], target
            if self._is_summed:
                frame.gpu.blend(target, self._sum(), ADD, self._rect)
        self._drawn = numbers.stop

    def resolved(self) -> moderngl.Framebuffer:
        """Return the picture that the samples so far make."""
        if self._plan.is_direct:
            return self._held(0)
        sources = [self._sum()] if self._is_summed else list(map(self._held, range(self._drawn)))
        count = max(self._plan.multisamples, self._drawn)
        return resolve_samples(self._frame, self._targets, sources, count, self._linear, self._rect)

    def _held(self, number: int) -> moderngl.Framebuffer:
        plan = self._plan
        name = f"color {number}"
        return self._targets.get(name, plan.format, depth=plan.has_depth, samples=plan.multisamples)

    def _sum(self) -> moderngl.Framebuffer:
        return self._targets.get("sum", "float")


def plan_samples(
    frame: ResolvedFrame, linear: bool, is_moving: bool, is_smooth: bool
) -> SamplePlan:
    """`is_smooth` says that a shortcut will draw all the samples of the opaque pass at once."""
    scene, canvas = frame.scene, frame.screens.canvas
    canvas_traits = canvas and frame.traits(canvas.shaders)
    is_canvas_alone = bool(canvas and not scene.objects)
    count = sample_count(scene, is_moving)
    if is_canvas_alone and scene.samples is None and not is_moving:
        count = 1  # it has no edges to smooth

    is_layered = not is_smooth and any(map(frame.is_translucent, frame.calls))
    is_layered |= bool(canvas_traits and canvas_traits.translucent)
    is_blurred = bool(is_moving or scene.camera.aperture)
    keeps_light_above_one = scene.exposure or scene.tone_map or is_layered or is_blurred
    format_ = "half" if keeps_light_above_one else "srgb"
    if linear:
        format_ = "float"
    needs_resolving = keeps_light_above_one or scene.ground or scene.background_map
    if is_smooth:
        is_direct = not needs_resolving and scene.background[3] == 1
        return SamplePlan(pattern(1), 0, format_, is_direct=is_direct, has_depth=False)

    # Drivers round a count up to one that they have, and shade once for all the samples of a
    # pixel. So a shader that writes its own depth, or a section, would leave jagged edges.
    has_own_edges = frame.view.logarithmic or scene.section or is_canvas_alone
    is_offered = count in (4, 8) and count <= frame.gpu.max_samples
    has_depth = bool(frame.calls or frame.overlay_calls)
    if is_offered and not (is_layered or is_blurred or has_own_edges):
        return SamplePlan(pattern(1), count, format_, is_direct=False, has_depth=has_depth)

    is_direct = count == 1 and not needs_resolving
    is_plain_canvas = canvas_traits and not canvas_traits.linear and canvas_covers(frame)
    if is_direct and is_plain_canvas and not linear:
        format_ = "bytes"  # as post-processing and the window hold them, so a copy converts nothing
    return SamplePlan(pattern(count), 0, format_, is_direct=is_direct, has_depth=has_depth)
