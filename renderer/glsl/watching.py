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
    (vert, *between, frag), sites = stages, list[Site]()
    for stage in (vert, frag) if not between else (frag,):
        if watch := shaders.watch:
            lines = with_watch(stage.lines)
            sites += (
                [
                    Site(
                        watch.path,
                        range(watch.line, watch.line + 1),
                        watch.expression,
                        stage is vert,
                    )
                ]
                if lines
                else []
            )
        else:
            count = len(sites)
            lines = with_trace(stage.lines, _is_traced, sites, stage is vert)
            lines = lines if len(sites) > count else None
        if lines:
            rest = [line for line in lines if line.path != _FLAGS]
            stage.lines = stage.read(_FLAGS) + stage.read(PASSES / "watch.glsl") + rest
            frag.macros[
                "RENDERER_WATCHES_VERTICES" if stage is vert else "RENDERER_WATCHES_FRAGMENTS"
            ] = True
    if frag.macros.get("RENDERER_WATCHES_VERTICES"):
        is_flat = not shaders.watch or (shaders.shading == "flat" and not shaders.stages)
        vert.macros["RENDERER_FLAT_WATCH"] = frag.macros["RENDERER_FLAT_WATCH"] = is_flat
        vert.follow_with(PASSES / "pass_on_watch.glsl", main="renderer_watched_main")
    for line in (
        ()
        if sites
        else (line for stage in stages for line in stage.lines if line.code.startswith(WATCHED))
    ):
        raise line.error(
            "with tessellation or a geometry shader, "
            "only the fragment shader's lines can be watched"
        )
    return tuple(sites)


def _is_traced(line: Line) -> bool:
    return line.is_users or (line.path is not None and line.path.parent in _WORTH_READING)
