"""Where a scene is seen from."""

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from renderer.errors import SettingError
from renderer.scene.camera_matrices import (
    Array,
    Frustum,
    look_at,
    normalized_intrinsics,
    rigid_parts,
)
from renderer.scene.fields import Field, Numbers, OptionalField
from renderer.scene.kinds import Choice, Number, Size, Vec2, Vec3, Vector
from renderer.scene.settings import Settings, setting


class Camera(Settings):
    """Where a scene is seen from, and through what lens.

    Whatever is left out follows the scene, so `Camera()` frames the whole model.
    """

    eye: OptionalField[Vec3, Numbers] = setting(
        Vector(), "where the camera is; frames the model if not given", default=None
    )
    target: OptionalField[Vec3, Numbers] = setting(
        Vector(), "what it looks at; the model's centre if not given", default=None
    )
    up: Field[Vec3, Numbers] = setting(
        Vector(nonzero=True), "the direction that is up in the picture", default=(0.0, 1.0, 0.0)
    )
    orbit: Field[Vec2, Numbers] = setting(
        Vector(2), "with no eye: degrees round from +Z, and degrees above", default=(30.0, 20.0)
    )
    fov: float = setting(Number(0.01, 179), "vertical field of view, in degrees", default=30.0)
    projection: Literal["perspective", "orthographic"] = setting(
        Choice(("perspective", "orthographic")),
        "both show the same height at the target",
        default="perspective",
    )
    near: float | None = setting(
        Number(1e-30), "clipping distance; follows the scene if not given", default=None
    )
    far: float | None = setting(
        Number(1e-30), "clipping distance; follows the scene if not given", default=None
    )
    shift: Field[Vec2, Numbers] = setting(
        Vector(2), "moves the picture right and up, in widths and heights", default=(0.0, 0.0)
    )
    pixel_aspect: float = setting(Number(1e-3, 1e3), "a pixel's width over its height", default=1.0)
    aperture: float = setting(
        Number(0), "the lens's diameter in world units, for depth of field", default=0.0
    )
    focus: float | None = setting(
        Number(1e-30), "the distance that is sharp; the target's if not given", default=None
    )

    @classmethod
    def from_pose(cls, world_from_camera: ArrayLike, **settings: Any) -> "Camera":
        """Make a camera from its 4 x 4 pose. As in OpenGL, it looks along its -Z, with Y up.

        Its target is 1 unit ahead. `settings` are others of a camera's, such as `fov`.
        """
        rotation, eye = rigid_parts("pose", world_from_camera)
        return cls(eye=eye, target=eye - rotation[:, 2], up=rotation[:, 1], **settings)

    @classmethod
    def from_matrices(
        cls, world_from_camera: ArrayLike, clip_from_camera: ArrayLike, size: tuple[int, int]
    ) -> "Camera":
        """Make a camera from its pose and its OpenGL projection, for pictures of `size`."""
        rotation, eye = rigid_parts("pose", world_from_camera)
        frustum = Frustum.of_matrix(clip_from_camera)
        width, height = Size().parse(size)
        camera = cls(
            eye=eye,
            target=eye - rotation[:, 2],
            up=rotation[:, 1],
            pixel_aspect=frustum.half_width / frustum.half_height * height / width,
            shift=frustum.shift,
            # An orthographic box may start behind the eye. Ours then starts where the scene does.
            near=frustum.near if frustum.near > 0 else None,
            far=frustum.far if math.isfinite(frustum.far) else None,
        )
        if frustum.is_perspective:
            return camera.replace(fov=2 * math.degrees(math.atan(frustum.half_height)))
        distance = frustum.half_height / math.tan(math.radians(camera.fov) / 2)
        return camera.replace(projection="orthographic", target=eye - distance * rotation[:, 2])

    @property
    def pose(self) -> Array:
        """The 4 x 4 world-from-camera that `from_pose` takes."""
        return np.asarray(np.linalg.inv(look_at(*self._eye_and_target("pose"), self.up)), float)

    def projection_matrix(self, size: tuple[int, int]) -> Array:
        """Return the 4 x 4 clip-from-camera that `from_matrices` takes.

        Under perspective, a camera with no `far` has that plane at infinity.
        """
        is_perspective = self.projection == "perspective"
        if self.near is None or (self.far is None and not is_perspective):
            raise SettingError(
                "projection_matrix: this camera takes its clipping planes from the scene; "
                "give it some, as in `camera.replace(near=0.1, far=100)`"
            )
        if self.far is not None and self.far <= self.near:
            raise SettingError("camera: far must be beyond near")
        width, height = Size().parse(size)
        half_height = math.tan(math.radians(self.fov) / 2)
        if not is_perspective:
            half_height *= math.dist(*self._eye_and_target("projection_matrix"))
        return Frustum(
            half_width=half_height * width / height * self.pixel_aspect,
            half_height=half_height,
            shift=self.shift,
            near=self.near,
            far=self.far or math.inf,
            is_perspective=is_perspective,
        ).matrix()

    @classmethod
    def from_opencv(
        cls, intrinsics: ArrayLike, camera_from_world: ArrayLike, size: tuple[int, int]
    ) -> "Camera":
        """Make the camera that projects as OpenCV does, for pictures of `size` (width, height).

        `intrinsics` is the 3 x 3 matrix K, and `camera_from_world` is [R | t], 3 x 4 or 4 x 4. In
        OpenCV X is right, Y down and Z forward, and pixel centres have whole coordinates.
        """
        (focal_x, _, center_x), (_, focal_y, center_y), _ = normalized_intrinsics(intrinsics)
        rotation, translation = rigid_parts("camera_from_world", camera_from_world)
        width, height = Size().parse(size)
        eye = -rotation.T @ translation
        return cls(
            eye=eye.tolist(),
            target=eye + rotation[2],
            up=-rotation[1],
            fov=2 * math.degrees(math.atan(height / 2 / focal_y)),
            pixel_aspect=focal_y / focal_x,
            shift=((center_x + 0.5) / width - 0.5, 0.5 - (center_y + 0.5) / height),
        )

    def to_opencv(self, size: tuple[int, int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the 3 x 3 intrinsics and the 4 x 4 camera-from-world that `from_opencv` takes."""
        if self.projection != "perspective":
            raise SettingError("to_opencv: OpenCV has no orthographic camera")
        view_from_world = look_at(*self._eye_and_target("to_opencv"), self.up)
        width, height = Size().parse(size)
        focal_y = height / 2 / math.tan(math.radians(self.fov) / 2)
        focal_x = focal_y / self.pixel_aspect
        center_x = (0.5 + self.shift[0]) * width - 0.5
        center_y = (0.5 - self.shift[1]) * height - 0.5
        intrinsics = np.array([[focal_x, 0, center_x], [0, focal_y, center_y], [0, 0, 1]])
        opencv_from_view = np.diag([1.0, -1.0, -1.0, 1.0])
        return intrinsics, opencv_from_view @ view_from_world

    def _eye_and_target(self, asked_for: str) -> tuple[Array, Array]:
        if self.eye is None or self.target is None:
            raise SettingError(
                f"{asked_for}: this camera takes its eye or target from the scene; "
                "use `frame.camera`"
            )
        return np.array(self.eye), np.array(self.target)
