"""The lighting that a scene gets where the user has chosen none."""

import math

import numpy as np

from renderer.errors import SettingError
from renderer.geometry.panorama import Sun
from renderer.scene.environments import NONE, world_from_environment
from renderer.scene.lights import DirectionalLight
from renderer.scene.placed_light import PlacedLight, place_light
from renderer.scene.placement import Bounds
from renderer.scene.scene import Object, Scene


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
