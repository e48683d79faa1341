"""The lighting that a scene gets where the user has chosen none.

That includes the default rig from inside a scene, where a roof would keep its key light out.
"""

import math
from typing import NamedTuple

import numpy as np

from renderer.errors import SettingError
from renderer.geometry.panorama import Sun
from renderer.scene.environments import NONE, world_from_environment
from renderer.scene.lights import DirectionalLight, Light, PointLight
from renderer.scene.placed_light import PlacedLight, place_light
from renderer.scene.placement import Bounds
from renderer.scene.scene import Object, Scene
from renderer.scene.view import DistanceToSurface, View

_REACH = 0.04  # radii of the scene: the farthest that the lamp is held from the eye


def with_default_lighting(scene: Scene) -> Scene:
    """glTF models get GGX, and the studio unless there is other light.

    An environment takes the place of the rig and of the ambient light.
    """
    if not _has_chosen_shaders(scene) and scene.environment != NONE and _shows_only_gltf(scene):
        scene = scene.replace(lighting="ggx")
        if scene.lights is None and not scene.model_lights and scene.environment is None:
            scene.environment = "studio"
    if scene.environment == NONE:
        return scene.replace(environment=None, skybox=False, lighting=scene.lighting)
    if scene.environment is None and scene.skybox:
        raise SettingError("skybox: there is no environment to show; give one, such as sky")
    if scene.environment is None:
        return scene
    return scene.replace(lights=scene.lights or [], ambient=vars(scene).get("ambient", 0))


def placed_sun(sun: Sun, scene: Scene, bounds: Bounds) -> PlacedLight:
    """Return the light that stands for an environment's sun."""
    light = DirectionalLight(
        direction=world_from_environment(scene.environment_rotate) @ -sun.direction,
        color=sun.irradiance / math.pi,  # a light of strength E gives an irradiance of pi E
        intensity=scene.environment_intensity,
    )
    return place_light(light, np.eye(4), bounds)._replace(spread=sun.spread)


def _shows_only_gltf(scene: Scene) -> bool:
    """What is invisible has a say only if everything is, so that the skybox outlasts the model."""
    objects = [obj for obj in scene.objects if obj.visible] or scene.objects
    return bool(objects) and all(map(_is_plain_gltf, objects))


def _is_plain_gltf(obj: Object) -> bool:
    path = obj.mesh.path
    return (
        path is not None
        and path.suffix.lower() in (".gltf", ".glb")
        and not (obj.lighting or obj.frag)
    )


def _has_chosen_shaders(scene: Scene) -> bool:
    return bool(scene.frag or "lighting" in vars(scene))


class Room(NamedTuple):
    """The walls round the eye."""

    albedo: float  # the share of light that they send back, in the colour that they keep best


def is_inside(view: View, bounds: Bounds) -> bool:
    return bool(view.perspective and ((bounds.low < view.eye) & (view.eye < bounds.high)).all())


def rig_indoors(
    rig: list[Light], view: View, bounds: Bounds, clearance: DistanceToSurface
) -> list[Light]:
    """Swap each light that casts shadows for a lamp on the same side of the eye.

    The lamp is nearer to the eye than any wall.
    """
    if not is_inside(view, bounds):
        return rig
    distance = 0.8 * clearance(view.eye, _REACH * bounds.radius, 0)
    return [_lamp(light, distance) if light.shadow else light for light in rig]


def dimmed_for_bounces(rig: list[Light], room: Room, bounces: int) -> list[Light]:
    """A room keeps its light, so each bounce adds `albedo` times the one before.

    With all of them, these lights make it as bright as the rig does with none.
    """
    gain = sum(room.albedo**bounce for bounce in range(bounces + 1))
    return [light.replace(intensity=light.intensity / gain) for light in rig]


def _lamp(light: Light, distance: float) -> PointLight:
    direction = np.asarray(light.beam().direction)
    return PointLight(
        position=-distance * direction / np.linalg.norm(direction),
        color=light.color,
        intensity=light.intensity,
        follow_camera=True,
    )
