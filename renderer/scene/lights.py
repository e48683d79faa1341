"""Light sources. The ambient light is a setting of the scene."""

from typing import ClassVar, NamedTuple

from renderer.errors import SettingError
from renderer.scene.fields import ColorLike, Field, Numbers
from renderer.scene.kinds import Color, Flag, Number, Vec3, Vector
from renderer.scene.settings import Settings, setting

MAX_LIGHTS = 16


class Cone(NamedTuple):
    """Degrees from the axis. The light is full within `inner`, and gone at `outer`."""

    inner: float
    outer: float


class Beam(NamedTuple):
    """How a light shines, whatever its type. Drawing knows nothing else of its shape."""

    position: Vec3 | None = None  # None is infinitely far away
    direction: Vec3 | None = None  # None is every way
    attenuation: Vec3 = (1.0, 0.0, 0.0)
    cone: Cone | None = None
    range: float | None = None  # past which it gives no light


class Light(Settings):
    """What all lights have in common. A new type is a subclass with a `beam` of its own."""

    type: ClassVar[str]

    color: Field[Vec3, ColorLike] = setting(Color(), "its colour", default=(1.0, 1.0, 1.0))
    intensity: float = setting(Number(0), "multiplies the colour", default=1.0)
    follow_camera: bool = setting(
        Flag(), "position and direction are the camera's: X right, Y up, Z backwards", default=False
    )
    shadow: bool = setting(Flag(), "casts a shadow when the scene's shadows are on", default=True)

    def beam(self) -> Beam:
        """Return how it shines, in the terms that all types of light share."""
        raise SettingError(f"lights: a {type(self).__name__} cannot be drawn, as it has no beam()")


class DirectionalLight(Light):
    """A light whose rays are parallel, as the sun's are."""

    type = "directional"

    direction: Field[Vec3, Numbers] = setting(
        Vector(nonzero=True), "the way that its light travels", default=(0.0, 0.0, -1.0)
    )

    def beam(self) -> Beam:
        """Return how it shines: along its direction, from infinitely far away."""
        return Beam(direction=self.direction)


class PointLight(Light):
    """A light that shines from one point in all directions, as a bare bulb does."""

    type = "point"

    position: Field[Vec3, Numbers] = setting(Vector(), "where it is", default=(0.0, 0.0, 0.0))
    attenuation: Field[Vec3, Numbers] = setting(
        Vector(nonzero=True, low=0),
        "c, l, q: light falls as 1 / (c + l d + q d^2)",
        default=(1.0, 0.0, 0.0),
    )
    range: float | None = setting(Number(1e-30), "it fades out towards this distance", default=None)

    def beam(self) -> Beam:
        """Return how it shines: every way from its position."""
        return Beam(position=self.position, attenuation=self.attenuation, range=self.range)


class SpotLight(PointLight):
    """A point light that is confined to a cone, with an edge that can be soft."""

    type = "spot"

    direction: Field[Vec3, Numbers] = setting(
        Vector(nonzero=True), "the axis of the cone", default=(0.0, 0.0, -1.0)
    )
    angle: float = setting(
        Number(0.1, 89), "degrees from the axis to the cone's edge", default=30.0
    )
    softness: float = setting(
        Number(0, 1), "the outer share of that angle, over which it fades", default=0.2
    )

    def beam(self) -> Beam:
        """Return how it shines: from its position, within its cone."""
        cone = Cone(inner=self.angle * (1 - self.softness), outer=self.angle)
        return super().beam()._replace(direction=self.direction, cone=cone)


LIGHT_TYPES: dict[str, type[Light]] = {
    kind.type: kind for kind in (DirectionalLight, PointLight, SpotLight)
}


def default_rig() -> list[Light]:
    """Return a warm key light from the upper left, and a cool fill from the right.

    Both follow the camera.
    """
    return [
        DirectionalLight(
            direction=(0.5, -0.65, -0.6), color=(1.0, 0.96, 0.9), intensity=0.85, follow_camera=True
        ),
        DirectionalLight(
            direction=(-0.8, 0.1, -0.55),
            color=(0.8, 0.88, 1.0),
            intensity=0.28,
            follow_camera=True,
            shadow=False,
        ),
    ]
