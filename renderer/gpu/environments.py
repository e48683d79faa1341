"""An environment as textures."""

import ctypes
import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from renderer.formats.images.cube_maps import face_directions, sample_panorama
from renderer.formats.images.prefiltered import HEIGHTS, Prefiltered, level_for_roughness
from renderer.geometry.panorama import Panorama
from renderer.gpu import raw
from renderer.gpu.cube_maps import upload_cube
from renderer.gpu.targets import clamped
from renderer.scene.color import srgb_from_linear
from renderer.scene.placement import Array

PREFILTERED_LEVELS = 5  # of a user's cube map, from roughness 0 to 1
_CUBE_FACE, _RGB32F, _RGB, _FLOAT = 0x8515, 0x8815, 0x1907, 0x1406
_RGBA32F = 0x8814  # which llvmpipe reads sooner than three channels

_ByName = dict[str, moderngl.Texture]


class GpuEnvironments:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._made: WeakKeyDictionary[Prefiltered, _ByName] = WeakKeyDictionary()

    def atlas(self, environment: Prefiltered, with_sun: bool = False) -> moderngl.Texture:
        """Return the levels one below another, as lib/environment_map.glsl reads them."""
        made = self._made.setdefault(environment, {})
        name = "whole atlas" if with_sun and environment.sun else "atlas"
        if name not in made:
            levels = environment.levels_with_sun if with_sun else environment.levels
            made[name] = _upload_atlas(self._ctx, levels)
        return made[name]

    def panorama(self, environment: Prefiltered) -> moderngl.Texture:
        """Return it at its full size, top row first."""
        made = self._made.setdefault(environment, {})
        if "panorama" not in made:
            made["panorama"] = upload_panorama(self._ctx, environment.panorama)
        return made["panorama"]


def _upload_atlas(ctx: moderngl.Context, levels: Sequence[Panorama]) -> moderngl.Texture:
    size = 2 * HEIGHTS[0] + 2, sum(HEIGHTS)
    atlas = clamped(ctx.texture(size, 3, dtype="f4", internal_format=_RGBA32F))
    for number, level in enumerate(levels):
        # With a column from the other side at each end, so that filtering wraps around.
        padded = np.concatenate([level[:, -1:], level, level[:, :1]], axis=1)
        height, width, _ = padded.shape
        atlas.write(np.ascontiguousarray(padded), (0, sum(HEIGHTS[:number]), width, height))
    return atlas


def upload_panorama(ctx: moderngl.Context, panorama: Panorama) -> moderngl.Texture:
    texture = ctx.texture(panorama.shape[1::-1], 3, np.ascontiguousarray(panorama), dtype="f4")
    texture.repeat_y = False
    texture.build_mipmaps()
    return texture


def environment_cube(
    ctx: moderngl.Context, environment: Prefiltered, kind: str, turn: Array, gain: float
) -> moderngl.TextureCube:
    """Return a cube map of the "radiance", the same "as shown" on a screen, the "irradiance", or
    "prefiltered".
    """

    def faces(panorama: Panorama, side: int) -> Panorama:
        directions = face_directions(side) @ turn.T.astype(np.float32)
        return np.asarray(gain * sample_panorama(panorama, directions), np.float32)

    if kind == "irradiance":
        return upload_cube(ctx, faces(environment.levels_with_sun[-1], 32))
    if kind != "prefiltered":
        radiance = faces(environment.panorama, min(len(environment.panorama) // 2, 512))
        if kind == "as shown":
            radiance = srgb_from_linear(radiance).astype(np.float32)
        return upload_cube(ctx, radiance)

    levels = environment.levels_with_sun
    cube = upload_cube(ctx, faces(levels[0], 256))
    cube.build_mipmaps(max_level=PREFILTERED_LEVELS - 1)
    # moderngl has no levels.
    write = raw.function(ctx, "glTexImage2D", None, *[ctypes.c_int] * 8, ctypes.c_void_p)
    cube.use(ctx.default_texture_unit)
    for mipmap in range(1, PREFILTERED_LEVELS):
        level = level_for_roughness(mipmap / (PREFILTERED_LEVELS - 1))
        share = level % 1
        blurred = levels[int(level)] * (1 - share) + levels[math.ceil(level)] * share
        side = 256 >> mipmap
        for target, face in enumerate(np.ascontiguousarray(faces(blurred, side)), _CUBE_FACE):
            write(target, mipmap, _RGB32F, side, side, 0, _RGB, _FLOAT, face.ctypes.data)
    return cube
