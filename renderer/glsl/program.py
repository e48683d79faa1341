"""Putting together the text of a whole program from stock and user files, for one pass."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from renderer import bundled
from renderer.errors import ShaderError, suggest
from renderer.glsl.conventions import UNIFORM_NAMES, VARYINGS
from renderer.glsl.declarations import Declaration, declarations, demote_outputs
from renderer.glsl.dialects import RENAMED, rename, to_core
from renderer.glsl.parameters import uniform_of
from renderer.glsl.source import Line, Reader, shown, text_of
from renderer.scene.shaders import STAGES, Macros, Shaders, macro_text

PASSES = bundled.SHADERS / "passes"
_SHADING = bundled.SHADERS / "shading"
_FEATURES = bundled.SHADERS / "lib" / "features.glsl"

# Words by which a lighting file can learn or change more than the light that a point reflects.
_BEYOND_ARGUMENTS = re.compile(r"discard|##|(gl|a|v|u|renderer)_\w+|\w*material_at|transform_vertex")

_FED = {uniform_of(name) for name, _ in UNIFORM_NAMES}

Stages = dict[str, list[Line]]  # by the keys of STAGES


class ProgramText(NamedTuple):
    stages: Stages
    linear: bool = True  # the fragment shader writes linear light, not sRGB
    sets_point_size: bool = False


class Traits(NamedTuple):
    """What has to be known about a choice of shaders before any pass is planned."""

    translucent: bool  # `#pragma renderer translucent`: the fragment shader's alpha is blended
    uniforms: frozenset[str]  # those that the user's files declare
    inputs: frozenset[str]  # our names for those of them that the renderer feeds, such as "u_Time"
    moves_vertices: bool  # they may be somewhere else than the mesh and the matrices say
    counts_primitives: bool  # it reads gl_PrimitiveID, which starts again with each draw call
    only_reflects: bool  # the user wrote no stage, and at most a lighting file that works from its arguments


def reader_for(shaders: Shaders) -> Reader:
    lighting = shaders.lighting if isinstance(shaders.lighting, Path) else bundled.lighting_models()[shaders.lighting]
    return Reader(shaders.include, {"LIGHTING": lighting})


def survey(shaders: Shaders, reader: Reader) -> Traits:
    """Read every file of the user's that a choice of shaders needs."""
    files = {path: reader.read(path) for path in shaders.files}
    if shaders.between and not (shaders.vert and shaders.frag):
        stage, path = shaders.between[0]
        name = STAGES[stage].name
        raise ShaderError(f"{shown(path)}: a {name} shader needs a vertex and a fragment shader of its own")
    if isinstance(shaders.lighting, Path):
        _require(files[shaders.lighting], r"\bReflection\s+reflection\s*\(", shaders.lighting, _NO_REFLECTION)
    pragmas = _pragmas(files[shaders.frag]) if shaders.frag else set()
    users = [line for lines in files.values() for line in lines if line.is_users]
    uniforms = {(found.name, found.type) for found in declarations(users) if found.storage == "uniform"}
    inputs = frozenset(UNIFORM_NAMES[uniform] for uniform in uniforms if uniform in UNIFORM_NAMES)
    names = frozenset(name for name, _ in uniforms)
    words = set(re.findall(r"\w+|##", " ".join([text_of(users), *(value for _, value in shaders.defines)])))
    moves_vertices = bool(shaders.vert or words & {"gl_Position", "gl_PointSize", "##"})
    own = {name for name in names if not name.startswith("mtl_") and name not in _FED} | {"u_Time", "u_time"}
    reaches_out = names - own or any(map(_BEYOND_ARGUMENTS.fullmatch, words - own))
    counts_primitives = bool(words & {"gl_PrimitiveID", "gl_PrimitiveIDIn", "##"})
    only_reflects = not (shaders.stages or reaches_out)
    return Traits("translucent" in pragmas, names, inputs, moves_vertices, counts_primitives, only_reflects)


