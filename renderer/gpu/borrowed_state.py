"""Changing the state of a context that somebody else is drawing with, and putting it back.

moderngl cannot be asked, since it knows only of what was set through it.
"""

import contextlib
from collections.abc import Iterator
from ctypes import c_bool, c_uint

import moderngl

from renderer.gpu import raw

SCISSOR_TEST, RASTERIZER_DISCARD = 0x0C11, 0x8C89
_DRAW_FRAMEBUFFER, DRAW_FRAMEBUFFER_BINDING = 0x8CA9, 0x8CA6
_READ_FRAMEBUFFER, _READ_FRAMEBUFFER_BINDING = 0x8CA8, 0x8CAA


@contextlib.contextmanager
def disabled(ctx: moderngl.Context, *switches: int) -> Iterator[None]:
    enabled = list(filter(raw.function(ctx, "glIsEnabled", c_bool, c_uint), switches))
    for switch in enabled:
        ctx.disable_direct(switch)
    try:
        yield
    finally:
        for switch in enabled:
            ctx.enable_direct(switch)


@contextlib.contextmanager
def framebuffers_kept(ctx: moderngl.Context) -> Iterator[None]:
    drawn_to = raw.integer(ctx, DRAW_FRAMEBUFFER_BINDING)
    read_from = raw.integer(ctx, _READ_FRAMEBUFFER_BINDING)
    try:
        yield
    finally:
        bind_framebuffers(ctx, drawn_to, read_from)


def bind_framebuffers(ctx: moderngl.Context, drawn_to: int, read_from: int) -> None:
    bind = raw.function(ctx, "glBindFramebuffer", None, c_uint, c_uint)
    bind(_DRAW_FRAMEBUFFER, drawn_to)
    bind(_READ_FRAMEBUFFER, read_from)
