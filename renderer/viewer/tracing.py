"""Indirect light in the window. It takes seconds, so it is worked out a little at a time, between events."""

from collections.abc import Iterator

from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.output.samples import is_path_traced
from renderer.render.state import FrameState

_EVERY = 8  # samples, at most, from one picture to the next


def has_rays_to_cast(frame: FrameState) -> bool:
    if frame.scene.indirect != "radiosity":
        return is_path_traced(frame.scene)
    from renderer.render.trace.radiosity import is_solved

    return not is_solved(frame)


def samples_of_step(frame: FrameState, step: int) -> slice:
    """Return the samples that a step of refining draws. Denoising is slow, so traced steps grow."""
    if not is_path_traced(frame.scene):
        return slice(step, step + 1)
    return slice(0, 2**step if step < _EVERY.bit_length() else _EVERY * (step - _EVERY.bit_length() + 2))


def cast_rays(frame: FrameState, targets: RenderTargets, step: int) -> Iterator[str]:
    """Do what a step needs before it can be drawn. After each short draw, yield how far that is, in words."""
    from renderer.render.trace import path, radiosity

    if frame.scene.indirect == "radiosity":
        yield from (f"gathering light, {share:.0%}" for share in radiosity.solve(frame))
        return
    total, rect = path.path_samples(frame.scene), frame.renderer.shortcuts.crop(frame, Rect(0, 0, *frame.size))
    count = min(samples_of_step(frame, step).stop, total)
    yield from (f"{done} of {total} samples" for done in path.trace_paths(frame, targets, rect, count))
