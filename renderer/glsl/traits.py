"""What has to be known about a choice of shaders before any pass is planned."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from renderer.errors import ShaderError
from renderer.glsl import meanings
from renderer.glsl.declarations import Declaration, declarations, members_of
from renderer.glsl.macros import WORD
from renderer.glsl.source import Line, Reader, shown, text_of
from renderer.glsl.stages import StageText, read_stage
from renderer.scene.shaders import STAGES, Shaders

# Words by which a lighting file can learn or change more than the light that a point reflects.
_BEYOND_ARGUMENTS = re.compile(r"discard|(gl|a|v|u|mtl|renderer)_\w+|\w*material_at|transform_vertex")
_PLAIN_TYPES = re.compile(r"float|u?int|bool|[biu]?vec\d")
_SAME_FOR_EVERY_OBJECT = ("time", "frame", "resolution", "mouse")
_NO_REFLECTION = "a lighting file must define `Reflection reflection(vec3 N, vec3 L, vec3 V, Material m)`"
_OTHER_PASSES = re.compile(r"(DOUBLE_|SCENE_)?BUFFER_\d+|(CONVOLUTION_)?PYRAMID_\d+|POSTPROCESSING|BACKGROUND|FLOOR")


class Traits(NamedTuple):
    translucent: bool = False  # `#pragma renderer translucent`: the fragment shader's alpha is blended
    uniforms: frozenset[str] = frozenset()  # the names in the user's files that can be set
    inputs: frozenset[str] = frozenset()  # and those that can be bound
    moves_vertices: bool = False  # they may be somewhere else than the mesh and the matrices say
    counts_primitives: bool = False  # it reads gl_PrimitiveID, which starts again with each draw call
    only_reflects: bool = True  # the user wrote no stage, and at most a lighting file that works from its arguments
    other_passes: tuple[str, ...] = ()  # glslViewer's sections, which are not run


def survey(shaders: Shaders, reader: Reader) -> Traits:
    """Read every file of the user's that a choice of shaders needs."""
    if not shaders.files:
        return Traits()
    features = {"LIGHT_COUNT": 1, "RENDERER_FRAGMENT": True}
    stages = {kind: read_stage(kind, path, shaders, reader, features) for kind, path in shaders.stages}
    if shaders.between and not (shaders.vert and shaders.frag):
        kind, path = shaders.between[0]
        raise ShaderError(
            f"{shown(path)}: a {STAGES[kind].name} shader needs a vertex and a fragment shader of its own"
        )
    if isinstance(shaders.lighting, Path):
        stages["lighting"] = read_stage("frag", shaders.lighting, shaders, reader, features)
        if not defines(stages["lighting"].lines, "reflection"):
            raise ShaderError(f"{shown(shaders.lighting)}:1: {_NO_REFLECTION}")

    declared = [found for stage in stages.values() for found in declarations(stage.lines) if found.line.is_users]
    uniforms = [found for found in declared if found.storage == "uniform"]
    words = {word for stage in stages.values() for word in WORD.findall(text_of(stage.users))}
    return Traits(
        translucent="frag" in stages and "translucent" in pragmas(stages["frag"].lines),
        uniforms=frozenset(found.name for found in uniforms) | _block_members(declared),
        inputs=frozenset(name for found in declared if found.storage in ("in", "uniform") for name in _names(found)),
        moves_vertices=bool(shaders.vert or words & {"gl_Position", "gl_PointSize"}),
        counts_primitives=bool(words & {"gl_PrimitiveID", "gl_PrimitiveIDIn"}),
        only_reflects=not (shaders.stages or shaders.bind) and _only_reflects(stages["lighting"], uniforms, words),
        other_passes=tuple(sorted(filter(_OTHER_PASSES.fullmatch, _tested(stages) - dict(shaders.defines).keys()))),
    )


def defines(lines: Sequence[Line], function: str) -> bool:
    return any(found.storage == "function" and found.name == function for found in declarations(lines))


def pragmas(lines: Sequence[Line]) -> set[str]:
    found = (argument.split() for name, argument in (line.directive for line in lines) if name == "pragma")
    return {word for words in found if words[:1] == ["renderer"] for word in words}


def _tested(stages: dict[str, StageText]) -> set[str]:
    return {name for stage in stages.values() for name in stage.tested}


def _names(found: Declaration) -> list[str]:
    return [found.name, *(member.name for member in members_of(found.members or ""))]


def _block_members(declared: list[Declaration]) -> set[str]:
    """A block that has an instance has become a struct. Its members can still be set by their own names."""
    blocks = [found for found in declared if found.storage == "struct" and found.spelled != found.name]
    return {member.name for found in blocks for member in members_of(found.members or "")}


def _only_reflects(lighting: StageText, uniforms: list[Declaration], words: set[str]) -> bool:
    def is_plain(found: Declaration) -> bool:
        meaning = meanings.of_uniform(found.name, found.type)
        is_fed = (
            meaning and (meaning.exact or not found.has_initialiser) and meaning.input not in _SAME_FOR_EVERY_OBJECT
        )
        return bool(_PLAIN_TYPES.fullmatch(found.type)) and not is_fed and not found.name.startswith("mtl_")

    others = words - {found.name for found in uniforms}
    reaches_out = not all(map(is_plain, uniforms)) or any(map(_BEYOND_ARGUMENTS.fullmatch, others))
    return not (reaches_out or lighting.depends_on_pass)
