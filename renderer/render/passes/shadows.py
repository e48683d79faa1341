"""The shadow pass: each light's view of the scene's depth, as tiles of one atlas."""

import math
from dataclasses import dataclass

import moderngl

from renderer.errors import SettingError
from renderer.gpu import raw
from renderer.gpu.targets import Rect, RenderTargets, aim
from renderer.render.cache import cached
from renderer.render.draw_meshes import Draws
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.passes.shadow_focus import DETAILS, detail_views
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placed_light import PlacedLight
from renderer.scene.view import View

# Flat and Gouraud shading pass each such light on separately, and varyings are few.
MAX_CASTERS_PER_VERTEX = 5
_USUAL_ATLAS, _MAX_ATLAS = 4096, 6144  # texels a side
_NO_MATRIX = bytes(64)


@dataclass(frozen=True, eq=False)
class _Tile:
    atlas: moderngl.Framebuffer
    place: Rect


def draw_shadow_maps(frame: ResolvedFrame, targets: RenderTargets) -> ShaderInputs:
    """Draw the maps that the atlas does not hold already."""
    if not (casters := _casters(frame)):
        return ShaderInputs()
    margin = 0.5 if frame.draw_list.moves_vertices else 0.01
    scene = frame.bounds.grown(margin * frame.bounds.radius)
    wholes = {index: light.shadow_views(scene) for index, light in casters.items()}
    views: list[View | None] = [view for own in wholes.values() for view in own]
    side = _side_of_each(len(views))

    first_detail = len(views)
    details = detail_views(frame, targets, [(casters[k], wholes[k][0]) for k in casters], side)
    if any(details):  # every light then gets DETAILS more tiles, so the shaders stay as they are
        for own in details:
            views += own
            views += [None] * (DETAILS - len(own))
    columns = math.ceil(math.sqrt(len(views)))
    if any(details):
        side = min(max(side, _USUAL_ATLAS // columns), _MAX_ATLAS // columns)

    tiles = _lay_out(targets, columns, side)
    # A face blocks light from either side. But the rig must light what the camera sees, so it
    # shines in through the walls that the camera looks in through.
    is_rig = frame.scene.lights is None
    for number, view in enumerate(views):
        if view:
            draws = Draws(frame, frame.calls, Pass("shadow", view, culls=is_rig))
            _draw_tile(tiles[number], draws, clamps_depth=number >= first_detail)

    macros = (
        ("SHADOW_COUNT", len(casters)),
        ("SHADOW_LIGHTS", sum(1 << index for index in casters)),
        ("SHADOW_CUBES", sum(1 << index for index, own in wholes.items() if len(own) > 1)),
        ("SHADOW_DETAILS", DETAILS if any(details) else 0),
        ("SHADOW_TILES", len(views)),
        ("SHADOW_COLUMNS", columns),
        ("SHADOW_SIDE", side),
        ("RENDERER_CENTROID", True),
        ("RENDERER_DRAFT", frame.is_draft),
    )
    return ShaderInputs(
        uniforms={"u_ShadowAtlas": tiles[0].atlas.depth_attachment},
        macros=macros,
        blocks={"ShadowBlock": b"".join(map(_matrix, views))},
    )


def _side_of_each(maps: int) -> int:
    if maps <= 4:
        return 2048
    return 1024 if maps <= 36 else 512


def _casters(frame: ResolvedFrame) -> dict[int, PlacedLight]:
    """Return the lights that cast shadows, by their numbers."""
    if not (frame.scene.shadows or frame.scene.ground):
        return {}
    lights = enumerate(frame.lights_and_sun)
    casters = {index: placed for index, placed in lights if placed.light.shadow}
    is_per_vertex = any(call.shaders.shading != "phong" for call in frame.calls)
    if is_per_vertex and len(casters) > MAX_CASTERS_PER_VERTEX:
        raise SettingError(
            f"under flat and Gouraud shading at most {MAX_CASTERS_PER_VERTEX} lights can cast "
            "shadows; set shadow = false on the others"
        )
    return casters


@cached
def _lay_out(targets: RenderTargets, columns: int, side: int) -> list[_Tile]:
    atlas = targets.get("shadows", depth=True, size=(columns * side, columns * side))
    starts = range(0, columns * side, side)
    return [_Tile(atlas, Rect(x, y, side, side)) for y in starts for x in starts]


@cached
def _draw_tile(tile: _Tile, draws: Draws, clamps_depth: bool) -> None:
    tile.atlas.clear(viewport=tile.place)
    aim(tile.atlas, tile.place)
    with raw.depth_clamp(draws.gpu.ctx, clamps_depth):
        draws.draw()


def _matrix(view: View | None) -> bytes:
    return view.clip_from_world.astype("f4").tobytes("F") if view else _NO_MATRIX
