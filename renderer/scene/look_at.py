"""The view matrix of an eye that looks at a target."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from renderer.errors import SettingError
from renderer.scene.kinds import Vec3

Array = NDArray[np.float64]


def look_at(eye: Array, target: Array, up: tuple[float, float, float] = (0, 1, 0)) -> Array:
    """Return view-from-world. Looking straight along `up` is allowed."""
    # In plain floats: pyrr's takes a third of the time that Python may spend on a frame.
    back = (eye - target).tolist()
    if not any(back):
        raise SettingError("camera: eye and target are the same point")
    back = _unit(back)
    right = _cross(_unit(up), back)
    if math.hypot(*right) < 1e-6:
        right = _cross(
            (0, 0, -math.copysign(1, np.dot(up, back))) if abs(back[2]) < 0.9 else (0, 1, 0), back
        )
    right, (x, y, z) = _unit(right), eye.tolist()
    rows = [
        (*axis, -(axis[0] * x + axis[1] * y + axis[2] * z))
        for axis in (right, _cross(back, right), back)
    ]
    return np.array([*rows, (0, 0, 0, 1)])


def _unit(vector: Sequence[float]) -> Vec3:
    length = math.hypot(*vector)
    return vector[0] / length, vector[1] / length, vector[2] / length


def _cross(a: Sequence[float], b: Sequence[float]) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
