"""Why a picture came out blank. The window and headless rendering both ask this."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.render.inspect.inputs import findings
from renderer.render.passes.screen import shaders_in_use
from renderer.render.resolved import ResolvedFrame
from renderer.scene.color import srgb_bytes
from renderer.scene.kinds import Vec4

_DARK, _FLAT = 12, 4  # levels of 255
_CULLED = "the picture is empty; only back faces may be in view, and --cull none shows them"
_BURNT_OUT = "the lights burn out most of the picture; a model's own may need --exposure -8 or so"
_OUT_OF_VIEW = "the picture is empty; every model is {}"


class Blank(NamedTuple):
    lines: list[str]
    is_error: bool = False  # nothing was drawn, and an input that nothing feeds is the likely cause


def may_be_blank(frame: ResolvedFrame) -> bool:
    """Say whether there is any cause that `why_blank` could name, without reading the picture."""
    if frame.scene.watch:
        return False
    causes = (_culls, _has_own_shaders, _has_unexposed_model_lights, _out_of_view)
    return any(cause(frame) for cause in causes)


def why_blank(frame: ResolvedFrame, arrays: Mapping[str, NDArray[Any]]) -> Blank | None:
    """Return None if the picture is not blank, or is so for a reason that the user can see."""
    if not may_be_blank(frame):
        return None
    if _has_unexposed_model_lights(frame) and _is_burnt_out(arrays, frame.scene.background):
        return Blank([_BURNT_OUT])
    if not (what := blankness(arrays, frame.scene.background)):
        return None
    lines = []
    if what == "empty" and (place := _out_of_view(frame)):
        lines = [_OUT_OF_VIEW.format(place)]
    elif what == "empty" and _culls(frame):
        lines = [_CULLED]
    if not _has_own_shaders(frame):
        return Blank(lines) if lines else None
    found = findings(frame)
    if what == "one flat colour" and not any(found):
        return None
    return Blank(lines + found.about_blank(what), is_error=what == "empty" and bool(found.unfed))


def _out_of_view(frame: ResolvedFrame) -> str | None:
    """Say where the box round the models is, if the camera sees no part of it."""
    if not frame.calls or frame.draw_list.moves_vertices:
        return None
    view = frame.view
    nearest, farthest = view.depth_span(frame.bounds)
    if farthest < view.near:
        is_behind = view.perspective and farthest <= 0
        return "behind the camera" if is_behind else "nearer than the camera's near plane"
    if nearest > view.far:
        return "beyond the camera's far plane"
    x, y, _, w = view.clip_from_world @ frame.bounds.corners.T
    is_past_a_side = np.array([x < -w, x > w, y < -w, y > w]).all(axis=1)
    return "outside the camera's field of view" if is_past_a_side.any() else None


def _culls(frame: ResolvedFrame) -> bool:
    """A single-sided model that is seen from behind draws nothing, with any shader."""
    return any(call.material.cull == "back" for call in frame.calls)


def _has_own_shaders(frame: ResolvedFrame) -> bool:
    return any(shaders.files for shaders in shaders_in_use(frame))


def _has_unexposed_model_lights(frame: ResolvedFrame) -> bool:
    """A model's lights are in lux and candela, and daylight is thousands of times too bright."""
    scene = frame.scene
    if not scene.lights or scene.view != "shaded" or "exposure" in vars(scene):
        return False
    return any(obj.mesh.rig and obj.mesh.rig.lights for obj in scene.objects)


def _is_burnt_out(arrays: Mapping[str, NDArray[Any]], background: Vec4) -> bool:
    """Say whether over half of what was drawn is clipped, in some channel."""
    if "image" not in arrays:
        return False
    pixels = arrays["image"][::4, ::4]
    drawn = pixels[(pixels != srgb_bytes(background)).any(axis=2)]
    clipped = (drawn[:, :3] == 255).any(axis=1)
    return bool(clipped.sum() > len(drawn) / 2)


def blankness(arrays: Mapping[str, NDArray[Any]], background: Vec4) -> str | None:
    """Return "empty", "black" or "one flat colour", if a frame is that.

    Blended edges do not count.
    """
    if "image" not in arrays:
        drawn = [
            (array != background if name == "linear" else array).any()
            for name, array in arrays.items()
        ]
        return "empty" if arrays and not any(drawn) else None
    image = arrays["image"]
    empty = np.array(srgb_bytes(background), np.uint8).view(np.uint32)
    for step in (max(len(image) // 24, 2), 1):  # most pictures are told from a few of their pixels
        pixels = image.view(np.uint32)[::step, ::step, 0]
        drawn_at = pixels != empty
        inner = pixels.ravel() if drawn_at.all() else pixels[_without_edges(drawn_at)]
        colors = inner.view(np.uint8).reshape(-1, 4)[:, :3]
        if _are_varied(colors):
            return None
    if not drawn_at.any():
        return "empty"
    if len(colors) < drawn_at.sum() / 2:  # too thin to tell
        return None
    return "one flat colour" if colors.any() else "black"


def _are_varied(colors: NDArray[np.uint8]) -> bool:
    if not len(colors) or colors.max() < _DARK:
        return False
    return any(channel.max() - channel.min() >= _FLAT for channel in colors.T)


def _without_edges(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    for _ in range(2):  # rows, then columns
        inner = mask.copy()
        inner[1:] &= mask[:-1]
        inner[:-1] &= mask[1:]
        mask = inner.T
    return mask
