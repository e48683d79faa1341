"""The framebuffer on which twins draw their news, in a context whose state belongs to others."""

import contextlib
from collections.abc import Callable, Iterator
from ctypes import byref, c_bool, c_int, c_uint, c_void_p

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu import raw
from renderer.gpu.borrowed_state import (
    DRAW_FRAMEBUFFER_BINDING,
    RASTERIZER_DISCARD,
    SCISSOR_TEST,
    bind_framebuffers,
    disabled,
    framebuffers_kept,
)
from renderer.gpu.raw import function

_POINTS_SIZE = 64, 64  # see shaders/coverage/place.glsl
_FRAMEBUFFER, _RENDERBUFFER, _COLOR_ATTACHMENT, _COLOR = 0x8D40, 0x8D41, 0x8CE0, 0x1800
_RGBA32UI, _RGBA_INTEGER, _UNSIGNED_INT = 0x8D70, 0x8D99, 0x1405
_VIEWPORT, _COLOR_WRITEMASK = 0x0BA2, 0x0C23
SAMPLES_PASSED, _QUERY_RESULT = 0x8914, 0x8866
_COLOR_LOGIC_OP, _PROGRAM_POINT_SIZE, _CLIP_DISTANCES = 0x0BF2, 0x8642, range(0x3000, 0x3008)
_WOULD_HIDE_A_POINT = (SCISSOR_TEST, RASTERIZER_DISCARD, _PROGRAM_POINT_SIZE, *_CLIP_DISTANCES)
_MOST_KEPT = 4  # sizes


class Board:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._query = self._new("Queries")
        self._targets: dict[
            tuple[int, int], tuple[int, int]
        ] = {}  # framebuffers, and their storage
        self._size = _POINTS_SIZE

    @contextlib.contextmanager
    def in_use(self, for_fragments: bool) -> Iterator[None]:
        """Take the current framebuffer's place.

        Fragments keep the viewport, scissor and culling that decide which of them there are.
        """
        ctx, viewport, mask = self._ctx, (c_int * 4)(), (c_bool * 4)()
        function(ctx, "glGetIntegerv", None, c_uint, c_void_p)(_VIEWPORT, viewport)
        function(ctx, "glGetBooleani_v", None, c_uint, c_uint, c_void_p)(_COLOR_WRITEMASK, 0, mask)
        set_viewport = function(ctx, "glViewport", None, *[c_int] * 4)
        set_mask = function(ctx, "glColorMaski", None, c_uint, *[c_bool] * 4)
        self._size = self._current_size(*viewport) if for_fragments else _POINTS_SIZE
        switches = () if for_fragments else _WOULD_HIDE_A_POINT
        with framebuffers_kept(ctx), disabled(ctx, _COLOR_LOGIC_OP, *switches):
            try:
                set_mask(0, True, True, True, True)
                self._bind_target()
                if not for_fragments:
                    set_viewport(0, 0, *self._size)
                yield
            finally:
                set_viewport(*viewport)
                set_mask(0, *mask)

    def news_from(self, draw: Callable[[], None]) -> NDArray[np.uint32]:
        """Return the pixels that a draw writes, as n x 4."""
        ctx, count = self._ctx, c_uint()
        function(ctx, "glBeginQuery", None, c_uint, c_uint)(SAMPLES_PASSED, self._query)
        draw()
        function(ctx, "glEndQuery", None, c_uint)(SAMPLES_PASSED)
        ask = function(ctx, "glGetQueryObjectuiv", None, c_uint, c_uint, c_void_p)
        ask(self._query, _QUERY_RESULT, byref(count))
        if not count.value:
            return np.empty((0, 4), np.uint32)
        width, height = self._size
        pixels = np.empty((width * height, 4), np.uint32)
        read = function(ctx, "glReadPixels", None, *[c_int] * 6, c_void_p)
        read(0, 0, width, height, _RGBA_INTEGER, _UNSIGNED_INT, pixels.ctypes.data)
        self._clear()
        # Neighbours nearly always have the same news, so most pixels need no further look.
        halves = pixels.view(np.uint64)
        differs = halves[1:] != halves[:-1]
        return np.vstack([pixels[:1], pixels[1:][differs[:, 0] | differs[:, 1]]])

    def _current_size(self, x: int, y: int, width: int, height: int) -> tuple[int, int]:
        known = self._ctx.fbo
        if known and known.glo == raw.integer(self._ctx, DRAW_FRAMEBUFFER_BINDING):
            return known.size
        return max(x + width, 1), max(y + height, 1)  # moderngl forgets one that a scope binds

    def _bind_target(self) -> None:
        ctx = self._ctx
        if self._size in self._targets:
            framebuffer, _ = self._targets[self._size] = self._targets.pop(self._size)
            bind_framebuffers(ctx, framebuffer, framebuffer)
            return
        if len(self._targets) == _MOST_KEPT:
            framebuffer, storage = self._targets.pop(next(iter(self._targets)))
        else:
            framebuffer, storage = self._new("Framebuffers"), self._new("Renderbuffers")
        self._targets[self._size] = framebuffer, storage
        function(ctx, "glBindRenderbuffer", None, c_uint, c_uint)(_RENDERBUFFER, storage)
        allocate = function(ctx, "glRenderbufferStorage", None, *[c_uint] * 4)
        allocate(_RENDERBUFFER, _RGBA32UI, *self._size)
        bind_framebuffers(ctx, framebuffer, framebuffer)
        attach = function(ctx, "glFramebufferRenderbuffer", None, *[c_uint] * 4)
        attach(_FRAMEBUFFER, _COLOR_ATTACHMENT, _RENDERBUFFER, storage)
        self._clear()

    def _clear(self) -> None:
        clear = function(self._ctx, "glClearBufferuiv", None, c_uint, c_int, c_void_p)
        with disabled(self._ctx, SCISSOR_TEST, RASTERIZER_DISCARD):
            clear(_COLOR, 0, (c_uint * 4)())

    def _new(self, kind: str) -> int:
        name = c_uint()
        function(self._ctx, f"glGen{kind}", None, c_int, c_void_p)(1, byref(name))
        return name.value
