"""Putting together the text of a whole program from stock and user files, for one pass."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from renderer import bundled
from renderer.errors import ShaderError
from renderer.glsl.declarations import RENAMED, Declaration, declarations, restated, statement
from renderer.glsl.dialects import rename
from renderer.glsl.inputs import Feed, placed
from renderer.glsl.loops import may_loop_long
from renderer.glsl.pass_inputs import pass_inputs
from renderer.glsl.source import Line, Reader, is_stock, shown, text_of
from renderer.glsl.stage import PASSES, Stage
from renderer.glsl.tessellation import GLSL_VERSION
from renderer.glsl.traits import pragmas
from renderer.glsl.varyings import as_they_are_written, refuse_unwritten, supply_varyings
from renderer.scene.shaders import SCREENS, Macros, Shaders
from renderer.scene.watch import Site

_SHADING = bundled.SHADERS / "shading"
_STOCK_OUTPUT = "out vec4 fragColor;"
_AT_FAR_PLANE = re.compile(r"\bgl_Position\s*=[^;]*\.xyww\b")


class ProgramText(NamedTuple):
    stages: dict[str, list[Line]]  # by the keys of STAGES
    linear: bool = True  # the fragment shader writes linear light, not sRGB
    sets_point_size: bool = False
    attributes: Mapping[str, Feed] = {}  # what feeds the user's, by their names in the text
    unfed_attributes: frozenset[str] = frozenset()  # which have been made uniforms
    varyings: Mapping[str, Feed] = {}  # those of the user's that the renderer writes
    bind: Mapping[str, str] = {}
    earlier_passes: Mapping[str, Feed] = {}  # the samplers that read one
    sites: tuple[Site, ...] = ()  # the values that it can report
    is_skybox: bool = False


def surface_program(shaders: Shaders, reader: Reader, output: str, macros: Macros) -> ProgramText:
    """Return a program that draws meshes, and writes what passes/write_<output>.glsl says.

    `macros` holds values for lib/features.glsl, and RENDERER_ switches for the passes.
    """
    stock = _stock_stages(shaders)
    vert = Stage("vert", shaders.vert or stock.with_suffix(".vert"), shaders, reader, macros)
    frag = Stage("frag", shaders.frag or stock.with_suffix(".frag"), shaders, reader, macros)
    between = [Stage(kind, path, shaders, reader, macros) for kind, path in shaders.between]
    stages = [vert, *between, frag]
    for stage in stages:
        if not re.search(r"\bmain\s*\(", text_of(stage.lines)):
            raise ShaderError(
                f"{shown(stage.path)}:1: it has no main(); "
                "a file that defines reflection() is for --lighting"
            )

    sets_point_size = "gl_PointSize" in text_of(stages[-2].lines)
    vert.macros["RENDERER_POINT_SIZE"] = sets_point_size
    if shaders.frag and (shaders.vert or between):
        frag.lines = as_they_are_written(stages[-2].lines, frag.lines)
    varyings: dict[str, Feed] = {}
    if between:
        if not shaders.frag:
            _supply_after_tessellation(between[-1])
        refuse_unwritten(between[-1].lines, frag.lines)
    elif shaders.stages:
        varyings = _join(vert, frag, shaders, lights_vertices=stock.name == "gouraud")
    is_skybox = bool(shaders.vert and _AT_FAR_PLANE.search(text_of(vert.lines)))
    if is_skybox:
        vert.follow_with(PASSES / "inside_far_plane.glsl", main="renderer_skybox_main")
    if ("RENDERER_UNSNAP", True) in macros and not between:
        vert.follow_with(PASSES / "pass_on_clip.glsl", main="renderer_vertex_main")
        frag.macros["RENDERER_HAS_CLIP"] = True

    linear = "linear" in pragmas(frag.lines)
    frag.macros |= {
        "RENDERER_LINEAR": linear,
        "RENDERER_STOCK": not shaders.frag,
        "RENDERER_POST": shaders.shading == "post",
        "RENDERER_VARYINGS": bool(shaders.frag and not between),
    }
    _capture_color(frag)
    sites: tuple[Site, ...] = ()
    if output == "watch":
        from renderer.glsl.watching import add_watching

        sites = add_watching(stages, shaders)
    watches_loops = reader.driver.cuts_loops and output in ("screen", "opaque", "layer")
    if watches_loops and may_loop_long(frag.text.users, shaders.shading not in SCREENS):
        frag.follow_with(PASSES / "note_cut_loops.glsl", main="renderer_looping_main")
    if output == "bounds":
        vert.follow_with(PASSES / "pass_on_bounds.glsl", main="renderer_measured_main")
    frag.follow_with(PASSES / f"write_{output}.glsl", main="renderer_main")

    version = max(stage.text.version for stage in stages)
    if shaders.has_patches:
        version = max(version, GLSL_VERSION)
    texts = {stage.kind: stage.finish(version) for stage in stages}
    attributes = vert.text.attributes
    if _places_uvs(frag, shaders):
        attributes = {name: placed(name, feed) for name, feed in attributes.items()}
    return ProgramText(
        stages=texts,
        linear=linear,
        sets_point_size=sets_point_size,
        attributes=attributes,
        unfed_attributes=vert.text.unfed_attributes,
        varyings=varyings,
        bind=dict(shaders.bind),
        earlier_passes=pass_inputs(shaders, [stage.text for stage in stages]),
        sites=sites,
        is_skybox=is_skybox,
    )


def _stock_stages(shaders: Shaders) -> Path:
    """A user's stage pairs with Phong's other half.

    Only Gouraud's vertex lighting can be added to theirs.
    """
    if shaders.shading in SCREENS:
        return PASSES / "screen"
    keeps_shading = not shaders.stages or (
        shaders.shading == "gouraud" and not (shaders.frag or shaders.between)
    )
    return _SHADING / (shaders.shading if keeps_shading else "phong")


def screen_program(frag: "Path | Stage", macros: Macros = ()) -> ProgramText:
    """Return a program that runs a fragment shader once for each pixel of the viewport."""
    if isinstance(frag, Path):
        frag = Stage("frag", frag, Shaders(), Reader(), macros)
    path = frag.path.with_suffix(".vert")
    if path.parent != PASSES or not path.exists():
        path = PASSES / "fullscreen.vert"
    vert = Stage("vert", path, Shaders(), Reader(), macros)
    return ProgramText({stage.kind: stage.finish(frag.text.version) for stage in (vert, frag)})


def _join(vert: Stage, frag: Stage, shaders: Shaders, lights_vertices: bool) -> dict[str, Feed]:
    """Have the vertex stage write whatever else the fragment shader reads, and return what feeds
    each.
    """
    is_mixed = not (shaders.vert and shaders.frag)
    bind = dict(shaders.bind)
    supply = supply_varyings(vert.lines, frag.lines, is_mixed, bind, _places_uvs(frag, shaders))
    vert.lines, frag.lines = supply.vert, supply.frag
    vert.macros |= supply.macros
    vert.follow_with(PASSES / "after_vertex.glsl", main="renderer_main")
    if supply.needs_more:
        vert.follow_with(PASSES / "more_varyings.glsl")
    if lights_vertices:
        vert.follow_with(PASSES / "light_vertex.glsl")
    lighting = "renderer_light_vertex();" if lights_vertices else ""
    vert.lines.append(
        Line(f"{supply.outputs} void renderer_pass_on() {{ {supply.writes} {lighting} }}")
    )
    return supply.feeds


def _places_uvs(frag: Stage, shaders: Shaders) -> bool:
    """The library applies a material's scale and offset itself."""
    is_foreign = shaders.frag and not any(map(is_stock, frag.text.included))
    return bool(is_foreign) and shaders.shading not in SCREENS


