"""Measuring the draws of one context."""

import contextlib
from collections.abc import Callable, Iterator
from ctypes import byref, c_int, c_uint, c_void_p
from typing import NamedTuple

import moderngl

from renderer.errors import ShaderError
from renderer.glsl.coverage.planner import Plan, Planner
from renderer.glsl.program import ProgramText
from renderer.gpu.coverage.board import SAMPLES_PASSED, Board
from renderer.gpu.coverage.queries import PausableQuery
from renderer.gpu.coverage.twin import Twin
from renderer.gpu.raw import function

_INDEX_TYPES = {1: 0x1401, 2: 0x1403, 4: 0x1405}  # by their bytes
_CURRENT_QUERY = 0x8865


class Draw(NamedTuple):
    """As moderngl takes one: None and -1 stand for the vertex array's own values."""

    vertex_array: moderngl.VertexArray
    mode: int | None
    vertices: int
    first: int
    instances: int
    has_fragments: bool


class Meter:
    def __init__(self, ctx: moderngl.Context, planner: Planner) -> None:
        self._ctx, self._planner, self._tally = ctx, planner, planner.tally
        self._board: Board | None = None
        # By the number of each program.
        self._sources: dict[int, dict[str, str]] = {}
        self._twins: dict[int, list[Twin]] = {}
        self.queries: list[PausableQuery] = []  # that are running

    def note_program(self, number: int, sources: dict[str, str]) -> None:
        self._sources[number] = sources
        for stale in self._twins.pop(number, ()):  # the number was a released program's
            function(self._ctx, "glDeleteProgram", None, c_uint)(stale.glo)

    def measure(self, draw: Draw) -> None:
        """Call this before the draw itself, which may change what its shaders read."""
        program = draw.vertex_array.program
        if program.glo not in self._twins:
            self._twins[program.glo] = list(self._linked(program))
        twins = [
            twin
            for twin in self._twins[program.glo]
            if (draw.has_fragments or twin.kind != "frag") and twin.lacks_any(self._tally.reached)
        ]
        if not twins:
            return
        with contextlib.ExitStack() as stack:
            for query in self.queries:
                stack.enter_context(query.paused())
            if self._is_counting_samples():
                self.excuse(program, "it was drawn inside a query that moderngl did not begin")
                return
            if draw.vertex_array.scope:
                stack.enter_context(draw.vertex_array.scope)  # type: ignore[arg-type]
            for twin in twins:
                self._run(twin, draw)

    def excuse(self, program: moderngl.Program | moderngl.ComputeShader, reason: str) -> None:
        self._planner.excuse(self._plan(program).paths, reason)

    def _plan(self, program: moderngl.Program | moderngl.ComputeShader) -> Plan:
        if isinstance(program.extra, ProgramText):
            return self._planner.for_ours(program.extra)
        return self._planner.for_sources(self._sources.get(program.glo, {}), self._ctx.extensions)

    def _linked(self, program: moderngl.Program) -> Iterator[Twin]:
        plan = self._plan(program)
        for text in plan.twins:
            if self._tally.reached.issuperset(filter(None, text.probes)):
                continue
            try:
                twin = Twin(program, text)
            except ShaderError as error:
                self._planner.excuse({probe.path for probe in text.probes if probe}, str(error))
            else:
                if not (plan.ignores_color and twin.unfed):
                    yield twin

    def _run(self, twin: Twin, draw: Draw) -> None:
        """A pixel holds only some of the news, so draw until there is no more."""
        board = self._board = self._board or Board(self._ctx)
        # Every vertex is then shown, even one of a triangle that is culled.
        again = _repeater(draw._replace(mode=moderngl.POINTS) if twin.kind == "vert" else draw)
        with board.in_use(for_fragments=twin.kind == "frag"):
            while True:
                twin.use()
                if not twin.can_draw():
                    self.excuse(draw.vertex_array.program, "a sampler that it never uses is unset")
                    break
                news = board.news_from(again)
                found = twin.probes_in(news) if len(news) else set()
                self._tally.reached |= found
                if not (found and twin.lacks_any(self._tally.reached)):
                    break

    def _is_counting_samples(self) -> bool:
        ask = function(self._ctx, "glGetQueryiv", None, c_uint, c_uint, c_void_p)
        ask(SAMPLES_PASSED, _CURRENT_QUERY, byref(query := c_int()))
        return bool(query.value)


def _repeater(draw: Draw) -> Callable[[], None]:
    """Return what makes the same draw with whichever program is current."""
    vertex_array, ctx = draw.vertex_array, draw.vertex_array.ctx
    mode = vertex_array.mode if draw.mode is None else draw.mode
    # With no count at all, moderngl is about to raise an error.
    count = max(vertex_array.vertices if draw.vertices < 0 else draw.vertices, 0)
    instances = vertex_array.instances if draw.instances < 0 else draw.instances
    function(ctx, "glBindVertexArray", None, c_uint)(vertex_array.glo)
    if vertex_array.index_buffer is None:
        arrays = function(ctx, "glDrawArraysInstanced", None, *[c_int] * 4)
        return lambda: arrays(mode, draw.first, count, instances)
    size = vertex_array.index_element_size
    elements = function(ctx, "glDrawElementsInstanced", None, *[c_int] * 3, c_void_p, c_int)
    return lambda: elements(mode, count, _INDEX_TYPES[size], draw.first * size, instances)
