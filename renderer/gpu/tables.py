"""Arrays that a shader indexes with texelFetch: OpenGL's buffer textures, which moderngl does not
offer.
"""

from ctypes import byref, c_int, c_uint, c_void_p

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import OpenGLError
from renderer.gpu.programs import Program
from renderer.gpu.raw import DroppedTexture, function, integer

_TEXTURE_BUFFER, _MAX_TEXELS, _FIRST_UNIT = 0x8C2A, 0x8C2B, 0x84C0
# OpenGL's formats, by moderngl's words for a texel. Those of three numbers need OpenGL 4.
_FORMATS = {"2f": 0x8230, "3f": 0x8815, "4f": 0x8814, "3u": 0x8D71, "4i": 0x8D82}


class Table:
    """A buffer, read as texels such as "3f". Nothing is copied."""

    def __init__(self, buffer: moderngl.Buffer, texel: str) -> None:
        ctx = self._ctx = buffer.ctx
        self._buffer, self._name = buffer, c_uint()
        # Made now, since a window's tables outlast this module's names when Python exits.
        self._dropped = DroppedTexture(ctx, self._name)
        self._activate = function(ctx, "glActiveTexture", None, c_uint)
        self._bind = function(ctx, "glBindTexture", None, c_uint, c_uint)
        function(ctx, "glGenTextures", None, c_int, c_void_p)(1, byref(self._name))
        self.use(ctx.default_texture_unit)
        attach = function(ctx, "glTexBuffer", None, c_uint, c_uint, c_uint)
        attach(_TEXTURE_BUFFER, _FORMATS[texel], buffer.glo)

    def use(self, unit: int) -> None:
        self._activate(_FIRST_UNIT + unit)
        self._bind(_TEXTURE_BUFFER, self._name)

    def __del__(self) -> None:
        # For ctx.gc(), when the context is current.
        self._ctx.objects.append(self._dropped)


def upload_table(ctx: moderngl.Context, values: NDArray[np.float32] | NDArray[np.int32]) -> Table:
    """Return float32 or int32 numbers as a table with four to a texel."""
    texels, limit = values.size // 4, integer(ctx, _MAX_TEXELS)
    if texels > limit:
        raise OpenGLError(f"indirect: the scene needs {texels} texels, and this driver has {limit}")
    if values.dtype == np.int32:
        return Table(ctx.buffer(np.ascontiguousarray(values)), "4i")
    return Table(ctx.buffer(np.ascontiguousarray(values, np.float32)), "4f")


def give_units(ctx: moderngl.Context, program: Program) -> Program:
    """Tell a program's samplers their texture units.

    For a samplerBuffer, moderngl silently does not.
    """
    function(ctx, "glUseProgram", None, c_uint)(program.gl.glo)
    for slot in program.slots.values():
        if slot.type == "sampler":
            function(ctx, "glUniform1i", None, c_int, c_int)(slot.uniform.location, slot.unit)
    return program
