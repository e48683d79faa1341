"""The shadow pass: each light's view of the scene's depth, as tiles of one atlas."""

import math

from renderer.errors import SettingError
from renderer.gpu.targets import RenderTargets, aim
from renderer.render.draw_meshes import draw_meshes
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.light_views import views_of_scene

# Flat and Gouraud shading pass each such light on separately, and OpenGL has only so many varyings.
MAX_CASTERS_PER_VERTEX = 5


def draw_shadow_maps(frame: FrameState, targets: RenderTargets) -> ShaderInputs:
    """Draw the maps, unless the atlas already holds them."""
    casters = _casters(frame)
    if not casters:
        return ShaderInputs()
    radius = frame.bounds.radius * (1.5 if frame.draw_list.moves_vertices else 1.01)
    views = {index: views_of_scene(frame.lights[index], frame.bounds.center, radius) for index in casters}
    tiles = [view for own in views.values() for view in own]
    columns = math.ceil(math.sqrt(len(tiles)))
    side = 2048 if columns <= 2 else 1024 if columns <= 6 else 512
    atlas = targets.get("shadows", depth=True, size=(columns * side, columns * side))
    matrices = b"".join(view.clip_from_world.astype("f4").tobytes("F") for view in tiles)
    frame.gpu.blocks["ShadowBlock"].write(matrices)

    contents = matrices, _geometry(frame)
    if targets.contents.get("shadows") != contents:
        targets.contents.pop("shadows", None)
        atlas.clear()
        for tile, view in enumerate(tiles):
            aim(atlas, (tile % columns * side, tile // columns * side, side, side))
            draw_meshes(frame, frame.calls, Pass("shadow", view))
        targets.contents["shadows"] = contents

    macros = (
        ("SHADOW_COUNT", len(views)),
        ("SHADOW_LIGHTS", sum(1 << index for index in views)),
        ("SHADOW_CUBES", sum(1 << index for index, own in views.items() if len(own) > 1)),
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
    if len(casters) > MAX_CASTERS_PER_VERTEX and any(call.shaders.shading != "phong" for call in frame.calls):
        raise SettingError(
            f"under flat and Gouraud shading at most {MAX_CASTERS_PER_VERTEX} lights can cast shadows; "
            "set shadow = false on the others"
        )
    return casters


def _geometry(frame: FrameState) -> object:
    """Return what stays equal for as long as the surfaces stay where they are.

    A user's shader can move or cut them by anything that it reads, so then that is this frame alone.
    """
    versions = [frame.gpu.programs.version_of(shaders) for shaders in frame.draw_list.shaders]
    if all(version.traits.only_reflects for version in versions):
        return frame.draw_list
    return frame.identity, versions
