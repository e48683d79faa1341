"""The few OpenGL calls that moderngl does not offer."""

import contextlib
import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

import moderngl
import numpy as np
from numpy.typing import NDArray

FRAMEBUFFER_SRGB = 0x8DB9
SRGB8_ALPHA8 = 0x8C43
CONTEXT_FLAGS = 0x821E
_LINK_STATUS, _SAMPLE_POSITION, _DEPTH_CLAMP = 0x8B82, 0x8E50, 0x864F
_COMPILE_STATUS = 0x8B81
_READ_FRAMEBUFFER, _COLOR_BUFFER_BIT = 0x8CA8, 0x4000
_TEXTURE_2D, _UNPACK_ALIGNMENT, _UNSIGNED_BYTE = 0x0DE1, 0x0CF5, 0x1401
# By channels: RED and R8, RG and RG8, RGB and RGB8, RGBA and RGBA8.
_BYTE_FORMATS = {1: (0x1903, 0x8229), 2: (0x8227, 0x822B), 3: (0x1907, 0x8051), 4: (0x1908, 0x8058)}

_SHADER_TYPES = {"vert": 0x8B31, "tesc": 0x8E88, "tese": 0x8E87, "geom": 0x8DD9, "frag": 0x8B30}
# moderngl holds the interpreter lock through each call, so ours do too: virgl aborts if two threads
# call at once.
_PROTOTYPE = getattr(ctypes, "WINFUNCTYPE", ctypes.PYFUNCTYPE)


def function(
    ctx: moderngl.Context, name: str, result: type | None, *arguments: type
) -> Callable[..., Any]:
    """Return an OpenGL function, with ctypes types for its result and arguments."""
    kept: dict[str, Callable[..., Any]] = vars(ctx)  # on the context, since every frame calls some
    if name not in kept:
        kept[name] = _PROTOTYPE(result, *arguments)(ctx.mglo._context.load_opengl_function(name))
    return kept[name]


def integer(ctx: moderngl.Context, name: int) -> int:
    """Return a limit or a state that moderngl's `info` lacks."""
    value = ctypes.c_int()
    function(ctx, "glGetIntegerv", None, ctypes.c_uint, ctypes.c_void_p)(name, ctypes.byref(value))
    return value.value


class Bindable(Protocol):
    """Whatever a sampler can read: one of moderngl's textures, or one of ours."""

    def use(self, unit: int, /) -> None: ...


class DroppedTexture(NamedTuple):
    """One that moderngl did not make, for `ctx.objects`. ctx.gc() frees it when that is current."""

    ctx: moderngl.Context
    name: ctypes.c_uint

    def release(self) -> None:
        delete = function(self.ctx, "glDeleteTextures", None, ctypes.c_int, ctypes.c_void_p)
        delete(1, ctypes.byref(self.name))


def add_level(ctx: moderngl.Context, level: int, texels: NDArray[np.uint8], srgb: bool) -> None:
    """Give the bound 8-bit texture a mipmap, of height x width x channels.

    moderngl can only have them all made.
    """
    height, width, channels = texels.shape
    layout, storage = _BYTE_FORMATS[channels]
    function(ctx, "glPixelStorei", None, ctypes.c_uint, ctypes.c_int)(_UNPACK_ALIGNMENT, 1)
    define = function(ctx, "glTexImage2D", None, *[ctypes.c_int] * 8, ctypes.c_void_p)
    storage = SRGB8_ALPHA8 if srgb else storage
    define(_TEXTURE_2D, level, storage, width, height, 0, layout, _UNSIGNED_BYTE, texels.tobytes())


def sample_positions(ctx: moderngl.Context, count: int) -> tuple[float, ...]:
    """Return x, y, x, y, ...: where in a pixel the current framebuffer's `count` samples lie."""
    ask = function(ctx, "glGetMultisamplefv", None, ctypes.c_uint, ctypes.c_uint, ctypes.c_void_p)
    places = [(ctypes.c_float * 2)() for _ in range(count)]
    for index, place in enumerate(places):
        ask(_SAMPLE_POSITION, index, place)
    return tuple(number for place in places for number in place) or (0.5, 0.5)


