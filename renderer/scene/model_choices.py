"""A scene's `model_camera` and `model_lights`, as an ordinary camera and ordinary lights."""

import math
import warnings

import numpy as np

from renderer.errors import RendererWarning, SettingError
from renderer.scene.camera import Camera
from renderer.scene.lights import MAX_LIGHTS, Light
from renderer.scene.placement import Array, world_from_object
from renderer.scene.playback import choose, chosen_clip
from renderer.scene.rig import ModelCamera, Rig
from renderer.scene.scene import Object, Scene


def with_model_choices(scene: Scene) -> Scene:
    """Return a scene that has, as its own, the camera and lights that it takes from its models."""
    if scene.model_camera is not None:
        scene = scene.replace(camera=chosen_camera(scene), model_camera=None)
    if scene.model_lights:
        scene = scene.replace(lights=_with_model_lights(scene), model_lights=False)
    return scene


def cameras_of(scene: Scene) -> list[tuple[Object, Rig, ModelCamera]]:
    return [
        (obj, rig, camera)
        for obj in scene.objects
        if (rig := obj.mesh.rig)
        for camera in rig.cameras
    ]


def chosen_camera(scene: Scene) -> Camera:
    """Return the camera that the scene is seen through.

    A model's keeps the lens and the shift of the scene's.
    """
    if scene.model_camera is None:
        return scene.camera
    cameras = cameras_of(scene)
    names = [camera.names for _, _, camera in cameras]
    obj, rig, found = cameras[choose(scene.model_camera, names, "model_camera", "camera")]
    world_from_model = world_from_object(obj)
    _, up, back, eye = _world_from_places(obj, rig, scene.time)[found.place, :3].T
    if not (np.isfinite([up, back, eye]).all() and up.any() and back.any()):
        raise SettingError(f"model_camera = {scene.model_camera!r}: its node gives it no direction")
    back = back / np.linalg.norm(back)
    scale = float(np.linalg.norm(world_from_model[:3, :3], axis=0).max())
    # The target is as deep as the model's centre, for focusing and orbiting.
    if found.projection == "perspective":
        to_center = world_from_model[:3] @ (*rig.center, 1) - eye
        fov = found.size
        distance = max(float(-back @ to_center), 0.25 * math.hypot(*to_center)) or 1
    else:
        fov = Camera.fov
        distance = scale * found.size / math.tan(math.radians(fov) / 2)
    near, far = (plane and scale * plane for plane in (found.near, found.far))
    return scene.camera.replace(
        eye=eye,
        target=eye - distance * back,
        up=up,
        fov=fov,
        projection=found.projection,
        near=scene.camera.near or near,
        far=scene.camera.far or far,
    )


def _with_model_lights(scene: Scene) -> list[Light]:
    rigs = [(obj, rig) for obj in scene.objects if (rig := obj.mesh.rig) and rig.lights]
    if not rigs:
        raise SettingError("model_lights: the model has no lights")
    lights = []
    for obj, rig in rigs:
        if obj.visible:
            world_from_places = _world_from_places(obj, rig, scene.time)
            lights += [_placed(light, world_from_places[place]) for place, light in rig.lights]
    own = scene.lights or []
    if len(lights) > (room := max(MAX_LIGHTS - len(own), 0)):
        message = (
            f"model_lights: a scene may have {MAX_LIGHTS} lights, "
            f"so the {len(lights) - room} weakest are left out"
        )
        warnings.warn(message, RendererWarning, stacklevel=2)
        lights = sorted(lights, key=lambda light: -light.intensity * max(light.color))[:room]
    return [*own, *lights]


def _world_from_places(obj: Object, rig: Rig, time: float) -> Array:
    pose = rig.tree.pose(chosen_clip(obj), time)
    return np.asarray(world_from_object(obj) @ pose.model_from_place)


def _placed(light: Light, world_from_light: Array) -> Light:
    _, _, back, position = world_from_light[:3].T
    values = {"position": position, "direction": -back if back.any() else (0, 0, -1)}
    return light.replace(
        **{name: value for name, value in values.items() if name in light.declared}
    )
