"""Pictures as mipmapped textures."""

from collections.abc import Callable, Hashable
from ctypes import c_int, c_uint
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.formats.images.mipmaps import mipmaps
from renderer.formats.images.reader import Pixels, fit_pixels
from renderer.formats.images.texture_files import with_pixels
from renderer.gpu.map_layers import Layer, upload_layers
from renderer.gpu.raw import SRGB8_ALPHA8, Bindable, add_level, function
from renderer.scene.changes import array_key, contents_key, file_key
from renderer.scene.color import linear_from_srgb
from renderer.scene.material import Texture, full_scale, has_alpha

_ROWS = 256  # converted and uploaded at a time, so that a large picture is never copied whole
_OLDER_KEPT = 16
SWIZZLES = {1: "RRR1", 2: "RRRG", 3: "RGB1", 4: "RGBA"}
_TEXTURE_2D, _WRAP_AXES, _MIRRORED_REPEAT = 0x0DE1, (0x2802, 0x2803), 0x8370
_BRIGHTEST = 65504  # the largest half float

Kept = TypeVar("Kept")


class Textures:
    """The textures that some draw still holds, so that one picture is uploaded once."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self._live: WeakValueDictionary[Hashable, moderngl.Texture] = WeakValueDictionary()
        self._layered: WeakValueDictionary[Hashable, moderngl.TextureArray] = WeakValueDictionary()
        self._parameters: dict[Hashable, Any] = {}  # of this frame
        self._earlier: dict[Hashable, Any] = {}
        self.white = ctx.texture((1, 1), 4, b"\xff" * 4)

    def get(self, texture: Texture, role: str) -> moderngl.Texture:
        """Return a texture that a shader reads in a role.

        "color" is linear light times alpha, "opaque color" has no alpha, "opacity" is in red, and
        "data" is as stored.
        """
        if role == "opaque color" and not has_alpha(texture.pixels):
            role = "color"
        return self._shared([texture], role, lambda: texture.pixels)

    def packed(self, maps: list[Texture]) -> moderngl.Texture:
        """Return the first channels of two to four maps that lie alike, as those of one."""
        channels = [texture.pixels[:, :, 0] for texture in maps]
        channels += channels[-1:] * (3 - len(maps))  # two channels would be grey and alpha
        return self._shared(maps, "data", lambda: np.dstack(channels))

    def layered(self, layers: list[Layer]) -> moderngl.TextureArray:
        """Return maps as the layers of one texture."""
        key = tuple(
            (*(array_key(each.pixels) for each in maps), role, maps[0].filter)
            for maps, role in layers
        )
        if (uploaded := self._layered.get(key)) is None:
            uploaded = self._layered[key] = upload_layers(self.ctx, layers)
            uploaded.extra = layers  # see changes.py
        return uploaded

    def _shared(
        self, maps: list[Texture], role: str, pixels: Callable[[], Pixels]
    ) -> moderngl.Texture:
        key = *(array_key(texture.pixels) for texture in maps), role, _sampler(maps[0])
        if (uploaded := self._live.get(key)) is None:
            uploaded = self._live[key] = self._upload(pixels(), role, maps[0].mipmaps)
            self._set_sampler(uploaded, *_sampler(maps[0]))
            uploaded.extra = [texture.pixels for texture in maps]  # see changes.py
        return uploaded

    def plain(self, color: tuple[float, ...]) -> moderngl.Texture:
        """Return a texture of one colour."""
        return self.for_this_frame(
            color, lambda: self.ctx.texture((1, 1), 3, np.array(color, np.float32), dtype="f4")
        )

    def stand_in(self, sampler_type: str) -> Bindable:
        """Return a texture for a sampler that cannot be set: a shadow map with nothing in it, or
        plain white.
        """
        makers: dict[str, Callable[[], Bindable]] = {
            "samplerCube": lambda: self.ctx.texture_cube((1, 1), 4, b"\xff" * 24),
            "sampler2DShadow": lambda: self.ctx.depth_texture((1, 1), np.ones(1, np.float32)),
        }
        return self.for_this_frame(sampler_type, makers.get(sampler_type, lambda: self.white))

    def parameter(self, texture: Texture, role: str) -> moderngl.Texture:
        """Return a texture that no draw holds.

        One that is only a path is read again when its file changes.
        """
        pixels = texture.pixels
        if pixels is None:
            picture = texture.path and (texture.path, file_key(texture.path))
        else:  # by its contents, since it may be a new copy each time
            picture = pixels.shape, pixels.dtype, contents_key(pixels)
        return self.for_this_frame(
            (picture, role, _sampler(texture)), lambda: self.get(with_pixels(texture), role)
        )

    def for_this_frame(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        if key not in self._parameters:
            self._parameters[key] = self._earlier.pop(key) if key in self._earlier else make()
        kept: Kept = self._parameters[key]
        return kept

    def start_frame(self) -> None:
        """Keep every picture that the last frame's parameters held, and a few older ones."""
        self._earlier = dict(list(self._earlier.items())[-_OLDER_KEPT:]) | self._parameters
        self._parameters = {}

    def _set_sampler(
        self, texture: moderngl.Texture, wrap: tuple[str, str], nearest: bool, mipmapped: bool
    ) -> None:
        # The driver's anisotropic filter stays off; see lib/filtering.glsl.
        magnify = moderngl.NEAREST if nearest else moderngl.LINEAR
        texture.filter = moderngl.LINEAR_MIPMAP_LINEAR if mipmapped else magnify, magnify
        texture.repeat_x, texture.repeat_y = (word != "clamp" for word in wrap)
        for axis, word in zip(_WRAP_AXES, wrap, strict=True):
            if word == "mirror":  # which moderngl does not offer
                texture.use(self.ctx.default_texture_unit)
                set_ = function(self.ctx, "glTexParameteri", None, c_uint, c_uint, c_int)
                set_(_TEXTURE_2D, axis, _MIRRORED_REPEAT)

    def _upload(self, pixels: Pixels, role: str, with_mipmaps: bool) -> moderngl.Texture:
        if role == "opaque color":
            pixels, role = pixels[:, :, :-1], "color"
        if role == "opacity":
            pixels = pixels[:, :, -1:] if has_alpha(pixels) else pixels[:, :, :1]
        # OpenGL's first row is the bottom.
        pixels = fit_pixels(pixels, self.ctx.info["GL_MAX_TEXTURE_SIZE"])[::-1]
        height, width, channels = pixels.shape
        # The GPU decodes 8-bit sRGB itself. Anything else is made linear here.
        srgb = role == "color" and pixels.dtype == np.uint8 and not has_alpha(pixels)
        channels = 3 if srgb else channels
        dtype, convert = _conversion(pixels, role == "color" and not srgb)
        texture = self.ctx.texture(
            (width, height), channels, dtype=dtype, internal_format=SRGB8_ALPHA8 if srgb else None
        )
        for y in range(0, height, _ROWS):
            rows = convert(pixels[y : y + _ROWS])
            texture.write(_widened(rows, channels).tobytes(), (0, y, width, len(rows)))
        texture.swizzle = SWIZZLES[channels]
        if with_mipmaps and dtype == "f1":
            texture.use(self.ctx.default_texture_unit)
            for level, smaller in enumerate(mipmaps(pixels, srgb), 1):
                add_level(self.ctx, level, _widened(smaller, channels), srgb)
        elif with_mipmaps:
            texture.build_mipmaps()
        return texture