@contextlib.contextmanager
def depth_clamp(ctx: moderngl.Context, on: bool) -> Iterator[None]:
    """Flatten whatever is outside the near and far planes onto them, in place of clipping it."""
    if on:
        ctx.enable_direct(_DEPTH_CLAMP)
    try:
        yield
    finally:
        ctx.disable_direct(_DEPTH_CLAMP)


@contextlib.contextmanager
def srgb_encoding(ctx: moderngl.Context, on: bool) -> Iterator[None]:
    """Say whether an sRGB framebuffer encodes what is written to it, as it otherwise does."""
    if not on:
        ctx.disable_direct(FRAMEBUFFER_SRGB)
    try:
        yield
    finally:
        ctx.enable_direct(FRAMEBUFFER_SRGB)


@contextlib.contextmanager
def depth_kept(target: moderngl.Framebuffer) -> Iterator[None]:
    target.depth_mask = False
    try:
        yield
    finally:
        target.depth_mask = True


def blitter(ctx: moderngl.Context) -> Callable[..., None]:
    """Return what copies between two rectangles, each given by its corners, from a framebuffer to
    the current one.
    """
    bind = function(ctx, "glBindFramebuffer", None, ctypes.c_uint, ctypes.c_uint)
    blit = function(ctx, "glBlitFramebuffer", None, *[ctypes.c_int] * 10)

    def copy(source: moderngl.Framebuffer, *corners: int) -> None:
        bind(_READ_FRAMEBUFFER, source.glo)
        blit(*corners, _COLOR_BUFFER_BIT, moderngl.NEAREST)

    return copy


def compiles(ctx: moderngl.Context, source: str) -> bool:
    """Say whether the driver accepts a vertex shader."""
    return compile_stage(ctx, "vert", source)[0]


def compile_stage(ctx: moderngl.Context, stage: str, source: str) -> tuple[bool, str]:
    """Return whether the driver accepts a shader, and its log, which moderngl gives only if not."""
    name, pointer = ctypes.c_uint, ctypes.c_void_p
    set_source = function(ctx, "glShaderSource", None, name, name, pointer, pointer)
    get_status = function(ctx, "glGetShaderiv", None, name, name, pointer)
    get_log = function(ctx, "glGetShaderInfoLog", None, name, name, pointer, pointer)

    shader = function(ctx, "glCreateShader", name, name)(_SHADER_TYPES[stage])
    text = ctypes.c_char_p(source.encode())
    set_source(shader, 1, ctypes.byref(text), None)
    function(ctx, "glCompileShader", None, name)(shader)

    compiled = ctypes.c_int()
    get_status(shader, _COMPILE_STATUS, ctypes.byref(compiled))
    log = ctypes.create_string_buffer(1 << 14)
    get_log(shader, len(log), None, log)
    function(ctx, "glDeleteShader", None, name)(shader)
    return bool(compiled.value), log.value.decode(errors="replace")


def delete_unlinked_programs(ctx: moderngl.Context) -> None:
    """Delete what moderngl leaves behind when a stage does not compile: the program, and the stages
    before it.
    """
    name, pointer = ctypes.c_uint, ctypes.c_void_p
    is_program = function(ctx, "glIsProgram", ctypes.c_bool, name)
    status = function(ctx, "glGetProgramiv", None, name, name, pointer)
    attached = function(ctx, "glGetAttachedShaders", None, name, name, pointer, pointer)
    linked, count, stages = ctypes.c_int(), ctypes.c_int(), (name * 8)()
    newest = function(ctx, "glCreateProgram", name)()  # never linked, so the loop deletes it too
    for program in filter(is_program, range(1, newest + 1)):
        status(program, _LINK_STATUS, ctypes.byref(linked))
        if not linked.value:
            attached(program, len(stages), ctypes.byref(count), stages)
            for stage in stages[: count.value]:
                function(ctx, "glDeleteShader", None, name)(stage)
            function(ctx, "glDeleteProgram", None, name)(program)
