"""The default rig, seen from inside a scene, where a roof would keep its key light out."""

import numpy as np

from renderer.scene.lights import Light, PointLight
from renderer.scene.placement import Bounds
from renderer.scene.view import Clearance, View

_REACH = 0.04  # radii of the scene: the farthest that the lamp is held from the eye


def rig_indoors(rig: list[Light], view: View, bounds: Bounds, clearance: Clearance) -> list[Light]:
    """Swap each light that casts shadows for a lamp on the same side of the eye, and nearer to it
    than any wall.
    """
    if not (view.perspective and (bounds.low < view.eye).all() and (view.eye < bounds.high).all()):
        return rig
    distance = 0.8 * clearance(view.eye, _REACH * bounds.radius, 0)
    return [_lamp(light, distance) if light.shadow else light for light in rig]


def _lamp(light: Light, distance: float) -> PointLight:
    direction = np.asarray(light.beam().direction)
    return PointLight(
        position=-distance * direction / np.linalg.norm(direction),
        color=light.color,
        intensity=light.intensity,
        follow_camera=True,
    )
