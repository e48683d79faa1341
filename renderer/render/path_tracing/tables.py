"""Arrays that a shader indexes with texelFetch: OpenGL's buffer textures, which moderngl does not
offer.
"""

from ctypes import byref, c_int, c_uint, c_void_p
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import OpenGLError
from renderer.gpu.programs import Program
from renderer.gpu.raw import function, integer

_TEXTURE_BUFFER, _MAX_TEXELS, _FIRST_UNIT = 0x8C2A, 0x8C2B, 0x84C0
_RGBA32F, _RGBA32I = 0x8814, 0x8D82


class Table:
    """Float32 or int32 numbers, four to a texel."""

    def __init__(self, ctx: moderngl.Context, values: NDArray[Any]) -> None:
        self._ctx, self._name = ctx, c_uint()
        # Made now, since a window's tables outlast this module's names when Python exits.
        self._dropped = _Dropped(ctx, self._name)
        limit = integer(ctx, _MAX_TEXELS)
        if values.size // 4 > limit:
            raise OpenGLError(
                f"indirect: the scene needs {values.size // 4} texels, and this driver has {limit}"
            )
        is_whole = values.dtype == np.int32
        self._buffer = ctx.buffer(
            np.ascontiguousarray(values, np.int32 if is_whole else np.float32)
        )
        self._activate = function(ctx, "glActiveTexture", None, c_uint)
        self._bind = function(ctx, "glBindTexture", None, c_uint, c_uint)
        function(ctx, "glGenTextures", None, c_int, c_void_p)(1, byref(self._name))
        self.use(ctx.default_texture_unit)
        attach = function(ctx, "glTexBuffer", None, c_uint, c_uint, c_uint)
        attach(_TEXTURE_BUFFER, _RGBA32I if is_whole else _RGBA32F, self._buffer.glo)

    def use(self, unit: int) -> None:
        self._activate(_FIRST_UNIT + unit)
        self._bind(_TEXTURE_BUFFER, self._name)

    def __del__(self) -> None:
        # For ctx.gc(), when the context is current.
        self._ctx.objects.append(self._dropped)


def give_units(ctx: moderngl.Context, program: Program) -> Program:
    """Tell a program's samplers their texture units.

    For a samplerBuffer, moderngl silently does not.
    """
    function(ctx, "glUseProgram", None, c_uint)(program.gl.glo)
    for slot in program.slots.values():
        if slot.type == "sampler":
            function(ctx, "glUniform1i", None, c_int, c_int)(slot.uniform.location, slot.unit)
    return program


class _Dropped:
    def __init__(self, ctx: moderngl.Context, name: c_uint) -> None:
        self._ctx, self._name = ctx, name

    def release(self) -> None:
        function(self._ctx, "glDeleteTextures", None, c_int, c_void_p)(1, byref(self._name))
