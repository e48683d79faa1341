"""A camera made concrete: framed on the scene, with its clipping planes and matrices."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from renderer.errors import SettingError
from renderer.geometry.matrices import matrix44
from renderer.scene.camera import Camera
from renderer.scene.camera_matrices import look_at as look_at
from renderer.scene.placement import Array, Bounds

_MARGIN = 1.08  # of the bounding sphere, when framing
# Of far over near. A 24-bit depth buffer tells distances apart to about this ratio over 16 million.
_ENOUGH, _TOO_DEEP, _NEAREST = 100, 1000, 1e6

# The distance from a ball, given its centre, to the nearest surface: up to a limit, and its radius.
DistanceToSurface = Callable[[Array, float, float], float]


class View(NamedTuple):
    eye: Array
    target: Array
    view_from_world: Array
    clip_from_view: Array
    near: float
    far: float
    perspective: bool
    # The depth buffer holds the logarithm of distance; see passes/depth.glsl.
    logarithmic: bool = False

    @property
    def clip_from_world(self) -> Array:
        # Quicker than @ on small matrices.
        matrix: Array = self.clip_from_view.dot(self.view_from_world)
        return matrix

    @property
    def world_from_view(self) -> Array:
        matrix = self.view_from_world.T.copy()
        matrix[3, :3], matrix[:3, 3] = 0, self.eye
        return matrix

    @property
    def view_from_clip(self) -> Array:
        return _inverse(np.asarray(self.clip_from_view, float).tobytes())

    @property
    def view_from_screen(self) -> Array:
        """Undo the projection, given clip coordinates whose z is 1 under perspective.

        There w is the depth, and z would say the same with far fewer digits.
        """
        matrix = np.array(self.clip_from_view, float)
        if self.perspective:
            matrix[2] = 0, 0, 0, 1
        return _inverse(matrix.tobytes())

    def rays(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Return origins and directions through normalised device coordinates.

        A step of 1 is a depth of 1.
        """
        in_view = (self.view_from_clip @ [x, y, np.zeros_like(x), np.ones_like(x)])[:2]
        right, up, back = self.view_from_world[:3, :3]
        across = np.outer(in_view[0], right) + np.outer(in_view[1], up)
        still = np.zeros_like(across)
        if self.perspective:
            return self.eye + still, across - back
        return self.eye + across, still - back

    def pixel_width(self, rows: int) -> float:
        """Return a pixel's width in a picture of so many rows; under perspective, at depth 1."""
        return float(2 / (self.clip_from_view[1, 1] * rows))

    def depth_span(self, bounds: Bounds) -> tuple[float, float]:
        """Return the least and greatest distance of `bounds` along the view axis."""
        return _depth_span(self.view_from_world, bounds)

    def extent(self, bounds: Bounds) -> tuple[list[float], list[float]]:
        """Return the lower left and upper right of where `bounds` can appear, from -1 to 1."""
        corners = self.clip_from_world.dot(bounds.corners.T)
        if min(corners[3].tolist()) <= 0:
            return [-1, -1], [1, 1]
        across = (corners[:2] / corners[3]).tolist()
        low = [max(min(values), -1) for values in across]
        high = [min(max(values), 1) for values in across]
        return low, high


@functools.lru_cache(16)
def _inverse(numbers: bytes) -> Array:
    """Every pass asks for the same few."""
    return np.asarray(np.linalg.inv(np.frombuffer(numbers).reshape(4, 4)), float)


def eye_and_target(camera: Camera, bounds: Bounds, aspect: float) -> tuple[Array, Array]:
    """Return the camera's own eye and target, or those that frame `bounds`."""
    target = bounds.center if camera.target is None else np.array(camera.target)
    if camera.eye is not None:
        return np.array(camera.eye), target
    narrower = min(aspect * camera.pixel_aspect, 1)  # the shorter side, over the height
    half_angle = math.atan(math.tan(math.radians(camera.fov) / 2) * narrower)
    radius = _MARGIN * (bounds.radius + math.dist(target, bounds.center))
    is_perspective = camera.projection == "perspective"
    distance = radius / (math.sin(half_angle) if is_perspective else math.tan(half_angle))
    around, above = map(math.radians, camera.orbit)
    back = np.array(
        [math.sin(around) * math.cos(above), math.sin(above), math.cos(around) * math.cos(above)]
    )
    return target + distance * back, target


def projection(
    half_width: float, half_height: float, near: float, far: float, perspective: bool
) -> Array:
    """Return clip-from-view. Under perspective the half sizes are those at distance 1."""
    if perspective:
        x, y = half_width * near, half_height * near
        matrix = matrix44.create_perspective_projection_from_bounds(-x, x, -y, y, near, far, float)
    else:
        x, y = half_width, half_height
        matrix = matrix44.create_orthogonal_projection(-x, x, -y, y, near, far, float)
    return np.asarray(matrix.T)


def view_of(
    camera: Camera,
    bounds: Bounds,
    aspect: float,
    reach: Bounds | None = None,
    clearance: DistanceToSurface | None = None,
) -> View:
    """Frame `bounds`, with clipping planes that hold `reach` if more than that is drawn."""
    eye, target = eye_and_target(camera, bounds, aspect)
    view_from_world = look_at(eye, target, camera.up)
    perspective = camera.projection == "perspective"
    half_height = math.tan(math.radians(camera.fov) / 2)
    if not perspective:
        half_height *= math.dist(eye, target)
    half_width = half_height * aspect * camera.pixel_aspect

    near, far = _depth_span(view_from_world, reach or bounds)
    # The planes must differ however far off the model is.
    slack = max(0.01 * bounds.radius, 1e-6 * abs(far))
    near, far = near - slack, far + slack
    if perspective:
        far = max(far, slack)
    logarithmic = False
    if camera.near is not None:
        near, far = camera.near, max(far, 2 * camera.near)
    elif perspective and near < far / _ENOUGH:
        # From inside the scene, the plane goes as far out as it can without touching a surface.
        x, y = (abs(2 * shift) + 1 for shift in camera.shift)
        to_corner = math.hypot(1, x * half_width, y * half_height)
        limit = far / _ENOUGH * min(to_corner, 4)
        free = clearance(eye, limit, camera.aperture / 2) if clearance else 0
        near = max(near, 0.95 * free / to_corner, far / _NEAREST)
        logarithmic = near < min(far, camera.far or far) / _TOO_DEEP
    if logarithmic:
        far *= 4  # or rounding could clip the farthest surface
    if camera.far is not None:
        if camera.near is not None and camera.far <= camera.near:
            raise SettingError("camera: far must be beyond near")
        far = camera.far
        if near >= far:
            near = far / 2

    clip_from_view = projection(half_width, half_height, near, far, perspective)
    if any(camera.shift):
        clip_from_view = shifted(clip_from_view, 2 * camera.shift[0], 2 * camera.shift[1])
    return View(eye, target, view_from_world, clip_from_view, near, far, perspective, logarithmic)


def shifted(clip_from_view: Array, x: float, y: float) -> Array:
    """Return a projection whose picture is moved by (x, y) in normalised device coordinates."""
    return clip_from_view + np.outer((x, y, 0, 0), clip_from_view[3])


def _depth_span(view_from_world: Array, bounds: Bounds) -> tuple[float, float]:
    zs = bounds.corners.dot(view_from_world[2]).tolist()  # negative in front of the eye
    middle = -sum(zs) / 8
    return max(-max(zs), middle - bounds.radius), min(-min(zs), middle + bounds.radius)