def surface_program(shaders: Shaders, reader: Reader, output: str, macros: Macros, newest: int) -> ProgramText:
    """Return a program that draws meshes, and writes what passes/write_<output>.glsl says.

    `macros` holds values for lib/features.glsl, and RENDERER_ switches for the passes.
    """
    users = bool(shaders.stages)
    # A user's stage pairs with Phong's other half. Only Gouraud's vertex lighting can be added to theirs.
    stock = shaders.shading if not users or (shaders.shading == "gouraud" and not shaders.frag) else "phong"
    vert = _Stage("vert", shaders.vert or _SHADING / f"{stock}.vert", reader, newest)
    frag = _Stage("frag", shaders.frag or _SHADING / f"{stock}.frag", reader, newest)
    between = [_Stage(kind, path, reader, newest) for kind, path in shaders.between]
    stages = [vert, *between, frag]
    sets_point_size = vert.macros["RENDERER_POINT_SIZE"] = "gl_PointSize" in text_of(stages[-2].lines)
    if users and not between:
        _supply_varyings(vert, frag, mixed=not (shaders.vert and shaders.frag))
        vert.macros["RENDERER_GOURAUD"] = stock == "gouraud"
        vert.follow_with(PASSES / "after_vertex.glsl")
    if ("RENDERER_UNSNAP", True) in macros and not between:
        vert.follow_with(PASSES / "pass_on_clip.glsl", main="renderer_vertex_main")
        frag.macros["RENDERER_HAS_CLIP"] = True

    if shaders.frag:
        _refuse_unwritten_inputs(stages[-2], frag)

    linear = "linear" in _pragmas(frag.lines)
    frag.macros |= {"RENDERER_FRAGMENT": True, "RENDERER_LINEAR": linear, "RENDERER_STOCK": not shaders.frag}
    frag.macros["RENDERER_VARYINGS"] = bool(shaders.frag and not between)
    _capture_color(frag)
    frag.follow_with(PASSES / f"write_{output}.glsl")
    version = max(stage.version for stage in stages)
    texts = {stage.kind: stage.finish(version, dict(macros), shaders.defines) for stage in stages}
    return ProgramText(texts, linear, sets_point_size)


def screen_program(frag: Path, reader: Reader, macros: Macros, newest: int, defines: Macros = ()) -> ProgramText:
    """Return a program that runs a fragment shader once for each pixel of the viewport."""
    own = frag.with_suffix(".vert")
    vert = own if own.exists() else PASSES / "fullscreen.vert"
    stages = [_Stage("vert", vert, reader, newest), _Stage("frag", frag, reader, newest)]
    return ProgramText({stage.kind: stage.finish(stages[1].version, dict(macros), defines) for stage in stages})


_NO_REFLECTION = "a lighting file must define `Reflection reflection(vec3 N, vec3 L, vec3 V, Material m)`"


class _Stage:
    def __init__(self, kind: str, path: Path, reader: Reader, newest: int) -> None:
        self.kind, self.path, self.reader = kind, path, reader
        self.included: set[Path] = set()
        self.version, self.lines = to_core(reader.read(path, self.included), kind, newest)
        self.macros: dict[str, Any] = {}
        _require(
            self.lines, r"\bmain\s*\(", path, "it has no main(); a file that defines reflection() is for --lighting"
        )

    def declared(self, storage: str) -> dict[str, Declaration]:
        return {found.name: found for found in declarations(self.lines) if found.storage == storage}

    def follow_with(self, path: Path, main: str = "renderer_main") -> None:
        self.lines = rename(self.lines, {"main": main})
        # The user's macros, such as `#define color ...`, must not rewrite the code that follows.
        own = {
            re.split(r"\W", line.directive[1])[0]
            for line in self.lines
            if line.is_users and line.directive[0] == "define"
        }
        self.lines += [Line(f"#undef {name}") for name in sorted(own) if name.islower()]
        self.lines += self.reader.read(path, self.included)

    def finish(self, version: int, macros: Mapping[str, Any], defines: Macros) -> list[Line]:
        values = {**macros, **self.macros}
        lines = []
        for line in self.lines:
            directive, argument = line.directive
            name = argument.split(" ")[0] if directive == "define" else None
            if line.path == _FEATURES and name in values:
                line = line._replace(code=f"#define {name} {macro_text(values.pop(name))}")
            if not (line.is_users and name in dict(defines)):  # -D replaces the file's own value
                lines.append(line)
        text = text_of(lines)
        # A switch that is off stays undefined. Other values go only where they are used, since a user's
        # shader may have a LIGHT_COUNT of its own.
        ours = {name: value for name, value in values.items() if name.startswith("RENDERER_") and name in text}
        header = [(name, macro_text(value)) for name, value in ours.items() if value is not False] + list(defines)
        return [Line(f"#version {version} core"), *(Line(f"#define {name} {value}") for name, value in header), *lines]


