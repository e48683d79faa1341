"""The two programs of the visibility buffer, made from the stock shaders' own text."""

from renderer import bundled
from renderer.glsl.declarations import restated
from renderer.glsl.dialects import rename
from renderer.glsl.program import ProgramText, as_plain_globals
from renderer.glsl.source import Reader
from renderer.glsl.stage import PASSES, Stage
from renderer.scene.shaders import Macros, Shaders

FOLDER = PASSES / "visibility"


def marking_program(shaders: Shaders, reader: Reader, macros: Macros) -> ProgramText:
    """Return the program that says which triangle each sample sees."""
    macros += (("RENDERER_VISIBILITY", True),)
    kinds = "vert", "frag"
    stages = (Stage(kind, FOLDER / f"mark.{kind}", shaders, reader, macros) for kind in kinds)
    return ProgramText({stage.kind: stage.finish(330) for stage in stages})


def deferred_program(shaders: Shaders, reader: Reader, macros: Macros) -> ProgramText:
    """Return Phong shading, with its vertex shader and its fragment shader in the one stage."""
    macros += ("RENDERER_VISIBILITY", True), ("RENDERER_DEFERRED", True)
    vert = Stage("vert", FOLDER / "blocks.vert", shaders, reader, macros)
    frag = Stage("frag", bundled.SHADERS / "shading" / "phong.frag", shaders, reader, macros)
    names = {"main": "renderer_main", "gl_FrontFacing": "renderer_is_front"}
    fragment = rename(as_plain_globals(frag.lines, ("in", "out")), names)

    # The vertex shader's outputs are the fragment shader's inputs, which are declared already.
    vertex = frag.read(bundled.SHADERS / "lib" / "vertex.glsl")
    vertex = restated(vertex, lambda found: "" if found.storage == "out" else None)
    vertex = rename(as_plain_globals(vertex, ("in",)), {"gl_Position": "renderer_clip"})

    before, after = frag.read(FOLDER / "built_ins.glsl"), frag.read(FOLDER / "shade.glsl")
    frag.lines = [*before, *fragment, *vertex, *after]
    return ProgramText({stage.kind: stage.finish(frag.text.version) for stage in (vert, frag)})


PROGRAMS = {"visibility": marking_program, "deferred": deferred_program}
