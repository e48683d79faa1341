"""The test scene: a ball of radius 1 under one light, and what Lambert's law says it looks like."""

import functools
from dataclasses import replace
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.formats.shapes import make_shape, shape_path
from renderer.glsl.inputs import Feeds
from renderer.glsl.program import surface_program
from renderer.gpu.device import Gpu
from renderer.gpu.program_cache import ShaderVersion
from renderer.render.draw_list import DrawCall
from renderer.render.feeds.values import Feeder
from renderer.render.pass_inputs import ShaderInputs, Uniforms
from renderer.render.resolved import Renderer, ResolvedFrame, Shortcuts, resolve
from renderer.render.uniforms import call_uniforms, frame_uniforms, view_uniforms
from renderer.scene.camera import Camera
from renderer.scene.lights import DirectionalLight, Light, PointLight, SpotLight
from renderer.scene.material import Material
from renderer.scene.placed_light import place_light
from renderer.scene.placement import Array, Bounds, world_from_object
from renderer.scene.scene import Object, Scene

SIDE = 32  # pixels
DIFFUSE = 0.7
DISTANCE = 6.0  # of the light, unless another is asked for
CLOSE = 2.0  # where a light is still seen that fades with the square of its distance
_EYE = np.array([0.0, 0.0, 4.0])
_FIELD_OF_VIEW = 36.0
_NOTHING = -1024.0  # what the picture is cleared to
# How the whole scene is turned and moved, and how far the ball is spun. Its mesh looks the same
# after each quarter turn.
MOTIONS = (
    ((0, 0, 0), (0, 0, 0), 0),
    ((50, 110, 75), (5, -3, 4), 90),
    ((-15, 30, 10), (0.3, 0.2, 0), -90),
    ((0, 90, 0), (-3, -2, 3), 0),  # from where the world's origin would make a highlight
)
STILL, FAR_AND_SPUN, NEAR_AND_SPUN, FAR_OFF = range(len(MOTIONS))
_TOWARDS_LIGHT = {"left": (-0.72, 0.36, 0.6), "right": (0.72, -0.36, 0.6)}


class Pose(NamedTuple):
    """As it stands, the ball's space is the world's, and the camera's is only shifted. So a light
    in the wrong space is nearly right, until the whole scene is moved.
    """

    side: str = "left"
    light_type: str | None = None
    motion: int = STILL
    distance: float = DISTANCE


