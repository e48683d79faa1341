"""Where each light can be taken hold of, and what dragging it does."""

import math

import numpy as np

from renderer.scene.lights import DirectionalLight, Light, SpotLight, default_rig
from renderer.scene.placed_light import place_light
from renderer.scene.placement import Array
from renderer.scene.scene import Scene
from renderer.viewer.layout import Layout
from renderer.viewer.navigation import unproject

RADIUS = 10  # pixels, at a scale of 1


def lights_of(scene: Scene) -> list[Light]:
    """Return the scene's lights, or a copy of the rig that stands in for them."""
    if scene.lights is None:
        return [] if scene.model_lights else default_rig()
    return scene.lights


def handles(layout: Layout, pane: int) -> dict[int, Array]:
    """Return the position of each light's handle, by its index. One that is out of the picture waits at the edge."""
    state = layout.state
    if not (state.scene.markers or (state.light_handles and state.panel)):
        return {}
    view, found = layout.view(), {}
    low, margin = np.array(layout.corners[pane]), 1.5 * RADIUS * layout.scale
    for index, light in enumerate(lights_of(state.scene)):
        place = _in_front(place_light(light, view.world_from_view, layout.bounds).position, layout)
        if (position := layout.position(view, place, pane)) is not None:
            found[index] = np.clip(position, low + margin, low + layout.size - margin)
    return found


def drag(layout: Layout, index: int, ndc: Array) -> None:
    """Move a light across the view. A directional one goes over the sphere that its marker stands on."""
    scene, view, bounds = layout.state.scene, layout.view(), layout.bounds
    scene.lights = lights_of(scene)
    if index >= len(scene.lights):
        return
    light = scene.lights[index]
    place = place_light(light, view.world_from_view, bounds).position
    own_from_world = view.view_from_world if light.follow_camera else np.eye(4)
    if isinstance(light, DirectionalLight):
        under = unproject(view, ndc, bounds.center)
        way = view.eye - under if view.perspective else view.view_from_world[2, :3]
        way = way / (np.linalg.norm(way) or 1)
        closest = under - bounds.center - ((under - bounds.center) @ way) * way
        side = math.copysign(1, (place - bounds.center) @ view.view_from_world[2, :3] + 0.3 * bounds.radius)
        offset = closest + side * math.sqrt(max(bounds.radius**2 - float(closest @ closest), 0)) * way
        light.update(direction=np.round(own_from_world[:3, :3] @ -offset / np.linalg.norm(offset), 4))
        return
    moved = unproject(view, ndc, _in_front(place, layout))
    light.update(position=own_from_world[:3] @ (*moved, 1))
    if isinstance(light, SpotLight):  # it stays aimed at the same spot
        direction = place_light(light, view.world_from_view, bounds).direction
        aim = place + max(float((bounds.center - place) @ direction), 0.1 * bounds.radius) * direction - moved
        light.update(direction=own_from_world[:3, :3] @ aim / np.linalg.norm(aim))


def _in_front(place: Array, layout: Layout) -> Array:
    """Return a place as it is, or brought forward into view if it is beside or behind the eye."""
    view = layout.view()
    back = view.view_from_world[2, :3]
    short = 0.1 * math.dist(view.eye, view.target) - float((view.eye - place) @ back)
    return place - max(short, 0) * back if view.perspective else place
