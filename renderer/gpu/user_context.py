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
from renderer.gpu.context import each_device, made_current, release, standalone_context
from renderer.gpu.health import pending_errors

Context = moderngl.Context


@contextlib.contextmanager
def context(device: Device = None) -> Iterator[moderngl.Context]:
    """Give a new moderngl context, which needs no display, for the length of a `with` block.

    It is current there, also to `moderngl.get_context()` and PyOpenGL. An OpenGL error that the
    block leaves behind is raised. `device` is a number from `renderer doctor`, or "software".
    """
    with default_context_kept():
        ctx = standalone_context(device)
        try:
            moderngl._store.default_context = ctx  # type: ignore[attr-defined]
            with made_current(ctx), _known_to_pyopengl():
                pending_errors(ctx)  # moderngl asks every driver for limits that only some have
                yield ctx
                raise_pending_errors(ctx)
        finally:
            release(ctx)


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


def driver_of(ctx: moderngl.Context) -> str:
    return f"{ctx.info['GL_RENDERER']}, OpenGL {ctx.info['GL_VERSION']}"


def drivers() -> dict[str, int]:
    """Return the number of each usable device, by its driver's name."""
    numbers: dict[str, int] = {}
    for number, found in enumerate(each_device()):
        if not isinstance(found, str):
            numbers.setdefault(driver_of(found), number)
            release(found)
    return numbers


@contextlib.contextmanager
def default_context_kept() -> Iterator[None]:
    """Each context that moderngl makes becomes the one that its `get_context` returns."""
    store = moderngl._store  # type: ignore[attr-defined]
    before = store.default_context
    try:
        yield
    finally:
        store.default_context = before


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