def _supply_after_tessellation(tese: Stage) -> None:
    written = {found.name for found in declarations(tese.lines) if found.storage == "out"}
    if "v_Normal" not in written:
        raise ShaderError(
            f"{shown(tese.path)}:1: the stock fragment shader needs it to write `out vec3 v_Normal`"
        )
    tese.macros |= {
        f"RENDERER_LACKS_{name}": name not in written
        for name in ("v_Position", "v_TexCoord", "v_Color")
    }
    tese.follow_with(PASSES / "after_tessellation.glsl", main="renderer_main")


def as_plain_globals(lines: list[Line], storages: tuple[str, ...]) -> list[Line]:
    """Turn a stage's `in` or `out` variables into ordinary ones."""

    def demoted(found: Declaration) -> str | None:
        if (found.name.startswith("gl_") and found.spelled == found.name) or found.type in names:
            return ""  # a built-in that is declared again, or `invariant NAME;`
        return statement(found, "") if found.storage in storages and found.members is None else None

    names = {found.spelled for found in declarations(lines) if found.storage in storages}
    return restated(lines, demoted)


def _capture_color(frag: Stage) -> None:
    """Make the shader's colour output a variable, so that the pass decides what is written."""
    text = text_of(frag.lines)
    if all(map(is_stock, frag.text.included)) and _STOCK_OUTPUT in text:
        # This spares parsing the whole library, which is a thirtieth of a small picture's time.
        color = "vec4(fragColor)"
        lines = [
            line._replace(code=line.code.removeprefix("out "))
            if _STOCK_OUTPUT in line.code
            else line
            for line in frag.lines
        ]
    else:
        color, lines = _color_output(frag.lines), as_plain_globals(frag.lines, ("out",))
    frag.macros |= {
        "RENDERER_COLOR": color,
        "RENDERER_FRAGCOORD": "gl_FragCoord" in text,
        "RENDERER_FRAGDEPTH": "gl_FragDepth" in text,
        "RENDERER_UPPER_LEFT": "origin_upper_left" in text,
        "RENDERER_INTEGER_CENTER": "pixel_center_integer" in text,
    }
    lines = rename(lines, {"gl_FragCoord": "renderer_FragCoord"})
    frag.lines = frag.read(PASSES / "before_fragment.glsl") + lines


def _color_output(lines: list[Line]) -> str:
    """Return an expression for the colour that a fragment shader writes."""
    text = text_of(lines)
    outputs = [
        it for it in declarations(lines) if it.storage == "out" and it.name != "gl_FragDepth"
    ]
    if outputs and "renderer_FragColor" not in text:
        first = min(outputs, key=lambda output: output.location or 0)
        floats = re.sub(r"^[iu](?=vec)", "", first.type)
        floats = floats.replace("uint", "float").replace("int", "float")
        return f"{floats}({first.spelled}{'[0]' if first.array else ''})"
    return f"{RENAMED}gl_FragData[0]" if f"{RENAMED}gl_FragData" in text else "renderer_FragColor"