class Ball:
    """Draws one version of some shaders. It leaves the framebuffer in use as it found it."""

    def __init__(self, gpu: Gpu, version: ShaderVersion) -> None:
        self._gpu, self.draws = gpu, 0
        text = surface_program(version.shaders, version.reader, "screen", (("LIGHT_COUNT", 1),))
        self._program = gpu.programs.link(text)
        self._program.hide_from_coverage()
        camera = Camera(eye=_EYE, target=(0, 0, 0), fov=_FIELD_OF_VIEW, near=1, far=20)
        scene = Scene(_ball(), camera=camera, lights=[])
        self._frame = resolve(Renderer(gpu, Shortcuts()), scene, (SIDE, SIDE))
        self._call = self._frame.calls[0]
        self._program.feed(version.options.feeds)
        self._vertices = gpu.meshes.upload(
            self._call.mesh, self._program, "triangles", "smooth", material=self._call.material
        )
        self._target = gpu.ctx.simple_framebuffer((SIDE, SIDE), dtype="f4")
        self._posed: dict[Pose, tuple[DrawCall, Uniforms, Feeder]] = {}
        self._feeds: Feeds | None = None

    def draw(self, feeds: Feeds, pose: Pose) -> Array:
        """Return the grey that the shader writes at each pixel of the ball, or -inf if nothing."""
        grey: Array = self.colors(feeds, pose).mean(axis=1)
        return grey

    def colors(self, feeds: Feeds, pose: Pose) -> Array:
        """Likewise, with a column for each of red, green and blue."""
        ctx, program = self._gpu.ctx, self._program
        if feeds is not self._feeds:
            program.feed(feeds)
        self._feeds, self.draws = feeds, self.draws + 1
        if pose not in self._posed:
            self._posed[pose] = self._arranged(pose)
        call, uniforms, feeder = self._posed[pose]
        program.bind(uniforms, feeder.values(call, program, uniforms))

        before = ctx.fbo
        self._target.use()
        self._target.clear(_NOTHING, _NOTHING, _NOTHING)
        ctx.enable_only(moderngl.CULL_FACE | moderngl.DEPTH_TEST)
        ctx.front_face, ctx.cull_face = "ccw", "back"
        self._vertices.render()
        pixels = np.frombuffer(self._target.read(components=4, dtype="f4"), np.float32)
        if before is not None:
            before.use()
        colors = pixels.reshape(-1, 4)[:, :3].astype(float)
        is_drawn = colors[:, 0] != _NOTHING
        # A picture that fills the frame is no ball, however it is lit.
        is_a_ball = not is_drawn[0]
        shown: Array = np.where(is_drawn[:, None] & is_a_ball, colors.clip(0), -np.inf)
        return shown[_surface()[0]]

    def forget(self) -> None:
        """Work everything out anew, after a change to the origin, or to which lamps get lights."""
        self._posed.clear()

    def _arranged(self, pose: Pose) -> tuple[DrawCall, Uniforms, Feeder]:
        moved, spun = _motion(pose.motion)
        still, center = self._frame.view, moved[:3, 3]
        view = still._replace(
            eye=(moved @ (*_EYE, 1))[:3],
            target=center,
            view_from_world=still.view_from_world @ np.linalg.inv(moved),
        )
        bounds = Bounds.of_box(center - 1, center + 1, 1)
        lights = [place_light(_light(pose), moved, bounds)]
        frame: ResolvedFrame = replace(self._frame, view=view, bounds=bounds, lights=lights)
        placing = moved @ spun
        call = replace(self._call, world_from_object=placing, normal_matrix=placing[:3, :3])
        shared = ShaderInputs(uniforms=frame_uniforms(frame) | view_uniforms(view))
        return call, call_uniforms(self._gpu, call, self._program, view, shared), Feeder(frame)


def lambert(pose: Pose) -> Array:
    """Return N.L at each pixel of the ball."""
    normals, towards = _surface()[1], np.array(_TOWARDS_LIGHT[pose.side])
    rays = pose.distance * towards - (pose.light_type != "directional") * normals
    cosines: Array = (normals * rays).sum(axis=1) / np.linalg.norm(rays, axis=1)
    return cosines.clip(0)


def _light(pose: Pose) -> Light:
    """It is placed by the scene's motion, as one that follows the camera is by the camera's."""
    towards = np.array(_TOWARDS_LIGHT[pose.side])
    light: Light = PointLight(position=pose.distance * towards)
    if pose.light_type == "directional":
        light = DirectionalLight(direction=-towards)
    elif pose.light_type == "spot":
        light = SpotLight(position=pose.distance * towards, direction=-towards)
    light.follow_camera = True
    return light


@functools.cache
def _ball() -> Object:
    """Its highlight is broad, so that an eye in the wrong space shows."""
    material = Material(diffuse=DIFFUSE, specular=0.3, shininess=12)
    return Object(make_shape(shape_path("sphere", 32)), material=material)


@functools.cache
def _motion(number: int) -> tuple[Array, Array]:
    rotate, translate, spin = MOTIONS[number]
    moved = Object(_ball().mesh, rotate=rotate, translate=translate)
    return world_from_object(moved), world_from_object(Object(_ball().mesh, rotate=(0, spin, 0)))


@functools.cache
def _surface() -> tuple[NDArray[np.intp], Array]:
    """Return the pixels that are well within the ball's outline, and its normal at each."""
    across = np.tan(np.radians(_FIELD_OF_VIEW / 2)) * ((np.arange(SIDE) + 0.5) * 2 / SIDE - 1)
    x, y = np.meshgrid(across, across)
    rays = np.column_stack([x.ravel(), y.ravel(), np.full(SIDE * SIDE, -1)])
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    nearest = -rays @ _EYE  # how far along each ray it passes closest to the centre
    half_chords = np.sqrt((1 - (_EYE @ _EYE - nearest**2)).clip(0))
    within = np.flatnonzero(half_chords > 0.3)
    return within, (_EYE + rays * (nearest - half_chords)[:, None])[within]
