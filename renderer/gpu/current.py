"""Which context is current in this thread, asked of the system itself.

moderngl cannot be left to it. A context that it makes stays current, and so is barred to other
threads. Freeing one clears whichever is current, and a failure to make one current goes unreported.
"""

import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

_EGL_DRAW, _EGL_READ = 0x3059, 0x305A


class _Binding(NamedTuple):
    """One way to bind a context to a thread: EGL, GLX, WGL or CGL."""

    context: Callable[[], int | None]
    state: Callable[[], tuple[int | None, ...]]  # the arguments with which `bind` brings it back
    bind: Callable[..., object]
    unbind: Callable[[], object]


@contextlib.contextmanager
def set_aside() -> Iterator[None]:
    """Start with no context current, and end with the one that was: a window's, or another
    Offscreen's.
    """
    bindings = _bindings()
    before = [(binding, binding.state()) for binding in bindings if binding.context()]
    for binding, _ in before:
        binding.unbind()
    try:
        yield
    finally:
        for binding in bindings:
            if binding.context():
                binding.unbind()
        for binding, state in before:
            binding.bind(*state)


def any_is_current() -> bool:
    return any(binding.context() for binding in _bindings())


def _bindings() -> list[_Binding]:
    return _load_bindings("DISPLAY" in os.environ)


@functools.cache
def _load_bindings(has_x_server: bool) -> list[_Binding]:
    on_linux = [_egl, _glx] if has_x_server else [_egl]
    found = []
    for load in {"win32": [_wgl], "darwin": [_cgl]}.get(sys.platform, on_linux):
        with contextlib.suppress(OSError):  # with no such library there is no such context
            found.append(load())
    return found


def _egl() -> _Binding:
    egl = ctypes.PyDLL("libEGL.so.1")  # which keeps other threads out; see raw.py
    context, display = _function(egl.eglGetCurrentContext), _function(egl.eglGetCurrentDisplay)
    surface, bind = _function(egl.eglGetCurrentSurface, 1), _function(egl.eglMakeCurrent, 4)
    return _Binding(
        context,
        lambda: (display(), surface(_EGL_DRAW), surface(_EGL_READ), context()),
        bind,
        lambda: bind(display(), None, None, None),
    )


def _glx() -> _Binding:
    glx = ctypes.CDLL("libGLX.so.0")
    context, display = _function(glx.glXGetCurrentContext), _function(glx.glXGetCurrentDisplay)
    draw, read = _function(glx.glXGetCurrentDrawable), _function(glx.glXGetCurrentReadDrawable)
    bind = _function(glx.glXMakeContextCurrent, 4)
    return _Binding(
        context,
        lambda: (display(), draw(), read(), context()),
        bind,
        lambda: bind(display(), 0, 0, 0),
    )


def _wgl() -> _Binding:
    wgl = getattr(ctypes, "WinDLL", ctypes.CDLL)("opengl32.dll")
    context, device = _function(wgl.wglGetCurrentContext), _function(wgl.wglGetCurrentDC)
    bind = _function(wgl.wglMakeCurrent, 2)
    return _Binding(context, lambda: (device(), context()), bind, lambda: bind(None, None))


def _cgl() -> _Binding:
    cgl = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
    context, bind = _function(cgl.CGLGetCurrentContext), _function(cgl.CGLSetCurrentContext, 1)
    return _Binding(context, lambda: (context(),), bind, lambda: bind(None))


def _function(function: Any, arguments: int = 0) -> Any:
    """Declare a C function whose arguments and result each fit a pointer."""
    function.restype, function.argtypes = ctypes.c_void_p, [ctypes.c_void_p] * arguments
    return function
