"""Pictures of a material's maps, and of where the mesh's triangles lie on them."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from renderer.scene.color import srgb_from_linear
from renderer.scene.material import MAPS, Texture, full_scale, has_alpha
from renderer.scene.mesh import Mesh
from renderer.scene.parts import parts_of
from renderer.scene.placement import Array

SIDE = 1024  # pixels
_EDGES = 255, 184, 77, 255
_EMPTY = 40, 43, 50, 255


def map_picture(name: str, texture: Texture, side: int) -> Image.Image:
    """Return a map as a square, which is how texture coordinates see it."""
    step = max(min(texture.pixels.shape[:2]) // (2 * side), 1)
    pixels = texture.pixels[::step, ::step]
    values = np.nan_to_num(pixels.astype(np.float32) / full_scale(pixels))
    is_grey = pixels.shape[2] < 3 or MAPS[name].holds == "value"
    color = values[:, :, [0, 0, 0] if is_grey else [0, 1, 2]]
    if pixels.dtype.kind == "f" and MAPS[name].holds == "color":
        color = srgb_from_linear(color)
    alpha = values[:, :, -1] if has_alpha(pixels) else np.ones(pixels.shape[:2])
    image = Image.fromarray(np.round(255 * np.dstack([color, alpha]).clip(0, 1)).astype(np.uint8))
    is_small = max(image.size) < side
    resampling = Image.Resampling.NEAREST if is_small else Image.Resampling.BOX
    return image.resize((side, side), resampling)


def uv_triangles(mesh: Mesh, material: str | None, texture: Texture | None) -> Array:
    """Return triangles x 3 x 2: where a material's triangles read a map.

    One that lies beyond the map is moved onto it, by whole repeats.
    """
    uvs = mesh.uvs1 if texture and texture.uv_set and mesh.uvs1 is not None else mesh.uvs
    if uvs is None:
        return np.empty((0, 3, 2))
    chosen = np.full(len(mesh.triangles), material is None or not parts_of(mesh))
    for part in parts_of(mesh):
        chosen[part.triangles.start : part.triangles.stop] |= part.material == material
    corners = np.nan_to_num(uvs[mesh.triangles[chosen]].astype(float), posinf=0, neginf=0)
    if texture:
        corners = corners @ texture.map_from_uv[:, :2].T + texture.map_from_uv[:, 2]
    return np.asarray(corners - np.floor(corners.mean(axis=1, keepdims=True)))


def with_layout(picture: Image.Image | None, triangles: Array) -> NDArray[np.uint8]:
    """Draw the triangles' edges."""
    image = Image.new("RGBA", (SIDE, SIDE), _EMPTY)
    if picture:
        image.alpha_composite(picture)
    pixels = (triangles.clip(-8, 8) * (1, -1) + (0, 1)) * (SIDE - 1)
    pen = ImageDraw.Draw(image)
    for outline in pixels[:, [0, 1, 2, 0]].round().reshape(-1, 8):
        pen.line(outline.tolist(), _EDGES)
    return np.asarray(image)
