"""An environment as textures."""

import ctypes
import math
from typing import Any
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


class GpuEnvironments:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._made: WeakKeyDictionary[Prefiltered, dict[str, Any]] = WeakKeyDictionary()

    def atlas(self, environment: Prefiltered, with_sun: bool = False) -> moderngl.Texture:
        """Return the levels one below another, as lib/environment_map.glsl reads them."""
        made, name = (
            self._made.setdefault(environment, {}),
            "whole atlas" if with_sun and environment.sun else "atlas",
        )
        if name not in made:
            size = 2 * HEIGHTS[0] + 2, sum(HEIGHTS)
            made[name] = atlas = clamped(
                self._ctx.texture(size, 3, dtype="f4", internal_format=_RGBA32F)
            )
            for number, level in enumerate(
                environment.levels_with_sun if with_sun else environment.levels
            ):
                # With a column from the other side at each end, so that filtering wraps around.
                for left, part in (
                    (0, level[:, -1:]),
                    (1, level),
                    (1 + level.shape[1], level[:, :1]),
                ):
                    atlas.write(
                        np.ascontiguousarray(part),
                        (left, sum(HEIGHTS[:number]), part.shape[1], len(part)),
                    )
        texture: moderngl.Texture = made[name]
        return texture

    def panorama(self, environment: Prefiltered) -> moderngl.Texture:
        """Return it at its full size, top row first."""
        made = self._made.setdefault(environment, {})
        if "panorama" not in made:
            made["panorama"] = upload_panorama(self._ctx, environment.panorama)
        texture: moderngl.Texture = made["panorama"]
        return texture


def upload_panorama(ctx: moderngl.Context, panorama: Panorama) -> moderngl.Texture:
    texture = ctx.texture(panorama.shape[1::-1], 3, np.ascontiguousarray(panorama), dtype="f4")
    texture.repeat_y = False
    texture.build_mipmaps()
    return texture


def environment_cube(
    ctx: moderngl.Context, environment: Prefiltered, kind: str, turn: Array, gain: float
) -> Any:
    """Return a cube map of the "radiance", the same "as shown" on a screen, the "irradiance", or
    "prefiltered".
    """

    def faces(panorama: Panorama, side: int) -> Panorama:
        return np.asarray(
            gain * sample_panorama(panorama, face_directions(side) @ turn.T.astype(np.float32)),
            np.float32,
        )

    if kind == "irradiance":
        return upload_cube(ctx, faces(environment.levels_with_sun[-1], 32))
    if kind != "prefiltered":
        radiance = faces(environment.panorama, min(len(environment.panorama) // 2, 512))
        return upload_cube(
            ctx, srgb_from_linear(radiance).astype(np.float32) if kind == "as shown" else radiance
        )

    levels = environment.levels_with_sun
    cube = upload_cube(ctx, faces(levels[0], 256))
    cube.build_mipmaps(max_level=PREFILTERED_LEVELS - 1)
    # moderngl has no levels.
    write = raw.function(ctx, "glTexImage2D", None, *[ctypes.c_int] * 8, ctypes.c_void_p)
    cube.use(ctx.default_texture_unit)
    for mipmap in range(1, PREFILTERED_LEVELS):
        level, side = level_for_roughness(mipmap / (PREFILTERED_LEVELS - 1)), 256 >> mipmap
        blurred = faces(
            levels[int(level)] * (1 - level % 1) + levels[math.ceil(level)] * (level % 1), side
        )
        for number, face in enumerate(np.ascontiguousarray(blurred, np.float32)):
            write(
                _CUBE_FACE + number, mipmap, _RGB32F, side, side, 0, _RGB, _FLOAT, face.ctypes.data
            )
    return cube
