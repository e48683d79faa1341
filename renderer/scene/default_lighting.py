"""The lighting that a scene gets where the user has chosen none."""

import math

from renderer.errors import SettingError
from renderer.geometry.panorama import Sun
from renderer.scene.environments import NONE
from renderer.scene.lights import DirectionalLight
from renderer.scene.scene import Object, Scene


def with_default_lighting(scene: Scene) -> Scene:
    """glTF models get GGX in the studio.

    An environment takes the place of the rig and of the ambient light.
    """
    if scene.objects and all(map(_is_plain_gltf, scene.objects)) and not _has_chosen(scene):
        scene = scene.replace(lighting="ggx", environment="studio")
    if scene.environment == NONE:
        return scene.replace(environment=None, skybox=False, lighting=scene.lighting)
    if scene.environment is None and scene.skybox:
        raise SettingError("skybox: there is no environment to show; give one, such as sky")
    if scene.environment is None:
        return scene
    return scene.replace(lights=scene.lights or [], ambient=vars(scene).get("ambient", 0))


def sun_light(sun: Sun, scene: Scene) -> DirectionalLight:
    """Return the light that stands for an environment's sun.

    One of strength E gives an irradiance of pi E.
    """
    (x, y, z), turn = sun.direction.tolist(), math.radians(scene.environment_rotate)
    direction = (
        -x * math.cos(turn) - z * math.sin(turn),
        -y,
        x * math.sin(turn) - z * math.cos(turn),
    )
    return DirectionalLight(
        direction=direction, color=sun.irradiance / math.pi, intensity=scene.environment_intensity
    )


def _is_plain_gltf(obj: Object) -> bool:
    path = obj.mesh.path
    return (
        path is not None
        and path.suffix.lower() in (".gltf", ".glb")
        and not (obj.lighting or obj.frag)
    )


def _has_chosen(scene: Scene) -> bool:
    lit = scene.lights is not None or scene.model_lights or scene.environment is not None
    return bool(lit or scene.frag or "lighting" in vars(scene))
