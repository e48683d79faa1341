"""Reading what somebody else's moderngl code has drawn."""

import contextlib
from ctypes import c_int
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.gpu import raw
from renderer.gpu.borrowed_state import (
    RASTERIZER_DISCARD,
    SCISSOR_TEST,
    bind_framebuffers,
    disabled,
    framebuffers_kept,
)
from renderer.gpu.context import made_current
from renderer.gpu.user_context import is_released, raise_pending_errors

Drawn = moderngl.Framebuffer | moderngl.Texture | moderngl.Renderbuffer
_DEPTH_BIT, _COLOR_BIT = 0x100, 0x4000


def pixels_of(drawn: Drawn) -> NDArray[Any]:
    """Return height x width x channels, top row first, in the numbers that are stored.

    A framebuffer gives its first colour attachment, or its depth if it has none.
    """
    __tracebackhide__ = True
    ctx = drawn.ctx
    if is_released(drawn) or is_released(ctx):
        raise RendererError(f"this {type(drawn).__name__} has been released, or its context has")
    # With another context current, OpenGL would read whatever has the same number there. Only a
    # window can make its own context current.
    with contextlib.ExitStack() as stack:
        if ctx.screen is None or ctx.screen.glo:  # a window's framebuffer is number 0
            stack.enter_context(made_current(ctx))
        raise_pending_errors(ctx)
        stack.enter_context(framebuffers_kept(ctx))
        stack.enter_context(disabled(ctx, SCISSOR_TEST, RASTERIZER_DISCARD, raw.FRAMEBUFFER_SRGB))
        pixels = _read(drawn, stack)
        raise_pending_errors(ctx)
    return np.ascontiguousarray(pixels[::-1])


def _read(drawn: Any, cleanup: contextlib.ExitStack) -> NDArray[Any]:
    if isinstance(drawn, moderngl.Framebuffer):
        if drawn.color_attachments is None:  # a window's, or one that moderngl did not make
            return _as_array(drawn.read(components=4), drawn.size, "f1")
        if not (drawn.color_attachments or drawn.depth_attachment):
            raise RendererError("this Framebuffer has no attachment to read")
        drawn = drawn.color_attachments[0] if drawn.color_attachments else drawn.depth_attachment
        if is_released(drawn):
            raise RendererError("this Framebuffer's attachment has been released")
    if isinstance(drawn, moderngl.Texture) and not drawn.samples:
        return _as_array(drawn.read(), drawn.size, drawn.dtype)
    return _as_array(_resolved(drawn, cleanup).read(), drawn.size, drawn.dtype)


def _resolved(image: Any, cleanup: contextlib.ExitStack) -> moderngl.Texture:
    """Copy an image to a plain texture. Reading several samples a pixel would give only zeros."""
    ctx = image.ctx
    if image.depth:
        copy = ctx.depth_texture(image.size)
        # As moderngl makes it, OpenGL 3.3 refuses a framebuffer that has no colour.
        spares = [ctx.renderbuffer(image.size, 1, samples=n) for n in (image.samples, 0)]
        source, target = map(ctx.framebuffer, spares, (image, copy))
    else:
        copy = ctx.texture(image.size, image.components, dtype=image.dtype)
        spares = []
        source, target = (ctx.framebuffer([each]) for each in (image, copy))
    for made in (copy, *spares, source, target):
        cleanup.callback(made.release)
    bind_framebuffers(ctx, drawn_to=target.glo, read_from=source.glo)
    blit, corners = raw.function(ctx, "glBlitFramebuffer", None, *[c_int] * 10), (0, 0, *image.size)
    blit(*corners, *corners, _DEPTH_BIT if image.depth else _COLOR_BIT, moderngl.NEAREST)
    return copy  # type: ignore[no-any-return]


def _as_array(data: bytes, size: tuple[int, int], dtype: str) -> NDArray[Any]:
    """moderngl's "f1" is bytes that stand for 0 to 1, and so are its types that start with n."""
    width, height = size
    numbers = np.frombuffer(data, "u1" if dtype == "f1" else dtype.removeprefix("n"))
    # Whole numbers, such as those of objects, must not be taken for a picture's levels.
    return (numbers.astype(np.int16) if dtype == "u1" else numbers).reshape(height, width, -1)
