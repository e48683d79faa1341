"""Small scenes under one point light, drawn with a user's shaders just as a frame would be.

As they stand, the eye is at the origin and every matrix but the projection is the identity. All
spaces are then one, so a mistake in the lighting shows apart from any in the spaces.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.formats.shapes import make_shape, shape_path
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect, RenderTargets, aim, clear, read
from renderer.render.draw_meshes import draw_meshes
from renderer.render.frame import light_frame
from renderer.render.pass_inputs import Pass
from renderer.render.resolved import Renderer, ResolvedFrame, Shortcuts, resolve
from renderer.scene.camera import Camera
from renderer.scene.lights import PointLight
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Array, transform_points
from renderer.scene.scene import Object, Scene

SIDE = 64  # pixels
CENTER = np.array([0.0, 0, -4])
LIGHT_DISTANCE = 6.0
MATERIAL = Material(diffuse=0.6, specular=0.3, shininess=32)
_NOTHING = -1024.0  # what a picture is cleared to
_BALLS_FIELD, _FACETS_FIELD = 32.0, 1.0  # degrees


class Surface(NamedTuple):
    positions: Array
    normals: Array
    triangles: NDArray[Any]
    uvs: Array
    field_of_view: float


class Setup(NamedTuple):
    surface: Surface
    light: Array
    intensity: float = 1.0
    material: Material = MATERIAL
    eye: Array = np.zeros(3)
    # These two change how the scene is described, and not what is seen. The mesh is stored with the
    # inverse of `model`, its model matrix. The whole scene is then moved by `motion`.
    model: Array = np.eye(4)
    motion: Array = np.eye(4)
    size: float = 1.0  # of the whole scene


class Bench:
    """`shaded` is a scene with no objects, whose shaders and parameters are the ones on trial."""

    def __init__(self, gpu: Gpu, shaded: Scene) -> None:
        self._renderer, self._shaded = Renderer(gpu, Shortcuts()), shaded
        self.targets = RenderTargets(gpu.ctx)
        self._meshes: dict[tuple[object, ...], Mesh] = {}

    def frame(self, setup: Setup) -> ResolvedFrame:
        def placed(point: Array) -> Array:
            return np.asarray(transform_points(setup.motion, setup.size * point[None])[0])

        camera = Camera(eye=placed(setup.eye), target=placed(CENTER), up=setup.motion[:3, 1])
        camera.update(fov=setup.surface.field_of_view, near=0.5 * setup.size, far=50 * setup.size)
        model = Object(self._mesh(setup), matrix=setup.motion @ setup.model)
        model.material = setup.material
        light = PointLight(position=placed(setup.light), intensity=setup.intensity)
        scene = self._shaded.replace(objects=[model], camera=camera, lights=[light])
        return resolve(self._renderer, scene, (SIDE, SIDE))

    def draw(self, setup: Setup) -> Array:
        """Return the colours as the shader writes them, top row first, and -inf where none is."""
        frame, inputs = light_frame(self.targets, self.frame(setup))
        target = self.targets.get("bench", "float", depth=True, size=(SIDE, SIDE))
        aim(target, (0, 0, SIDE, SIDE))
        clear(target, (_NOTHING,) * 4)
        draw_meshes(frame, frame.calls, Pass("screen", frame.view, inputs))
        colors = read(target, Rect(0, 0, SIDE, SIDE))[::-1, :, :3].astype(float)
        return np.where(colors == _NOTHING, -np.inf, colors)

    def level(self, setup: Setup) -> float:
        """Return the grey in the middle of the picture."""
        middle = slice(SIDE // 2 - 1, SIDE // 2 + 1)
        return float(finite(self.draw(setup)[middle, middle]).mean())

    def _mesh(self, setup: Setup) -> Mesh:
        surface = setup.surface
        key = (
            surface.positions.tobytes(),
            surface.normals.tobytes(),
            setup.model.tobytes(),
            setup.size,
        )
        if key not in self._meshes:
            stored = transform_points(
                np.linalg.inv(setup.model).astype(float), setup.size * surface.positions
            )
            normals = unit(surface.normals @ setup.model[:3, :3])
            self._meshes[key] = Mesh(stored, surface.triangles, normals, surface.uvs)
        return self._meshes[key]


def finite(picture: Array) -> Array:
    return np.where(np.isfinite(picture), picture, 0)


def shown_as_picture(picture: Array) -> Array:
    """Return colours from 0 to 1, on a grey background."""
    return np.nan_to_num(np.where(picture < -1e30, 0.25, picture)).clip(0, 1)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


# ---- A ball ----


@functools.cache
def _ball(segments: int) -> Surface:
    mesh = make_shape(shape_path("sphere", segments))
    points, uvs = np.asarray(mesh.positions, float), np.asarray(mesh.uvs, float)
    return Surface(points + CENTER, points, mesh.triangles, uvs, _BALLS_FIELD)


def ball(towards_light: tuple[float, float, float], segments: int = 80) -> Setup:
    return Setup(_ball(segments), CENTER + LIGHT_DISTANCE * unit(np.array(towards_light)))


@functools.cache
def _rays() -> tuple[NDArray[np.bool_], Array]:
    across = math.tan(math.radians(_BALLS_FIELD / 2)) * ((np.arange(SIDE) + 0.5) * 2 / SIDE - 1)
    x, y = np.meshgrid(across, -across)
    rays = unit(np.dstack([x, y, np.full_like(x, -1)]))
    nearest = rays @ CENTER  # how far along each ray it passes closest to the centre
    half_chords = np.sqrt((1 - CENTER @ CENTER + nearest**2).clip(0))
    return half_chords > 0.25, rays * (nearest - half_chords)[..., None]


def on_the_ball() -> NDArray[np.bool_]:
    """Return the pixels that are well within its outline."""
    return _rays()[0]


def grey(picture: Array) -> Array:
    """Return one number for each of those."""
    return np.asarray(finite(picture[on_the_ball()]).mean(axis=1))


class Cosines(NamedTuple):
    """By geometry, at each of those pixels."""

    NoL: Array
    RoV: Array
    NoH: Array


def cosines(setup: Setup) -> Cosines:
    P = _rays()[1][on_the_ball()]
    N, L, V = P - CENTER, unit(setup.light - P), unit(-P)
    NoL, NoV = (N * L).sum(axis=1), (N * V).sum(axis=1)
    return Cosines(NoL, 2 * NoL * NoV - (L * V).sum(axis=1), (N * unit(L + V)).sum(axis=1))


def as_picture(greys: Array) -> Array:
    picture = np.full((SIDE, SIDE, 3), -np.inf)
    picture[on_the_ball()] = greys[:, None]
    return picture


# ---- A facet ----


def facet(eye_angle: float, light_angle: float, turn: float = 0, splay: float = 0) -> Setup:
    """Return a small square, with the eye and the light at some degrees from its normal.

    The light is in the mirror's plane, and then turned about the normal. `splay` leans the normals
    at its corners outwards, as on a coarse mesh of something round.
    """
    eye, light, around = np.radians([eye_angle, light_angle, turn])
    normal = np.array([math.sin(eye), 0, math.cos(eye)])
    along, across = np.array([math.cos(eye), 0, -math.sin(eye)]), np.array([0, 1.0, 0])
    sideways = math.cos(around) * along + math.sin(around) * across
    towards = math.cos(light) * normal + math.sin(light) * sideways
    corners = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    outwards = corners @ np.array([along, across])
    triangles = np.array([[0, 1, 2], [0, 2, 3]])
    normals = unit(normal + splay * outwards)
    surface = Surface(
        CENTER + 0.04 * outwards, normals, triangles, corners / 4 + 0.5, _FACETS_FIELD
    )
    return Setup(surface, CENTER + LIGHT_DISTANCE * towards)
