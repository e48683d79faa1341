"""Moving a distant scene back to the origin, since the GPU's float32 would lose its detail."""

import numpy as np

from renderer.scene.lights import Light
from renderer.scene.placement import Array, translation
from renderer.scene.scene import Object, Scene


def measured_from(origin: Array, scene: Scene) -> Scene:
    """Return the same scene in a world where `origin` has moved to zero."""
    eye, target, section = scene.camera.eye, scene.camera.target, scene.section
    camera = scene.camera.replace(eye=eye and eye - origin, target=target and target - origin)
    if section:
        section = (*section[:3], section[3] - float(origin @ section[:3]))
    return scene.replace(
        objects=[_placed(obj, origin) for obj in scene.objects],
        camera=camera,
        lights=scene.lights and [_moved(light, origin) for light in scene.lights],
        section=section,
    )


def _placed(obj: Object, origin: Array) -> Object:
    if obj.matrix is None:
        return obj.replace(translate=obj.translate - origin)
    return obj.replace(matrix=translation(-origin) @ obj.matrix)


def _moved(light: Light, origin: Array) -> Light:
    position = light.beam().position
    if position and not light.follow_camera:
        return light.replace(position=np.subtract(position, origin))
    return light
