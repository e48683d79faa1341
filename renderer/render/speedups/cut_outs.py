"""Telling a translucent material that is only cut out, as a leaf is, from one such as smoke.

A pixel on the edge of a leaf is partly covered, so its alpha can decide how many of its samples
the leaf gets, and nothing needs sorting. That would be too coarse for a wide, faint or distant
edge. So the answer depends on the map, and on how large it is in the picture.
"""

import math

import numpy as np
from PIL import Image

from renderer.geometry.faces import area_vectors
from renderer.render.cache import cached
from renderer.render.draw_list import DrawCall
from renderer.render.resolved import ResolvedFrame
from renderer.scene.material import Material, Texture, full_scale, has_alpha

_CLEAR, _SOLID = 12, 243  # of 255
_STEEP = 128  # a change of alpha across three texels, which makes them an edge
_MOST_FAINT = 0.005  # of the texels that are not clear
_STRAYS = 0.02  # of the area, which may be mapped more coarsely or finely than the rest


def is_cut_out(frame: ResolvedFrame, call: DrawCall) -> bool:
    material = call.material
    if material.is_cut_out:
        return True
    if call.mesh.has_vertex_alpha or not (texture := _alpha_map(material)):
        return False
    view = frame.view
    pixel = view.pixel_width(frame.size[1])
    near, far = view.depth_span(call.bounds) if view.perspective else (1, 1)
    coarsest, finest = _texels_per_unit(call)
    fewest, most = coarsest * pixel * near, finest * pixel * far  # texels across a pixel
    if not 0.7 < fewest <= most < max(texture.pixels.shape):
        return False
    levels = range(max(round(math.log2(fewest)), 0), max(round(math.log2(most)), 0) + 1)
    return all(_has_only_edges(material, level) for level in levels)


def _alpha_map(material: Material) -> Texture | None:
    """Return the map that gives all of a material's opacity, if one does."""
    maps = [material.diffuse_map] if material.has_diffuse_alpha else []
    maps += [material.opacity_map] if material.opacity_map else []
    if material.opacity < 1 or material.alpha_mode != "blend" or len(maps) != 1:
        return None
    texture = maps[0]
    return texture if texture and texture.mipmaps and not texture.uv_set else None


@cached
def _texels_per_unit(call: DrawCall) -> tuple[float, float]:
    """Return the least and the most that a unit of length spans on a call's triangles."""
    mesh, texture = call.mesh.mesh, _alpha_map(call.material)
    if mesh.uvs is None or texture is None:
        return 0, 0
    _, _, first, size = call.submesh
    triangles = call.mesh.indices("triangles", "smooth")[first : first + size]
    height, width, _ = texture.pixels.shape
    in_world = mesh.positions @ call.world_from_object[:3, :3].T
    in_texels = mesh.uvs @ texture.map_from_uv[:, :2].T @ [[width, 0, 0], [0, height, 0]]
    areas, texels = (
        np.linalg.norm(area_vectors(points, triangles), axis=0) for points in (in_world, in_texels)
    )
    has_area = areas > 0
    if not has_area.any():
        return 0, 0
    densities = np.sqrt(texels[has_area] / areas[has_area])
    shares = _STRAYS, 1 - _STRAYS
    least, most = np.quantile(densities, shares, weights=areas[has_area], method="inverted_cdf")
    return float(least), float(most)


@cached(kept=16)
def _has_only_edges(material: Material, level: int) -> bool:
    """Say whether, in one mipmap, nearly every texel is clear, solid, or on an edge between."""
    texture = _alpha_map(material)
    assert texture
    stored = texture.pixels[:, :, -1 if has_alpha(texture.pixels) else 0]
    if stored.dtype != np.uint8:
        stored = np.nan_to_num(stored * (255 / full_scale(stored))).clip(0, 255).astype(np.uint8)
    alpha = np.asarray(Image.fromarray(np.ascontiguousarray(stored)).reduce(1 << level))
    padded, (height, width) = np.pad(alpha, 1, "edge"), alpha.shape
    around = [padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
    change = np.maximum.reduce(around) - np.minimum.reduce(around)
    shows = alpha > _CLEAR
    is_faint = shows & (alpha < _SOLID) & (change < _STEEP)
    # Smoke that is faint all over has nothing that counts as showing.
    is_a_haze = alpha[~shows].sum() > _MOST_FAINT * alpha.sum()
    return bool(is_faint.sum() <= _MOST_FAINT * shows.sum() and not is_a_haze)
