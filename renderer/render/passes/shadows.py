"""The shadow pass: each light's view of the scene's depth, as tiles of one atlas."""

import math
import weakref
from typing import Any

from renderer.errors import SettingError
from renderer.gpu import raw
from renderer.gpu.targets import RenderTargets, aim
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.passes.shadow_focus import detail_views
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.light_views import DETAILS, views_of_scene
from renderer.scene.view import View

# Flat and Gouraud shading pass each such light on separately, and OpenGL has only so many varyings.
MAX_CASTERS_PER_VERTEX = 5
_USUAL_ATLAS, _MAX_ATLAS = 4096, 6144  # texels a side


def draw_shadow_maps(frame: FrameState, targets: RenderTargets) -> ShaderInputs:
    """Draw the maps, unless the atlas already holds them."""
    casters = _casters(frame)
    if not casters:
        return ShaderInputs()
    scene = frame.bounds.grown(
        frame.bounds.radius * (0.5 if frame.draw_list.moves_vertices else 0.01)
    )
    views = {index: views_of_scene(frame.lights[index], scene) for index in casters}
    tiles: list[View | None] = [view for own in views.values() for view in own]
    side = 2048 if len(tiles) <= 4 else 1024 if len(tiles) <= 36 else 512

    details = [
        detail_views(frame, targets, frame.lights[index], views[index][0], side)
        for index in casters
    ]
    first_detail = len(tiles)
    # Every light then gets DETAILS more tiles, so that the shaders stay as they are.
    if any(details):
        tiles += [view for own in details for view in [*own, *[None] * DETAILS][:DETAILS]]
    columns = math.ceil(math.sqrt(len(tiles)))
    if any(details):
        side = min(max(side, _USUAL_ATLAS // columns), _MAX_ATLAS // columns)
    atlas = targets.get("shadows", depth=True, size=(columns * side, columns * side))
    matrices = [
        view.clip_from_world.astype("f4").tobytes("F") if view else bytes(64) for view in tiles
    ]
    frame.gpu.blocks["ShadowBlock"].write(b"".join(matrices))

    held: Any = targets.contents.setdefault("shadows", {})
    # The rig must light what the camera sees, so it shines in through the walls that the camera
    # looks in through.
    is_rig = frame.scene.lights is None
    geometry = geometry_key(frame), is_rig
    for tile, (view, matrix) in enumerate(zip(tiles, matrices, strict=True)):
        place = tile % columns * side, tile // columns * side, side, side
        if view and held.get(tile) != (place, matrix, geometry):
            held[tile] = None
            atlas.clear(viewport=place)
            aim(atlas, place)
            with raw.depth_clamp(frame.gpu.ctx, tile >= first_detail):
                draw_meshes(
                    frame,
                    map(DrawCall.culled, frame.calls) if is_rig else frame.calls,
                    Pass("shadow", view),
                )
            held[tile] = place, matrix, geometry

    macros = (
        ("SHADOW_COUNT", len(views)),
        ("SHADOW_LIGHTS", sum(1 << index for index in views)),
        ("SHADOW_CUBES", sum(1 << index for index, own in views.items() if len(own) > 1)),
        ("SHADOW_DETAILS", DETAILS if any(details) else 0),
        ("SHADOW_TILES", len(tiles)),
        ("SHADOW_COLUMNS", columns),
        ("SHADOW_SIDE", side),
        ("RENDERER_DRAFT", frame.is_draft),
    )
    return ShaderInputs({"u_ShadowAtlas": atlas.depth_attachment}, macros)


def _casters(frame: FrameState) -> list[int]:
    """Return the numbers of the lights that cast shadows."""
    if not (frame.scene.shadows or frame.scene.ground):
        return []
    casters = [index for index, placed in enumerate(frame.lights) if placed.light.shadow]
    if len(casters) > MAX_CASTERS_PER_VERTEX and any(
        call.shaders.shading != "phong" for call in frame.calls
    ):
        raise SettingError(
            f"under flat and Gouraud shading at most {MAX_CASTERS_PER_VERTEX} "
            "lights can cast shadows; "
            "set shadow = false on the others"
        )
    return casters


def geometry_key(frame: FrameState) -> object:
    """Return what stays equal for as long as the surfaces stay where they are.

    A user's shader can move or cut them by anything that it reads, so then that is this frame
    alone.
    """
    versions = [frame.gpu.programs.version_of(shaders) for shaders in frame.draw_list.shaders]
    if all(version.traits.only_reflects for version in versions):
        return weakref.ref(frame.draw_list), frame.scene.section
    return frame.identity, versions
