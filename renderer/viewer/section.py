"""Placing the section plane, and where it is drawn and dragged."""

import math

import numpy as np

from renderer.scene.placement import Array
from renderer.scene.scene import Scene
from renderer.viewer.layout import WindowLayout

AXES = "XYZ"
_TURNS = None, 1, 0, 2  # the roof goes first


def plane_of(scene: Scene) -> tuple[Array, float]:
    """Return the unit vector into what is hidden, and the plane's distance from the origin along
    it.
    """
    plane = np.array(scene.section) / math.hypot(*np.array(scene.section)[:3])
    return plane[:3], float(plane[3])


def axis_of(scene: Scene) -> int | None:
    """Return the axis that the plane is most nearly across."""
    return None if scene.section is None else int(np.abs(scene.section[:3]).argmax())


def cut_across(layout: WindowLayout, axis: int | None) -> None:
    """Hide the half that is nearer to the eye. Given the axis that it has, the plane turns over."""
    scene, center = layout.state.scene, layout.bounds.center
    if axis is None:
        scene.section = None
    elif axis == axis_of(scene):
        scene.section = 0 - np.array(scene.section)  # a plain minus would save zeros as -0.0
    else:
        normal = np.eye(3)[axis] * (1 if layout.view().eye[axis] >= center[axis] else -1) + 0
        scene.section = *normal, float(normal @ center)
    layout.state.changed()


def step(layout: WindowLayout, count: int) -> None:
    axis = _TURNS[(_TURNS.index(axis_of(layout.state.scene)) + count) % len(_TURNS)]
    cut_across(layout, axis)
    where = "off" if axis is None else f"across {AXES[axis]}; drag its handle"
    layout.state.say(f"section: {where}")


def span(layout: WindowLayout) -> tuple[float, float]:
    """Return the offsets at which the plane hides everything, and nothing."""
    along = layout.bounds.corners[:, :3] @ plane_of(layout.state.scene)[0]
    return float(along.min()), float(along.max())


def set_offset(layout: WindowLayout, offset: float) -> None:
    scene = layout.state.scene
    scene.section = *plane_of(scene)[0], float(np.clip(offset, *span(layout)))


def center(layout: WindowLayout) -> Array:
    normal, offset = plane_of(layout.state.scene)
    middle = layout.bounds.center
    return np.asarray(middle + (offset - normal @ middle) * normal)


def outline(layout: WindowLayout) -> Array:
    """Return the corners of a rectangle in the plane that covers the scene."""
    normal = plane_of(layout.state.scene)[0]
    bounds = layout.bounds
    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    sides = np.array([across, np.cross(normal, across)]) / np.linalg.norm(across)
    reach = 1.05 * np.abs(sides) @ (bounds.high - bounds.center)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return np.asarray(center(layout) + square * reach @ sides)


def handle(layout: WindowLayout, pane: int) -> Array | None:
    """Return where the plane can be taken hold of.

    With the panel hidden, the picture is left clear.
    """
    if layout.state.scene.section is None or not layout.state.panel:
        return None
    return layout.position(layout.view(), center(layout), pane)


def drag(layout: WindowLayout, pixels: Array) -> None:
    """Slide the plane along its normal, with the hand.

    One that faces the eye goes away as the hand goes up.
    """
    if layout.state.scene.section is None:
        return
    normal, offset = plane_of(layout.state.scene)
    view = layout.view()
    middle = center(layout)
    _, up, back = view.view_from_world[:3, :3]
    nudge = 1e-3 * layout.bounds.radius
    here, along, above = (layout.position(view, middle + nudge * way, 0) for way in (0, normal, up))
    if here is None or along is None or above is None:
        return
    way = along - here
    if np.linalg.norm(way) < 0.25 * math.dist(above, here):
        way = (here - above) * math.copysign(1, normal @ back)
    set_offset(layout, offset + nudge * float(pixels @ way / (way @ way)))
