"""The shadow pass: each light's view of the scene's depth, as tiles of one atlas."""

import math
from typing import Any

import numpy as np

from renderer.errors import SettingError
from renderer.gpu.canvas import Canvas, aim
from renderer.gpu.inputs import PassInputs
from renderer.gpu.shot import Lamp, Shot
from renderer.gpu.surfaces import draw_meshes
from renderer.scene.lights import DirectionalLight, SpotLight
from renderer.scene.placement import Array
from renderer.scene.view import View, look_at, projection

# Flat and Gouraud shading pass each such light on separately, and OpenGL has only so many varyings.
MAX_CASTERS_PER_VERTEX = 5
_CUBE = [sign * axis for axis in np.eye(3) for sign in (1, -1)]  # in the order that shadows.glsl expects
_BORDER = 1.03  # so that the filter never reads past a tile


def draw_shadow_maps(shot: Shot, canvas: Canvas) -> dict[int, float]:
    """Draw the maps, unless they are as they were, and return their texels' widths by light."""
    scene = shot.scene
    casting = scene.shadows or scene.ground
    views = {index: _views(lamp, shot) for index, lamp in enumerate(shot.lamps) if casting and lamp.light.shadow}
    if not views:
        return {}
    if len(views) > MAX_CASTERS_PER_VERTEX and any(draw.shaders.shading != "phong" for draw in shot.stage.draws):
        raise SettingError(
            f"under flat and Gouraud shading at most {MAX_CASTERS_PER_VERTEX} lights can cast shadows; "
            "set shadow = false on the others"
        )
    every = [view for own in views.values() for view in own]
    columns = math.ceil(math.sqrt(len(every)))
    side = 2048 if columns <= 2 else 1024 if columns <= 6 else 512
    atlas = canvas.target("shadows", depth=True, size=(columns * side, columns * side))
    matrices = b"".join(view.clip_from_world.astype("f4").tobytes("F") for view in every)

    state = atlas, matrices, shot.stage, _shader_state(shot)
    if canvas.shadows_drawn != state:
        canvas.shadows_drawn = None
        atlas.clear()
        for tile, view in enumerate(every):
            aim(atlas, (tile % columns * side, tile // columns * side, side, side))
            draw_meshes(PassInputs(shot, view), shot.stage.draws, "shadow")
        canvas.shadows_drawn = state

    shot.gpu.blocks["ShadowBlock"].write(matrices)
    shot.features += (
        ("SHADOW_COUNT", len(views)),
        ("SHADOW_LIGHTS", sum(1 << index for index in views)),
        ("SHADOW_CUBES", sum(1 << index for index, own in views.items() if len(own) > 1)),
        ("SHADOW_TILES", len(every)),
        ("SHADOW_COLUMNS", columns),
        ("SHADOW_SIDE", side),
        ("RENDERER_DRAFT", shot.is_draft),
    )
    shot.inputs["u_ShadowAtlas"] = atlas.depth_attachment
    return {index: 2 / own[0].clip_from_view[0, 0] / side for index, own in views.items()}


def _shader_state(shot: Shot) -> list[Any]:
    """Return what a user's shader can move or cut out the geometry by."""
    state: list[Any] = []
    for draw in shot.stage.draws:
        if not draw.shaders.is_stock:
            edition = shot.gpu.library.edition(draw.shaders)
            values = {**shot.scene.parameters, **draw.parameters}
            state += [edition, repr(values), shot.scene.time if "time" in edition.traits.quantities else None]
    return state


def _views(lamp: Lamp, shot: Shot) -> list[View]:
    """Return the fewest views from a light that hold everything it can shine on."""
    bounds = shot.stage.bounds
    center, radius = bounds.center - shot.origin, bounds.radius * (1.5 if shot.stage.moves_vertices else 1.01)
    if isinstance(lamp.light, DirectionalLight):
        return [_view(center - 2 * radius * lamp.direction, lamp.direction, radius, radius, 3 * radius, False)]
    distance = math.dist(lamp.place, center)
    far = distance + radius
    near = max(distance - radius, 1e-3 * far)
    to_scene = math.asin(radius / distance) if distance > radius else math.pi
    cone = math.radians(lamp.light.angle) if isinstance(lamp.light, SpotLight) else math.pi
    if min(to_scene, cone) > math.radians(60):
        return [_view(lamp.place, axis, 1, near / 2, far, True) for axis in _CUBE]
    axis = lamp.direction if cone < to_scene else (center - lamp.place) / distance
    return [_view(lamp.place, axis, math.tan(min(to_scene, cone)), near / 2, far, True)]


def _view(eye: Array, axis: Array, half: float, near: float, far: float, perspective: bool) -> View:
    target = eye + far * axis
    clip_from_view = projection(half * _BORDER, half * _BORDER, near, far, perspective)
    return View(eye, target, look_at(eye, target), clip_from_view, near, far, perspective)