def _pragmas(lines: Sequence[Line]) -> set[str]:
    pragmas = (argument.split() for name, argument in (line.directive for line in lines) if name == "pragma")
    return {word for words in pragmas if words[:1] == ["renderer"] for word in words}


def _require(lines: Sequence[Line], pattern: str, path: Path, complaint: str) -> None:
    if not re.search(pattern, text_of(lines)):
        raise ShaderError(f"{shown(path)}:1: {complaint}")


def _supply_varyings(vert: _Stage, frag: _Stage, mixed: bool) -> None:
    """Tell after_vertex.glsl what to read and write. With one stock stage it also converts between types."""
    outputs, inputs, text = vert.declared("out"), frag.declared("in"), text_of(vert.lines)
    for quantity, spellings in VARYINGS.items():
        names, macro = spellings.split(), f"RENDERER_{quantity.upper()}"
        given = next((name for name in names if name in outputs), None)
        wanted = next((inputs[name] for name in names if name in inputs), None)
        if given and mixed:
            vert.lines = rename(vert.lines, {given: RENAMED + given})
        if given and re.search(rf"\b{given}\b(\.\w+)?\s*=[^=]", text):
            vert.macros[f"{macro}_FROM"] = RENAMED + given if mixed else given
        if wanted and (mixed or wanted.name not in outputs):
            vert.macros |= {f"{macro}_TO": wanted.name, f"{macro}_TYPE": wanted.type}
            vert.macros[f"{macro}_QUALIFIER"] = wanted.qualifiers


def _refuse_unwritten_inputs(before: _Stage, frag: _Stage) -> None:
    """Reading an input that nothing writes is an error, though some drivers give zeros and say nothing."""
    written = {*re.findall(r"\w+", text_of(before.lines)), *map(str, before.macros.values())}
    for name, found in frag.declared("in").items():
        if name not in written and found.location is None and not name.startswith("gl_"):
            known = [names.split()[0] for names in VARYINGS.values()]
            known += [output.name for output in before.declared("out").values() if output.line.is_users]
            message = f"nothing writes the input {name}{suggest(name, known)}".replace("'", "")
            word = re.compile(rf"(?<![\w.]){name}\b")
            uses = (k for k, line in enumerate(frag.lines) if line != found.line and word.search(line.code))
            if (at := next(uses, None)) is not None:  # as a directive, since the use may be in a dead branch
                frag.lines.insert(at, found.line._replace(code=f"#error {message}"))


def _capture_color(frag: _Stage) -> None:
    """Make the shader's colour output a variable, so that the pass that follows decides what is written."""
    outputs = sorted(frag.declared("out").values(), key=lambda output: output.location or 0)
    text = text_of(frag.lines)
    frag.macros["RENDERER_FRAGCOORD"] = "gl_FragCoord" in text
    frag.macros["RENDERER_FRAGDEPTH"] = "gl_FragDepth" in text
    lines = rename(demote_outputs(frag.lines), {"gl_FragCoord": "renderer_FragCoord"})
    # A variable cannot be declared before an #extension, nor inside the #if around one.
    start = depth = 0
    for index, line in enumerate(lines, 1):
        name = line.directive[0]
        depth += name.startswith("if") - (name == "endif")
        start = -1 if name == "extension" else start
        start = index if start < 0 and not depth else start
    frag.lines = lines[:start] + frag.reader.read(PASSES / "before_fragment.glsl") + lines[start:]
    frag.macros["RENDERER_COLOR"] = (
        outputs[0].name if outputs and "renderer_FragColor" not in text else "renderer_FragColor"
    )
