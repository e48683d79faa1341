"""The default rig, seen from inside a scene, where a roof would keep its key light out."""

from typing import NamedTuple

import numpy as np

from renderer.scene.lights import Light, PointLight
from renderer.scene.placement import Bounds
from renderer.scene.view import Clearance, View

_REACH = 0.04  # radii of the scene: the farthest that the lamp is held from the eye


class Room(NamedTuple):
    """The walls round the eye."""

    albedo: float  # the share of light that they send back, in the colour that they keep best


def is_inside(view: View, bounds: Bounds) -> bool:
    return bool(view.perspective and ((bounds.low < view.eye) & (view.eye < bounds.high)).all())


def rig_indoors(rig: list[Light], view: View, bounds: Bounds, clearance: Clearance) -> list[Light]:
    """Swap each light that casts shadows for a lamp on the same side of the eye, and nearer to it
    than any wall.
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
