"""A camera's matrices: making a view, and reading those of other programs.

All act on column vectors.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from renderer.errors import SettingError
from renderer.scene.kinds import Vec3

_ROUNDING = 0.02  # how far from orthonormal a rotation can be once it is written to two decimals
_NOISE = 1e-6  # relative; what arithmetic leaves in place of a zero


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
        other_up = (0, 0, -math.copysign(1, np.dot(up, back))) if abs(back[2]) < 0.9 else (0, 1, 0)
        right = _cross(other_up, back)
    right = _unit(right)
    x, y, z = eye.tolist()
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


def rigid_parts(name: str, matrix: ArrayLike) -> tuple[Array, Array]:
    """Return the rotation and the translation of a 3 x 4 or 4 x 4 matrix."""
    numbers = _as_matrix(matrix)
    expected = f"{name}: expected a rotation and a translation, as 3 x 4 or 4 x 4"
    if numbers.shape not in ((3, 4), (4, 4)):
        raise SettingError(expected)
    if not np.allclose(numbers[3:], (0, 0, 0, 1), atol=_NOISE):
        raise SettingError(f"{expected}; if the translation is in the last row, transpose it")
    left, stretches, right = np.linalg.svd(numbers[:3, :3])
    if not np.allclose(stretches, 1, atol=_ROUNDING):
        raise SettingError(f"{expected}; this one also scales or shears")
    rotation = left @ right  # the nearest true one
    if np.linalg.det(rotation) < 0:
        raise SettingError(f"{name}: expected a rotation, not a mirror image; is one axis negated?")
    return rotation, numbers[:3, 3]


def normalized_intrinsics(matrix: ArrayLike) -> Array:
    """Return OpenCV's K with a last entry of 1. Any multiple of it is the same camera."""
    k = _as_matrix(matrix)
    if k.shape == (3, 3) and k[2, 2]:
        k = k / k[2, 2]
        focal = min(k[0, 0], k[1, 1])
        zeros = k[0, 1] / (focal or 1), k[1, 0] / (focal or 1), k[2, 0], k[2, 1]
        if focal > 0 and np.allclose(zeros, 0, atol=_NOISE):
            return np.asarray(k)
    raise SettingError(
        "intrinsics: expected a 3 x 3 matrix with positive focal lengths and no skew, "
        "and the centre in its last column"
    )


class Frustum(NamedTuple):
    """What an OpenGL projection shows. Under perspective the half sizes are those at distance 1."""

    half_width: float
    half_height: float
    shift: tuple[float, float]  # of the picture, in widths and heights
    near: float
    far: float  # may be infinite
    is_perspective: bool

    def matrix(self) -> Array:
        near, far = self.near, self.far
        clip_from_camera = np.diag([1 / self.half_width, 1 / self.half_height, 0, 0])
        if self.is_perspective:
            slope = (1 + near / far) / (1 - near / far)
            clip_from_camera[2:] = (0, 0, -slope, -near * (slope + 1)), (0, 0, -1, 0)
        else:
            depth = far - near
            clip_from_camera[2:] = (0, 0, -2 / depth, -(far + near) / depth), (0, 0, 0, 1)
        clip_from_camera[:2] += 2 * np.outer(self.shift, clip_from_camera[3])
        return clip_from_camera

    @classmethod
    def of_matrix(cls, matrix: ArrayLike) -> "Frustum":
        m = _as_matrix(matrix)
        if m.shape == (4, 4) and min(m[0, 0], m[1, 1]) > 0 and m[2, 2] < 0:
            frustum = cls._nearest_to(m)
            is_ordered = (0 if frustum.is_perspective else -math.inf) < frustum.near < frustum.far
            if is_ordered and np.allclose(frustum.matrix(), m, atol=_NOISE):
                return frustum
        raise SettingError(
            "projection: expected OpenGL's 4 x 4 perspective or orthographic matrix, whose last "
            "row is 0, 0, -1, 0 or 0, 0, 0, 1; if that is its last column, transpose it"
        )

    @classmethod
    def _nearest_to(cls, m: Array) -> "Frustum":
        is_perspective = bool(m[3, 2] < -0.5)
        scale, offset = m[2, 2:].tolist()  # of depth
        if is_perspective:
            near = offset / (scale - 1)
            far = offset / (scale + 1) if scale < -1 else math.inf
        else:
            near, far = (offset + 1) / scale, (offset - 1) / scale
        right, up = (m[:2] @ m[3] / 2).tolist()
        return cls(
            half_width=1 / m[0, 0],
            half_height=1 / m[1, 1],
            shift=(right, up),
            near=near,
            far=far,
            is_perspective=is_perspective,
        )


def _as_matrix(value: object) -> Array:
    """Return an empty array for anything but finite numbers."""
    try:
        numbers = np.asarray(value, float)
    except (TypeError, ValueError):
        return np.empty(0)
    return numbers if np.isfinite(numbers).all() else np.empty(0)
