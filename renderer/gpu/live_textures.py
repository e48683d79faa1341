"""Textures whose texels, or whose sampling, are settled only as they are bound."""

from collections.abc import Callable, Hashable
from ctypes import byref, c_int, c_uint, c_void_p
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import OpenGLError
from renderer.formats.images.volumes import Texels
from renderer.glsl.channels import Sampling
from renderer.gpu.raw import SRGB8_ALPHA8, DroppedTexture, function, integer
from renderer.gpu.textures import SWIZZLES
from renderer.scene.material import full_scale

_TARGETS = {
    "sampler1D": 0x0DE0,
    "sampler2D": 0x0DE1,
    "sampler3D": 0x806F,
    "sampler2DArray": 0x8C1A,
    "samplerCube": 0x8513,
}
_WRAPS = {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370}
_WRAP_AXES, _MIN_FILTER, _MAG_FILTER = (0x2802, 0x2803, 0x8072), 0x2801, 0x2800
_FIRST_UNIT, _RGBA32F, _RGBA, _FLOAT = 0x84C0, 0x8814, 0x1908, 0x1406
_MIPMAPPED = "mipmapped"  # a texture's `extra`, until it is next written
_MAX_LAYERS = 0x88FF
_DTYPES = {"uint8": "f1", "uint16": "nu2", "float32": "f4"}


class Sampled(NamedTuple):
    """A texture that its readers may each filter in their own way, as they do a buffer."""

    texture: Any
    type: str
    sampling: Sampling

    @property
    def size(self) -> tuple[int, ...]:
        return tuple(self.texture.size)

    def use(self, unit: int) -> None:
        ctx, target, sampling = self.texture.ctx, _TARGETS[self.type], self.sampling
        self.texture.use(unit)
        set_ = function(ctx, "glTexParameteri", None, c_uint, c_uint, c_int)
        magnify = moderngl.NEAREST if sampling.nearest else moderngl.LINEAR
        set_(target, _MAG_FILTER, magnify)
        set_(target, _MIN_FILTER, moderngl.LINEAR_MIPMAP_LINEAR if sampling.mipmaps else magnify)
        for axis in _WRAP_AXES:
            set_(target, axis, _WRAPS[sampling.wrap])
        if sampling.mipmaps and self.texture.extra is not _MIPMAPPED:
            function(ctx, "glGenerateMipmap", None, c_uint)(target)
            self.texture.extra = _MIPMAPPED


def note_redrawn(texture: moderngl.Texture | moderngl.TextureCube) -> None:
    """Whatever was made from it has to be made again."""
    texture.extra = None


class CubeOfColumn(NamedTuple):
    """A buffer that is a column of six faces, read as a cube map."""

    column: moderngl.Texture
    cube: moderngl.TextureCube
    sampling: Sampling

    @property
    def size(self) -> tuple[int, ...]:
        return self.cube.size

    def use(self, unit: int) -> None:
        if self.column.extra is not self.cube:
            faces = np.frombuffer(self.column.read(), np.float32).reshape(6, -1)
            for number, face in enumerate(faces):
                self.cube.write(number, face)
            note_redrawn(self.cube)
            self.column.extra = self.cube
        Sampled(self.cube, "samplerCube", self.sampling).use(unit)


class Stream:
    """One texture that shows each moment of something in turn."""

    def __init__(
        self,
        ctx: moderngl.Context,
        type_: str,
        sampling: Sampling,
        texels_at: Callable[[Any], Texels],
    ) -> None:
        self._ctx = ctx
        self._type = type_
        self._sampling = sampling
        self._texels_at = texels_at
        self._texture: Any = None
        self._moment: object = None

    def showing(self, moment: Hashable) -> Sampled:
        if self._texture is None:
            texels = self._texels_at(moment)
            self._texture = upload(self._ctx, self._type, texels, self._sampling.srgb)
        elif moment != self._moment:
            self._texture.write(_as_written(self._texels_at(moment), self._type))
            note_redrawn(self._texture)
        self._moment = moment
        return Sampled(self._texture, self._type, self._sampling)


class Still(NamedTuple):
    """One moment of a stream. Equal ones draw alike, so it can be part of a cache's key."""

    stream: Stream
    moment: Hashable

    @property
    def size(self) -> tuple[int, ...]:
        return self.stream.showing(self.moment).size

    def use(self, unit: int) -> None:
        self.stream.showing(self.moment).use(unit)


def upload(ctx: moderngl.Context, type_: str, texels: Texels, srgb: bool = False) -> Any:
    """Make a texture of texels in OpenGL's order: by layer, then by row from the bottom."""
    *size, channels = *texels.shape[-2::-1], texels.shape[-1]
    _check_size(ctx, type_, size)
    data, dtype = _as_written(texels, type_), _DTYPES[texels.dtype.name]
    if type_ == "sampler1D":
        return _Texture1D(ctx, data)
    if type_ == "sampler2D":
        storage = SRGB8_ALPHA8 if srgb and dtype == "f1" else None
        texture = ctx.texture(
            (size[0], size[1]), channels, data, dtype=dtype, internal_format=storage
        )
    else:
        make: Any = ctx.texture3d if type_ == "sampler3D" else ctx.texture_array
        texture = make(tuple(size), channels, data, dtype=dtype)
    texture.swizzle = SWIZZLES[channels]
    return texture


def _check_size(ctx: moderngl.Context, type_: str, size: list[int]) -> None:
    longest = ctx.info["GL_MAX_3D_TEXTURE_SIZE" if type_ == "sampler3D" else "GL_MAX_TEXTURE_SIZE"]
    deepest = integer(ctx, _MAX_LAYERS) if type_ == "sampler2DArray" else longest
    for side, limit in zip(size, (longest, longest, deepest), strict=False):
        if side > limit:
            raise OpenGLError(f"a {type_} of {side} texels is over this driver's limit of {limit}")


def _as_written(texels: Texels, type_: str) -> Texels:
    if type_ != "sampler1D":
        return np.ascontiguousarray(texels)
    numbers = texels / np.float32(full_scale(texels))
    with_one = np.column_stack([numbers, np.ones(len(numbers))])
    order = ["RGBA".index(it) if it != "1" else -1 for it in SWIZZLES[texels.shape[-1]]]
    return np.ascontiguousarray(with_one[:, order], np.float32)


class _Texture1D:
    """Of RGBA floats. moderngl has none."""

    def __init__(self, ctx: moderngl.Context, texels: NDArray[np.float32]) -> None:
        self.ctx, self.size, self.extra = ctx, (len(texels), 1), None
        self._name = c_uint()
        function(ctx, "glGenTextures", None, c_int, c_void_p)(1, byref(self._name))
        self.write(texels)

    def write(self, texels: NDArray[np.float32]) -> None:
        self.use(self.ctx.default_texture_unit)
        define = function(self.ctx, "glTexImage1D", None, *[c_int] * 7, c_void_p)
        define(_TARGETS["sampler1D"], 0, _RGBA32F, len(texels), 0, _RGBA, _FLOAT, texels.tobytes())

    def use(self, unit: int) -> None:
        function(self.ctx, "glActiveTexture", None, c_uint)(_FIRST_UNIT + unit)
        function(self.ctx, "glBindTexture", None, c_uint, c_uint)(_TARGETS["sampler1D"], self._name)

    def __del__(self) -> None:
        self.ctx.objects.append(DroppedTexture(self.ctx, self._name))
