"""Where a scene is seen from."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from renderer.errors import SettingError
from renderer.scene.fields import Field, Numbers, OptionalField
from renderer.scene.kinds import Choice, Number, Size, Vec2, Vec3, Vector
from renderer.scene.look_at import look_at
from renderer.scene.settings import Settings, setting


class Camera(Settings):
    """A camera as the user gave it. `renderer.scene.view` fills in what is left out."""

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
    def from_opencv(
        cls, intrinsics: ArrayLike, camera_from_world: ArrayLike, size: tuple[int, int]
    ) -> "Camera":
        """Make the camera that projects as OpenCV does, for pictures of `size` (width, height).

        `intrinsics` is the 3 x 3 matrix K, and `camera_from_world` is [R | t], 3 x 4 or 4 x 4. In
        OpenCV X is right, Y down and Z forward, and pixel centres have whole coordinates.
        """
        k, pose = np.asarray(intrinsics, float), np.asarray(camera_from_world, float)
        if k.shape != (3, 3) or k[0, 1] or min(k[0, 0], k[1, 1]) <= 0:
            raise SettingError(
                "intrinsics: expected a 3 x 3 matrix with positive focal lengths and no skew"
            )
        if pose.shape not in ((3, 4), (4, 4)) or not np.allclose(
            pose[:3, :3] @ pose[:3, :3].T, np.eye(3), atol=1e-3
        ):
            raise SettingError(
                "camera_from_world: expected a rotation and a translation, as 3 x 4 or 4 x 4"
            )
        if np.linalg.det(pose[:3, :3]) < 0:
            raise SettingError(
                "camera_from_world: expected a rotation, not a mirror image; is one axis negated?"
            )
        width, height = Size().parse(size)
        rotation, eye = pose[:3, :3], -np.linalg.solve(pose[:3, :3], pose[:3, 3])
        return cls(
            eye=eye.tolist(),
            target=eye + rotation[2],
            up=-rotation[1],
            fov=2 * math.degrees(math.atan(height / 2 / k[1, 1])),
            pixel_aspect=k[1, 1] / k[0, 0],
            shift=((k[0, 2] + 0.5) / width - 0.5, 0.5 - (k[1, 2] + 0.5) / height),
        )

    def to_opencv(self, size: tuple[int, int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the 3 x 3 intrinsics and the 4 x 4 camera-from-world that `from_opencv` takes."""
        if self.projection != "perspective":
            raise SettingError("to_opencv: OpenCV has no orthographic camera")
        if self.eye is None or self.target is None:
            raise SettingError(
                "to_opencv: this camera takes its eye or target from the scene; use `frame.camera`"
            )
        width, height = Size().parse(size)
        focal_y = height / 2 / math.tan(math.radians(self.fov) / 2)
        focal_x = focal_y / self.pixel_aspect
        center_x, center_y = (
            (0.5 + self.shift[0]) * width - 0.5,
            (0.5 - self.shift[1]) * height - 0.5,
        )
        intrinsics = np.array([[focal_x, 0, center_x], [0, focal_y, center_y], [0, 0, 1]])
        opencv_from_view = np.diag([1.0, -1.0, -1.0, 1.0])
        return intrinsics, opencv_from_view @ look_at(
            np.array(self.eye), np.array(self.target), self.up
        )
