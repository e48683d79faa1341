"""Where each light can be taken hold of, and what dragging it does.

A handle stands on the line from the model's centre to its light, and near enough to be in the
picture. So a drag across the picture carries the light from one side of it to the other, however
far away the light is.
"""

import math

import numpy as np

from renderer.scene.lights import Light
from renderer.scene.placed_light import place_light
from renderer.scene.placement import Array
from renderer.viewer.layout import WindowLayout
from renderer.viewer.lighting import lights_of, set_lights
from renderer.viewer.navigation import unproject
from renderer.viewer.state import State

RADIUS = 10  # pixels, at a scale of 1
_ROOM = 0.85  # of the way from the middle of a pane to its nearer edge


def handles(layout: WindowLayout, pane: int) -> dict[int, Array]:
    """Return the position of each light's handle, by its index.

    One that is out of the picture waits at the edge.
    """
    state = layout.state
    if not (state.scene.markers or (state.tab == "Lights" and state.panel)):
        return {}
    view, found = layout.view(), {}
    low = np.array(layout.corners[pane])
    margin = 1.5 * RADIUS * layout.scale
    for index, light in enumerate(lights_of(state)):
        place = _in_front(_handle(light, layout), layout)
        if (position := layout.position(view, place, pane)) is not None:
            found[index] = np.clip(position, low + margin, low + layout.size - margin)
    return found


def is_behind(layout: WindowLayout, index: int) -> bool:
    """Say whether a light is on the far side of the model."""
    offset = _handle(lights_of(layout.state)[index], layout) - _sphere(layout)[0]
    return bool(offset @ layout.view().view_from_world[2, :3] < -0.3 * np.linalg.norm(offset))


def drag(layout: WindowLayout, index: int, ndc: Array, behind: bool) -> None:
    """Move a light round the model, at the distance that it has.

    From inside a scene, move it across the view.
    """
    if not (light := _own_light(layout.state, index)):
        return
    view = layout.view()
    center = _sphere(layout)[0]
    handle = _handle(light, layout)
    radius = math.dist(handle, center)
    if light.beam().position is None:
        direction = -_way_round(layout, ndc, radius, behind)
        light.update(direction=np.round(_own_from_world(light, layout)[:3, :3] @ direction, 4))
    elif _is_inside(layout) or radius < 1e-6 * layout.bounds.radius:
        _move(light, unproject(view, ndc, _in_front(handle, layout)), layout)
    else:
        distance = math.dist(_place(light, layout), center)
        _move(light, center + distance * _way_round(layout, ndc, radius, behind), layout)


def set_distance(layout: WindowLayout, index: int, factor: float) -> str:
    """Multiply a light's distance from the model's centre, or inside a scene from the eye.

    Return what to tell.
    """
    lights = lights_of(layout.state)
    if index >= len(lights) or lights[index].beam().position is None:
        return "a directional light is infinitely far away"
    light, bounds = lights[index], layout.bounds
    set_lights(layout.state, lights)
    origin = layout.view().eye if _is_inside(layout) else bounds.center
    offset = _place(light, layout) - origin
    distance = float(np.linalg.norm(offset))
    wanted = float(np.clip(factor * distance, 1e-3 * bounds.radius, 1e4 * bounds.radius))
    _move(light, origin + wanted * (offset / distance if distance else np.array([0, 1, 0])), layout)
    return f"light {index + 1} is {wanted:.3g} away"


def _own_light(state: State, index: int) -> Light | None:
    """Return a light to edit. The rig becomes the scene's own."""
    lights = lights_of(state)
    set_lights(state, lights)
    return lights[index] if index < len(lights) else None


def _place(light: Light, layout: WindowLayout) -> Array:
    return place_light(light, layout.view().world_from_view, layout.bounds).position


def _sphere(layout: WindowLayout) -> tuple[Array, float]:
    """Return the centre and radius of the sphere that handles stand on: the model's, or as much as
    a pane holds.
    """
    view = layout.view()
    center = view.target if _is_inside(layout) else layout.bounds.center
    middle, *edges = (
        unproject(view, np.array(ndc), _in_front(center, layout))
        for ndc in ((0, 0), (1, 0), (0, 1))
    )
    return center, min(layout.bounds.radius, *(_ROOM * math.dist(middle, edge) for edge in edges))


def _handle(light: Light, layout: WindowLayout) -> Array:
    placed = place_light(light, layout.view().world_from_view, layout.bounds)
    place, direction = placed.position, placed.direction
    center, radius = _sphere(layout)
    if light.beam().position is None:
        return center - radius * direction
    distance = math.dist(place, center)
    if distance <= radius or _is_inside(layout):
        return place
    return center + (place - center) * radius / distance


def _is_inside(layout: WindowLayout) -> bool:
    view = layout.view()
    return view.perspective and math.dist(view.eye, layout.bounds.center) < layout.bounds.radius


def _own_from_world(light: Light, layout: WindowLayout) -> Array:
    return layout.view().view_from_world if light.follow_camera else np.eye(4)


def _way_round(layout: WindowLayout, ndc: Array, radius: float, behind: bool) -> Array:
    """Return the unit vector to the point of a sphere that is under the cursor.

    Past its rim lies its other side.
    """
    view, center = layout.view(), _sphere(layout)[0]
    under = unproject(view, ndc, _in_front(center, layout))
    to_eye = view.eye - under if view.perspective else view.view_from_world[2, :3]
    to_eye = to_eye / (np.linalg.norm(to_eye) or 1)
    across = under - center - ((under - center) @ to_eye) * to_eye
    length = float(np.linalg.norm(across))
    if length < radius:
        angle = math.asin(length / radius)
    else:
        angle = min(math.pi / 2 + 3 * (length / radius - 1), 3)
    pole = -to_eye if behind else to_eye
    return np.asarray(math.sin(angle) * across / (length or 1) + math.cos(angle) * pole)


def _move(light: Light, position: Array, layout: WindowLayout) -> None:
    """A spot light stays aimed at the same spot."""
    bounds = layout.bounds
    own_from_world = _own_from_world(light, layout)
    placed = place_light(light, layout.view().world_from_view, bounds)
    place, direction = placed.position, placed.direction
    light.update(position=own_from_world[:3] @ (*position, 1))
    if placed.beam.direction:
        reach = max(float((bounds.center - place) @ direction), 0.1 * bounds.radius)
        spot = place + reach * direction
        aim = spot - position
        light.update(direction=own_from_world[:3, :3] @ aim / np.linalg.norm(aim))


def _in_front(place: Array, layout: WindowLayout) -> Array:
    """Return a place as it is, or brought forward into view if it is beside or behind the eye."""
    view = layout.view()
    back = view.view_from_world[2, :3]
    short = 0.1 * math.dist(view.eye, view.target) - float((view.eye - place) @ back)
    return place - max(short, 0) * back if view.perspective else place
