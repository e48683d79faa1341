"""Moving a scene that is far from the origin back to it, since the GPU's float32 would lose its
detail out there.
"""

import numpy as np

from renderer.scene.lights import Light
from renderer.scene.placement import Array, translation
from renderer.scene.scene import Object, Scene


def measured_from(origin: Array, scene: Scene) -> Scene:
    """Return the same scene in a world where `origin` has moved to zero."""
    camera = scene.camera
    return scene.replace(
        objects=[_placed(obj, origin) for obj in scene.objects],
        camera=camera.replace(
            eye=camera.eye and camera.eye - origin, target=camera.target and camera.target - origin
        ),
        lights=scene.lights and [_moved(light, origin) for light in scene.lights],
        section=scene.section
        and (*scene.section[:3], scene.section[3] - float(origin @ scene.section[:3])),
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
