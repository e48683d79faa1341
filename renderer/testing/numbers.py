"""Comparing a pass by its numbers.

As a picture it would lose most of them: depth, for one, is scaled to fit.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import SettingError
from renderer.headless.pass_pictures import picture_of
from renderer.testing.across_drivers import real_changes
from renderer.testing.comparison import RTOL, Comparison

# Across drivers, the relative difference that counts as one level of a picture does. A texture has
# only 8 bits.
_LEVEL = {
    "depth": 2e-4,
    "position": 2e-4,
    "uv": 1e-3,
    "normal": 0.01,
    "linear": 0.015,
    "albedo": 0.015,
    "values": 0.015,
}
_SPECKS = 8  # more than in a picture, since here a sliver that one driver hits fills its pixel
_DARK = 0.1  # below this, light is compared absolutely
_NOT_FINITE = 1e9  # what such a number is compared as, once it is known that both have one there


@dataclass(frozen=True, eq=False, repr=False)
class NumberComparison(Comparison):
    name: str
    numbers: tuple[NDArray[Any], NDArray[Any]]  # expected and actual

    def __repr__(self) -> str:
        expected, actual = self.numbers
        if expected.shape != actual.shape:
            return f"{self.name}: the shapes differ: expected {expected.shape}, got {actual.shape}"
        if not self.count:
            return f"{self.name}: {super().__repr__()}"
        with np.errstate(invalid="ignore"):
            errors = np.atleast_3d(np.abs(actual.astype(float) - expected)).max(axis=2)
        expected, actual = (
            each[:, :, 0] if each.shape[2:] == (1,) else each for each in self.numbers
        )
        y, x = np.unravel_index(np.argmax(np.where(self.changed, errors, -1)), errors.shape)
        return (
            f"{self.name}: {self._how_many()}, by {errors[y, x]:.3g} at most, {self._where()}\n"
            f"worst at x {x}, y {y}: expected {expected[y, x]!s}, got {actual[y, x]!s}"
        )


def compare_numbers(
    name: str,
    expected: NDArray[Any],
    actual: NDArray[Any],
    *,
    same_driver: bool = False,
    rtol: float = RTOL,
    max_pixels: int = 0,
    exact: bool = False,
) -> NumberComparison:
    """Compare two arrays of the pass `name`. Relative differences of up to `rtol` never count."""
    if not (rtol >= 0 and max_pixels >= 0):
        raise SettingError("rtol and max_pixels must be 0 or more")
    shape = max(expected.shape[0], actual.shape[0]), max(expected.shape[1], actual.shape[1])
    differs = changed = np.full(shape, expected.shape != actual.shape)
    if expected.shape == actual.shape:
        before, after = (np.moveaxis(np.atleast_3d(values), 2, 0) for values in (expected, actual))
        unequal = (before != after) & ~(np.isnan(before) & np.isnan(after))
        differs = changed = np.asarray(unequal.any(axis=0))
        if differs.any() and not exact:
            not_finite = (unequal & ~(np.isfinite(before) & np.isfinite(after))).any(axis=0)
            changed = not_finite | _beyond_noise(name, before, after, same_driver, rtol)
    passed = expected.shape == actual.shape and np.count_nonzero(changed) <= max_pixels
    pictures = picture_of(name, expected), picture_of(name, actual)
    levels = np.where(changed, 255, differs).astype(np.uint8)
    return NumberComparison(*pictures, levels, changed, bool(passed), name, (expected, actual))


def _beyond_noise(
    name: str, before: NDArray[Any], after: NDArray[Any], same_driver: bool, rtol: float
) -> Any:
    # Such as millimetres, or an object's number, where even a step of 1 may be a change.
    if name == "values" and len(before) == 1 and before.dtype.kind != "f":
        moved = np.abs(after.astype(float) - before)[0] > rtol * np.abs(before[0].astype(float))
        if same_driver:
            return moved
        return moved & real_changes(before.astype(float), after.astype(float), 0, _SPECKS)
    # Numbers of objects or parts, any two of which are as far apart as can be.
    if name not in _LEVEL:
        if same_driver:
            return (before != after).any(axis=0)
        return real_changes(255 * before, 255 * after, 0, _SPECKS)
    before, after = _relative(name, before, before), _relative(name, after, before)
    if same_driver:
        return np.abs(after - before).max(axis=0) > rtol
    level = max(rtol, _LEVEL[name])
    return real_changes(before / level, after / level, 1, _SPECKS)


def _relative(name: str, values: NDArray[Any], expected: NDArray[Any]) -> Any:
    """Put values on a scale where a difference is a relative one: of the value itself, of the
    scene's size, or of 1.
    """
    values = np.nan_to_num(
        values.astype(float), nan=_NOT_FINITE, posinf=_NOT_FINITE, neginf=-_NOT_FINITE
    )
    drawn = expected[:, expected.any(axis=0) & np.isfinite(expected).all(axis=0)]
    if name in ("linear", "albedo"):
        return np.arcsinh(values / _DARK)  # a logarithm that goes through 0
    if name == "values" and drawn.size:
        # Of the value itself, or of the range if that is less, as it is in a depth buffer.
        typical = np.median(np.abs(drawn[drawn != 0]).astype(float))
        spread = np.ptp(drawn.astype(float))
        return np.arcsinh(values / (typical * _DARK)) + values / max(spread, typical / 100)
    if name == "depth" and drawn.size:
        return np.arcsinh(values / (np.abs(drawn).min() / 10))
    if name == "position" and drawn.size:
        return values / (np.ptp(drawn, axis=1).max() or 1)
    return values
