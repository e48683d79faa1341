"""Indirect light in the window.

It takes seconds, so it is worked out a little at a time, between events.
"""

from collections.abc import Iterator
from typing import Literal

from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.resolved import ResolvedFrame
from renderer.scene.sampling import is_path_traced
from renderer.viewer.pace import elements_in

_EVERY = 8  # samples, at most, from one picture to the next
_FEW = 20_000  # triangles; their tree takes about a frame to build


def has_rays_to_cast(frame: ResolvedFrame) -> bool:
    if frame.scene.indirect != "radiosity":
        return is_path_traced(frame.scene)
    from renderer.render.path_tracing.radiosity import is_solved

    return not is_solved(frame)


def method_of_draft(frame: ResolvedFrame) -> Literal["ambient", "radiosity", "path"]:
    """A draft does not wait for a large scene's tree.

    It has the ambient term until that is built.
    """
    if frame.scene.indirect != "path" or elements_in([frame]) <= _FEW:
        return frame.scene.indirect
    from renderer.render.path_tracing.world import finished_world

    return "path" if finished_world(frame) else "ambient"


def samples_of_step(frame: ResolvedFrame, step: int) -> slice:
    """Return the samples that a step of refining draws. Denoising is slow, so traced steps grow."""
    if not is_path_traced(frame.scene):
        return slice(step, step + 1)
    doublings = _EVERY.bit_length() - 1
    if step <= doublings:
        return slice(0, 2**step)
    return slice(0, _EVERY * (1 + step - doublings))


def cast_rays(frame: ResolvedFrame, targets: RenderTargets, step: int) -> Iterator[str]:
    """Do what a step needs before it can be drawn.

    After each short draw, yield how far that is, in words.
    """
    from renderer.render.path_tracing import path, radiosity

    if frame.scene.indirect == "radiosity":
        yield from (f"gathering light, {share:.0%}" for share in radiosity.solve(frame))
        return
    total = path.path_samples(frame.scene)
    rect = frame.renderer.shortcuts.crop(frame, Rect(0, 0, *frame.size))
    count = min(samples_of_step(frame, step).stop, total)
    for done in path.trace_paths(frame, targets, rect, count):
        yield f"{done} of {total} samples"
