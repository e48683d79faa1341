"""Building a texture's mipmaps.

llvmpipe compiles its own shader for that anew in every process, which takes 50 to 100 ms for each format. Ours does the
same work, and stays in the driver's cache.
"""

from ctypes import byref, c_int, c_uint, c_void_p
from functools import cached_property

import moderngl

from renderer.bundled import SHADERS
from renderer.gpu import raw

_TEXTURE_2D, _BASE_LEVEL, _INTERNAL_FORMAT = 0x0DE1, 0x813C, 0x1003
_FRAMEBUFFER, _COLOR_ATTACHMENT, _RGBA, _UNSIGNED_BYTE = 0x8D40, 0x8CE0, 0x1908, 0x1401


class Mipmapper:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx

    def build(self, texture: moderngl.Texture) -> None:
        """The texture's channels must not be swizzled yet."""
        can_be_drawn_to = texture.dtype == "f1" or texture.components != 3
        if "llvmpipe" not in self._ctx.info["GL_RENDERER"] or not can_be_drawn_to:
            texture.build_mipmaps()
            return
        ctx, triangle = self._ctx, self._triangle
        texture.filter, texture.repeat_x, texture.repeat_y = (moderngl.LINEAR, moderngl.LINEAR), False, False
        set_parameter = raw.function(ctx, "glTexParameteri", None, c_uint, c_uint, c_int)
        attach = raw.function(ctx, "glFramebufferTexture", None, c_uint, c_uint, c_uint, c_int)
        texture.use(ctx.default_texture_unit)
        sizes = self._allocate(texture)
        target = ctx.framebuffer([texture])
        was_encoding = raw.integer(ctx, raw.FRAMEBUFFER_SRGB)  # this may be in the middle of any pass
        ctx.enable_direct(raw.FRAMEBUFFER_SRGB)
        with ctx.scope(target, enable_only=0):
            for level, size in enumerate(sizes, 1):
                set_parameter(_TEXTURE_2D, _BASE_LEVEL, level - 1)
                attach(_FRAMEBUFFER, _COLOR_ATTACHMENT, texture.glo, level)
                triangle.program["u_Size"] = size
                triangle.render(moderngl.TRIANGLES, 3)
        set_parameter(_TEXTURE_2D, _BASE_LEVEL, 0)
        if not was_encoding:
            ctx.disable_direct(raw.FRAMEBUFFER_SRGB)

    def _allocate(self, texture: moderngl.Texture) -> list[tuple[int, int]]:
        """Make room for each level after the first, which moderngl cannot, and return their sizes."""
        (width, height), format_ = texture.size, c_int()
        ask = raw.function(self._ctx, "glGetTexLevelParameteriv", None, c_uint, c_int, c_uint, c_void_p)
        ask(_TEXTURE_2D, 0, _INTERNAL_FORMAT, byref(format_))
        allocate = raw.function(self._ctx, "glTexImage2D", None, *[c_int] * 8, c_void_p)
        sizes = [(width >> level or 1, height >> level or 1) for level in range(1, max(width, height).bit_length())]
        for level, size in enumerate(sizes, 1):
            allocate(_TEXTURE_2D, level, format_, *size, 0, _RGBA, _UNSIGNED_BYTE, None)
        return sizes

    @cached_property
    def _triangle(self) -> moderngl.VertexArray:
        vert, frag = ((SHADERS / "passes" / name).read_bytes() for name in ("fullscreen.vert", "halve.frag"))
        program = self._ctx.program(vert, frag)
        program["u_Larger"] = self._ctx.default_texture_unit
        return self._ctx.vertex_array(program, [])