def lie_alike(one: Texture, other: Texture) -> bool:
    """Say whether two maps are read at the same texels, with the same weights."""
    places = [
        (
            each.pixels.shape[:2],
            each.pixels.dtype,
            each.scale,
            each.rotate,
            each.offset,
            each.uv_set,
            _sampler(each),
        )
        for each in (one, other)
    ]
    return places[0] == places[1]


def _sampler(texture: Texture) -> tuple[tuple[str, str], bool, bool]:
    return (
        ("clamp", "clamp") if texture.clamp else texture.wrap,
        texture.filter == "nearest",
        texture.mipmaps,
    )


def _conversion(pixels: Pixels, to_linear_color: bool) -> tuple[str, Callable[[Pixels], Pixels]]:
    """Return moderngl's type for a picture's texels, and what turns some rows into them."""
    if pixels.dtype == np.float32:
        return "f4", partial(_finite, premultiply=to_linear_color)
    if to_linear_color:
        top = full_scale(pixels)
        table = linear_from_srgb(np.arange(top + 1) / top) * 65535
        return "nu2", partial(_premultiplied, table=table.astype(np.float32))
    return "nu2" if pixels.dtype == np.uint16 else "f1", np.asarray


def _widened(rows: Pixels, channels: int) -> Pixels:
    """An sRGB texture has three channels, even if its picture is grey."""
    return np.broadcast_to(rows, (*rows.shape[:2], channels))


def _premultiplied(rows: Pixels, table: NDArray[np.float32]) -> NDArray[np.uint16]:
    linear = table.take(rows)
    if has_alpha(rows):
        linear[:, :, -1] = 65535
        linear *= rows[:, :, -1:] / np.float32(len(table) - 1)
    return (linear + 0.5).astype(np.uint16)


def _finite(rows: NDArray[np.float32], premultiply: bool) -> NDArray[np.float32]:
    """One texel that is not finite would spread through every mipmap."""
    finite = np.nan_to_num(rows, posinf=_BRIGHTEST, neginf=0)
    if premultiply and has_alpha(rows):
        finite[:, :, :-1] *= finite[:, :, -1:]
    return finite
