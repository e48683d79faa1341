"""Making a program report its own values: one expression for `--watch`, or every assignment for a
trace.
"""

from collections.abc import Sequence

from renderer.bundled import SHADERS
from renderer.glsl.instrument import with_trace, with_watch
from renderer.glsl.preprocess import WATCHED
from renderer.glsl.source import Line
from renderer.glsl.stage import PASSES, Stage
from renderer.scene.shaders import Shaders
from renderer.scene.watch import Site

_WORTH_READING = (SHADERS / "shading", SHADERS / "lighting")  # of the built-in files
_FLAGS = SHADERS / "lib" / "watched.glsl"


def add_watching(stages: Sequence[Stage], shaders: Shaders) -> tuple[Site, ...]:
    """Return the sites, which are none if no stage has the watched line.

    With no `shaders.watch`, it is a trace.
    """
    vert, *between, frag = stages
    sites: list[Site] = []
    for stage in (frag,) if between else (vert, frag):
        if lines := _instrumented(stage, shaders, sites):
            rest = [line for line in lines if line.path != _FLAGS]
            stage.lines = stage.read(_FLAGS) + stage.read(PASSES / "watch.glsl") + rest
            watched = "VERTICES" if stage is vert else "FRAGMENTS"
            frag.macros[f"RENDERER_WATCHES_{watched}"] = True
    if frag.macros.get("RENDERER_WATCHES_VERTICES"):
        is_flat = not shaders.watch or (shaders.shading == "flat" and not shaders.stages)
        vert.macros["RENDERER_FLAT_WATCH"] = frag.macros["RENDERER_FLAT_WATCH"] = is_flat
        vert.follow_with(PASSES / "pass_on_watch.glsl", main="renderer_watched_main")
    marks = (line for stage in stages for line in stage.lines if line.code.startswith(WATCHED))
    if not sites and (mark := next(marks, None)):
        raise mark.error(
            "with tessellation or a geometry shader, "
            "only the fragment shader's lines can be watched"
        )
    return tuple(sites)


def _instrumented(stage: Stage, shaders: Shaders, sites: list[Site]) -> list[Line] | None:
    """Return a stage's new lines, and add to `sites`; or None if it has nothing to report."""
    is_vertex = stage.kind == "vert"
    if not (watch := shaders.watch):
        count = len(sites)
        traced = with_trace(stage.lines, _is_traced, sites, is_vertex)
        return traced if len(sites) > count else None
    if lines := with_watch(stage.lines):
        numbers = range(watch.line, watch.line + 1)
        sites.append(Site(watch.path, numbers, watch.expression, is_vertex))
    return lines


def _is_traced(line: Line) -> bool:
    return line.is_users or (line.path is not None and line.path.parent in _WORTH_READING)
