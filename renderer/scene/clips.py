"""Animation clips: keyframes, and the values between them, as appendix C of the glTF 2.0
specification gives them.
"""

from typing import NamedTuple

import numpy as np

from renderer.geometry.transforms import slerp
from renderer.geometry.vectors import Floats


class Channel(NamedTuple):
    """How one property of one node changes."""

    node: int
    path: str  # "translation", "rotation", "scale" or "weights"
    interpolation: str  # "STEP", "LINEAR" or "CUBICSPLINE"
    times: Floats  # of the keyframes, in seconds
    # Keyframes x 1 x numbers; a spline's are x 3: the slope coming in, the value, the slope going
    # out.
    values: Floats

    def at(self, time: float) -> Floats:
        """Before the first keyframe and after the last, the value stays as it is there."""
        values = self.values[:, self.values.shape[1] // 2]
        after = int(np.searchsorted(self.times, time, side="right"))
        before = max(after - 1, 0)
        if after in (0, len(values)) or self.interpolation == "STEP":
            return np.asarray(values[before])
        span = self.times[after] - self.times[before]
        t = float((time - self.times[before]) / span)
        a, b = values[before], values[after]
        if self.interpolation == "CUBICSPLINE":
            return _hermite(a, span * self.values[before, 2], b, span * self.values[after, 0], t)
        return slerp(a, b, t) if self.path == "rotation" else np.asarray((1 - t) * a + t * b)


class Clip(NamedTuple):
    name: str
    channels: list[Channel]
    duration: float  # the time of its last keyframe


def _hermite(a: Floats, slope_a: Floats, b: Floats, slope_b: Floats, t: float) -> Floats:
    rise = 3 * t**2 - 2 * t**3
    return np.asarray(
        (1 - rise) * a + rise * b + (t**3 - 2 * t**2 + t) * slope_a + (t**3 - t**2) * slope_b
    )
