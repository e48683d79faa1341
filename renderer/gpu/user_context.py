"""A context for somebody else's OpenGL code, on which the renderer itself draws nothing."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator
from typing import Any

import moderngl

from renderer.errors import OpenGLError
from renderer.gpu.choice import Device
from renderer.gpu.context import (
    default_context_as,
    driver_of,
    each_device,
    made_current,
    release,
    standalone_context,
)
from renderer.gpu.health import pending_errors

Context = moderngl.Context


@contextlib.contextmanager
def context(
    size: tuple[int, int] = (640, 360), *, device: Device = None
) -> Iterator[moderngl.Context]:
    """Give a new moderngl context, which needs no display, for the length of a `with` block.

    It is current there, also to `moderngl.get_context()` and PyOpenGL. An OpenGL error that the
    block leaves behind is raised. Its `screen` is a framebuffer of `size`, in place of a window's.
    `device` is a number from `renderer doctor`, or "software".
    """
    ctx = standalone_context(device)
    try:
        with made_current(ctx), default_context_as(ctx), _known_to_pyopengl():
            _add_screen(ctx, size)
            pending_errors(ctx)  # moderngl asks every driver for limits that only some have
            yield ctx
            raise_pending_errors(ctx)
    finally:
        # Or an object that is dropped later would free whatever has its number in the next context.
        ctx.gc_mode = None  # type: ignore[assignment]
        release(ctx)


def _add_screen(ctx: moderngl.Context, size: tuple[int, int]) -> None:
    """Most programs draw to `ctx.screen`, which is None where moderngl has no window."""
    screen = ctx._screen = ctx.simple_framebuffer(size)  # type: ignore[attr-defined]
    screen.use()
    screen.clear()


def raise_pending_errors(ctx: moderngl.Context) -> None:
    __tracebackhide__ = True
    if not is_released(ctx) and (name := ctx.error) != "GL_NO_ERROR":
        pending_errors(ctx)  # any others, which the first may well have caused
        raise OpenGLError(
            f"OpenGL reported {name}, so a call failed and did nothing; "
            "on Mesa, MESA_DEBUG=1 prints which"
        )


def is_released(thing: Any) -> bool:
    return isinstance(thing.mglo, moderngl.InvalidObject)


def drivers() -> dict[str, int]:
    """Return the number of each usable device, by its driver's name."""
    numbers: dict[str, int] = {}
    for number, found in enumerate(each_device()):
        if not isinstance(found, str):
            numbers.setdefault(driver_of(found), number)
            release(found)
    return numbers


@contextlib.contextmanager
def _known_to_pyopengl() -> Iterator[None]:
    """On Linux, PyOpenGL 3 asks either GLX or EGL for the current context, and ours is EGL's.

    It chooses when it is imported, which a test module does before any test has a context.
    """
    with contextlib.ExitStack() as undo:
        platform: Any = sys.modules.get("OpenGL.platform")
        if sys.platform == "linux" and platform and not platform.GetCurrentContext():
            ask_egl = ctypes.CDLL("libEGL.so.1").eglGetCurrentContext
            ask_egl.restype = ctypes.c_void_p
            for owner in (platform, platform.PLATFORM):
                undo.callback(setattr, owner, "GetCurrentContext", owner.GetCurrentContext)
                owner.GetCurrentContext = ask_egl
        elif sys.platform == "linux" and "PYOPENGL_PLATFORM" not in os.environ:
            os.environ["PYOPENGL_PLATFORM"] = "egl"
            undo.callback(os.environ.pop, "PYOPENGL_PLATFORM", None)
        yield
