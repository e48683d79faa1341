"""The data passes as arrays, top row first."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import RenderTargets, read
from renderer.render.draw_list import DrawCall
from renderer.render.passes.data import CHANNELS, draw_data, numbered_by_object, numbered_by_part
from renderer.render.resolved import ResolvedFrame
from renderer.render.tiles import tiles, within

Arrays = dict[str, NDArray[Any]]


def read_data(frame: ResolvedFrame, targets: RenderTargets, names: Collection[str]) -> Arrays:
    """Return the passes that are named, which one run over the geometry draws."""
    outputs = [name for name in CHANNELS if name in names]
    calls: Sequence[DrawCall]
    if "part" in names:
        calls, owners = numbered_by_part(frame)
    else:
        calls = numbered_by_object(frame) if "id" in names else frame.calls
    if "part" in names or "id" in names:
        outputs.append("number")
    arrays = _read(frame, targets, calls, outputs)

    if "part" in names:
        arrays["id"], arrays["part"] = (column.take(arrays["number"]) for column in owners.T)
    elif "id" in names:
        arrays["id"] = arrays["number"]
    # float64, since float32 would lose the detail so far out.
    if "position" in names and frame.origin.any():
        arrays["position"] = arrays["position"] + frame.origin * _coverage(frame, targets, calls)
    if "albedo" in names and any(call.shaders.frag for call in calls):
        arrays["albedo"] = _albedo_behind_own_shaders(frame, targets, calls)
    return {name: arrays[name] for name in names}


def _read(
    frame: ResolvedFrame, targets: RenderTargets, calls: Sequence[DrawCall], outputs: list[str]
) -> Arrays:
    width, height = frame.size
    arrays: Arrays = {}
    for name in outputs:
        dtype = np.int32 if name == "number" else np.float32
        arrays[name] = np.zeros((height, width, CHANNELS[name]), dtype)
    for tile in tiles(frame):
        rect = frame.renderer.shortcuts.crop(frame, tile)
        target = draw_data(frame, targets, rect, calls, outputs)
        for index, name in enumerate(outputs):
            channels = 1 if CHANNELS[name] == 1 else 4
            stored = read(target, rect._replace(x=0, y=0), index, channels)
            within(arrays[name], rect)[:] = stored[:, :, : CHANNELS[name]]
    return {
        name: array[:, :, 0] if CHANNELS[name] == 1 else array for name, array in arrays.items()
    }


def _albedo_behind_own_shaders(
    frame: ResolvedFrame, targets: RenderTargets, calls: Sequence[DrawCall]
) -> NDArray[Any]:
    """A user's fragment shader has no albedo, so the stock one gives the material's."""
    stock = [replace(call, shaders=call.shaders.without("frag")) for call in calls]
    albedo = _read(frame, targets, stock, ["albedo"])["albedo"]
    return np.asarray(albedo * _coverage(frame, targets, calls))


def _coverage(
    frame: ResolvedFrame, targets: RenderTargets, calls: Sequence[DrawCall]
) -> NDArray[np.bool_]:
    """Return height x width x 1, true where a surface is seen."""
    depth = _read(frame, targets, calls, ["depth"])["depth"]
    return np.asarray(depth[:, :, None] != 0)
