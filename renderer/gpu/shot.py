"""A scene made ready to draw at one size: its draws, its view and its lights."""

import math
from typing import Any, NamedTuple

from renderer.errors import SettingError
from renderer.glsl.program import Macros
from renderer.gpu.device import Gpu
from renderer.gpu.overlays import overlay_objects
from renderer.gpu.stage import Draw
from renderer.scene.guides import light_pose
from renderer.scene.lights import MAX_LIGHTS, Light, default_rig
from renderer.scene.placement import Array, Bounds
from renderer.scene.scene import Scene
from renderer.scene.view import view_of

_RIG = default_rig()


class Rect(NamedTuple):
    """Pixels of a picture, counted from its bottom left."""

    x: int
    y: int
    width: int
    height: int


class Lamp(NamedTuple):
    """A light, with its place and unit direction."""

    light: Light
    place: Array
    direction: Array


class Shot:
    """Coordinates here, as on the GPU, are measured from `origin`: zero, unless the scene is very far out.

    `world_view` and `stage.bounds` are in the world's own.
    """

    is_draft = False  # the window's, while the view moves: shadows are not filtered, and deep layers are left out

    def __init__(self, gpu: Gpu, scene: Scene, size: tuple[int, int]) -> None:
        self.gpu, self.scene, self.size = gpu, scene, size
        self.stage = stage = gpu.stages.of(scene)
        self.origin = stage.origin
        # Room for what a vertex shader may do to the model.
        self.reach = stage.bounds.grown(2 * stage.bounds.radius) if stage.moves_vertices else stage.bounds
        self.world_view = view_of(scene.camera, stage.bounds, size[0] / size[1], self.reach)

        lights = _RIG if scene.lights is None else scene.lights
        if len(lights) > MAX_LIGHTS:
            raise SettingError(f"lights: a scene may have {MAX_LIGHTS}, not {len(lights)}")
        world_from_view = self.world_view.world_from_view
        poses = [light_pose(light, world_from_view, stage.bounds) for light in lights]
        self.lamps = [Lamp(light, at - self.origin, way) for light, (at, way) in zip(lights, poses, strict=True)]

        self.overlays: list[Draw] = []
        if guides := overlay_objects(scene, stage, lights, world_from_view):
            overlay = gpu.overlay_stages.of(Scene(guides))
            self.overlays, self.reach = overlay.draws, Bounds.around([self.reach, overlay.bounds])
            self.world_view = view_of(scene.camera, stage.bounds, size[0] / size[1], self.reach)
        self.view = self.world_view.measured_from(self.origin) if any(self.origin.tolist()) else self.world_view
        self.point_size = max(2, round(size[1] / 300))

        # Passes that run before the surfaces add what they made.
        self.features: Macros = ()
        self.inputs: dict[str, Any] = {}

    def viewport(self, rect: Rect) -> tuple[int, int, int, int]:
        """Return the viewport that puts `rect` of the picture at a framebuffer's bottom left."""
        return -rect.x, -rect.y, *self.size

    def covered(self, tile: Rect) -> Rect:
        """Return the part of a tile that can differ from the background. It is never empty."""
        if not self.gpu.shortcuts or self.stage.moves_vertices or self.scene.ground or self.scene.camera.aperture:
            return tile
        spans = []
        for low, high, size, start, length in zip(
            *self.world_view.extent(self.reach), self.size, tile[:2], tile[2:], strict=True
        ):
            # A multiple of 4, so that pixels are grouped for derivatives as in the whole picture.
            first = math.floor((low + 1) / 2 * size - self.point_size) // 4 * 4
            first = min(max(first, start), start + length - 1)
            last = min(max(math.ceil((high + 1) / 2 * size + self.point_size), first + 1), start + length)
            spans.append((first, last - first))
        return Rect(spans[0][0], spans[1][0], spans[0][1], spans[1][1])
