"""Asking OpenGL for its errors.

It raises none: a call that fails does nothing, and leaves a code to be collected.
"""

import warnings
from ctypes import c_uint
from typing import NoReturn

import moderngl

from renderer.errors import OpenGLError, RendererWarning
from renderer.gpu import raw

OUT_OF_MEMORY, LOST = 0x505, 0x507
_FATAL = {
    OUT_OF_MEMORY: (
        "the graphics driver ran out of memory; try a smaller size, "
        "fewer samples or smaller textures"
    ),
    LOST: (
        "the graphics driver lost its context, "
        "as it does when a frame takes too long or the GPU is reset"
    ),
}
_NAMES = {
    0x500: "GL_INVALID_ENUM",
    0x501: "GL_INVALID_VALUE",
    0x502: "GL_INVALID_OPERATION",
    0x506: "GL_INVALID_FRAMEBUFFER_OPERATION",
}
_KINDS = 8  # of error; a lost context may go on reporting for ever


def check(ctx: moderngl.Context) -> None:
    """Raise if nothing that the current context draws can be trusted any more, and warn of any
    other error.
    """
    if has_failed(ctx):
        raise OpenGLError(ctx.extra)
    for code in sorted(pending_errors(ctx), key=lambda code: code not in _FATAL):
        if code in _FATAL:
            fail(ctx, code)
        report(_NAMES.get(code, hex(code)))


def pending_errors(ctx: moderngl.Context) -> set[int]:
    """Collect the codes since the last call. moderngl's `error` has no name for a lost context."""
    ask, codes = raw.function(ctx, "glGetError", c_uint), set()
    for _ in range(_KINDS):
        if not (code := ask()):
            break
        codes.add(code)
    return codes


def report(name: str) -> None:
    warnings.warn(
        RendererWarning(f"OpenGL reported {name}, so the picture may lack something"), stacklevel=1
    )


def fail(ctx: moderngl.Context, code: int) -> NoReturn:
    """Give a context up for good: any mesh or texture that is kept on it may now be empty."""
    ctx.extra = _FATAL[code]
    raise OpenGLError(ctx.extra)


def has_failed(ctx: moderngl.Context) -> bool:
    return ctx.extra is not None
