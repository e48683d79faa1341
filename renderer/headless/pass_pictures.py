"""A pass's numbers as a picture that a person can look at."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import SettingError
from renderer.scene.color import srgb_from_linear

_GOLDEN_TURN = 0.618034  # hues this far apart never come round to the same one


def picture_of(name: str, values: NDArray[Any]) -> NDArray[np.uint8]:
    """Return RGBA bytes. A data pass lies on black."""
    if name == "image":
        return values
    values = np.nan_to_num(values, posinf=1, neginf=0)
    if name == "values":
        shown = _stretched(np.atleast_3d(values).astype(float))
    elif name == "linear":
        shown = np.dstack([srgb_from_linear(values[:, :, :3]), np.clip(values[:, :, 3], 0, 1)])
    else:
        is_drawn = np.asarray(np.atleast_3d(values).any(axis=2))
        colors = _colors(name, values, is_drawn) * is_drawn[:, :, None]
        shown = np.dstack([colors, np.ones_like(is_drawn)])
    return np.asarray(np.clip(shown, 0, 1) * 255 + 0.5).astype(np.uint8)


def depth_in_steps(depth: NDArray[Any], steps_per_unit: float) -> NDArray[np.uint16]:
    """Return depth as a depth camera stores it: whole steps, with 0 where nothing is seen."""
    steps, is_drawn = np.rint(depth.astype(float) * steps_per_unit), depth != 0
    if not ((steps[is_drawn] >= 1) & (steps[is_drawn] <= 65535)).all():
        raise SettingError(
            f"depth16: depths from {depth[is_drawn].min():g} to {depth.max():g} do not fit 16 bits "
            f"at {steps_per_unit:g} steps a unit; give `depth_scale`, or write .npy or .exr"
        )
    return np.asarray(steps, np.uint16)


def _stretched(values: NDArray[Any]) -> NDArray[Any]:
    """Show numbers of no known meaning, from the lowest as black to the highest as white."""
    colors = values[:, :, np.minimum((0, 1, 2), values.shape[2] - 1)]
    share = (colors - colors.min()) / (np.ptp(colors) or 1)
    return np.dstack([share, np.ones(values.shape[:2])])


def _colors(name: str, values: NDArray[Any], is_drawn: NDArray[np.bool_]) -> NDArray[Any]:
    if name == "normal":
        return np.asarray(values * 0.5 + 0.5)
    if name == "albedo":
        return srgb_from_linear(values)
    if name == "uv":
        return np.dstack([np.where(values == 1, 1, values % 1), np.zeros_like(is_drawn)])
    if name in ("id", "part"):
        turns = np.arange(values.max() + 1)[:, None] * _GOLDEN_TURN + (0, 1 / 3, 2 / 3)
        palette = 0.6 + 0.35 * np.cos(2 * np.pi * turns)
        return np.asarray(palette[values])
    drawn = values[is_drawn]
    low, high = (drawn.min(axis=0), drawn.max(axis=0)) if len(drawn) else (0, 1)
    share = (values - low) / np.where(high > low, high - low, 1)
    if name == "position":
        return np.asarray(share)
    grey = 1 - 0.85 * share  # the nearest is white
    return np.dstack([grey] * 3)
