"""Hearing of every program that moderngl links and every draw that it makes, ours or anyone's."""

import contextlib
import inspect
from collections.abc import Callable, Iterator
from typing import Any
from unittest.mock import patch

import _moderngl  # type: ignore[import-untyped]
import moderngl

from renderer.glsl.coverage.planner import Planner
from renderer.gpu.coverage.meter import Draw, Meter
from renderer.gpu.coverage.queries import PausableQuery
from renderer.scene.shaders import STAGES


@contextlib.contextmanager
def measuring(planner: Planner) -> Iterator[None]:
    """Add to the planner's tally whatever any context draws."""
    hooks = _Hooks(planner)
    with contextlib.ExitStack() as stack:
        for owner, hook in (
            (moderngl.Context, hooks.program),
            (moderngl.Context, hooks.compute_shader),
            (moderngl.Context, hooks.query),
            (moderngl.VertexArray, hooks.render),
            (moderngl.VertexArray, hooks.transform),
            (moderngl.VertexArray, hooks.render_indirect),
        ):
            name = hook.__name__
            stack.enter_context(patch.object(owner, name, _hooked(getattr(owner, name), hook)))
        yield


def _hooked(method: Callable[..., Any], hook: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(method)

    def replacement(*arguments: Any, **named: Any) -> Any:
        bound = signature.bind(*arguments, **named)
        bound.apply_defaults()
        return hook(method, bound.arguments.pop("self"), bound.arguments)

    return replacement


class _Hooks:
    """Each is given moderngl's own method, the object, and all the other arguments by name."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner

    def program(self, link: Any, ctx: moderngl.Context, given: dict[str, Any]) -> Any:
        program = link(ctx, **given)
        stages = {kind: given[f"{stage.name}_shader"] for kind, stage in STAGES.items()}
        sources = {kind: _text(ctx, source) for kind, source in stages.items() if source}
        self._meter(ctx).note_program(program.glo, sources)
        return program

    def compute_shader(self, link: Any, ctx: moderngl.Context, given: dict[str, Any]) -> Any:
        shader = link(ctx, **given)
        self._planner.excuse_source(_text(ctx, given["source"]), "it is part of a compute shader")
        return shader

    def query(self, make: Any, ctx: moderngl.Context, given: dict[str, Any]) -> Any:
        if given["any_samples"]:  # whose answer moderngl cannot read; a count decides the same
            given |= {"samples": True, "any_samples": False}
        query = make(ctx, **given)
        query.mglo = PausableQuery(query.mglo, self._meter(ctx).queries)
        if query.crender:
            query.crender.mglo = query.mglo
        return query

    def render(self, draw: Any, vertex_array: Any, given: dict[str, Any]) -> None:
        self._meter(vertex_array.ctx).measure(Draw(vertex_array, **given, has_fragments=True))
        draw(vertex_array, **given)

    def transform(self, draw: Any, vertex_array: Any, given: dict[str, Any]) -> None:
        shared = {name: given[name] for name in ("mode", "vertices", "first", "instances")}
        self._meter(vertex_array.ctx).measure(Draw(vertex_array, **shared, has_fragments=False))
        draw(vertex_array, **given)

    def render_indirect(self, draw: Any, vertex_array: Any, given: dict[str, Any]) -> None:
        self._meter(vertex_array.ctx).excuse(vertex_array.program, "it was drawn indirectly")
        draw(vertex_array, **given)

    def _meter(self, ctx: moderngl.Context) -> Meter:
        kept: dict[str, Meter] = vars(ctx)  # so that it goes with its context
        if "coverage_meter" not in kept:
            kept["coverage_meter"] = Meter(ctx, self._planner)
        return kept["coverage_meter"]


def _text(ctx: moderngl.Context, source: Any) -> str:
    """Return a source as the driver gets it. SPIR-V is bytes too, and has no text."""
    if hasattr(source, "to_shader_source"):
        source = source.to_shader_source()
    if isinstance(source, str):
        return str(_moderngl.resolve_includes(ctx, source))
    return "" if b"\0" in source else str(source.decode(errors="replace"))
