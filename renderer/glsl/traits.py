"""What has to be known about a choice of shaders before any pass is planned."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from renderer.errors import ShaderError
from renderer.formats.shadertoy import main_tab
from renderer.glsl import meanings
from renderer.glsl.channels import Channel
from renderer.glsl.declarations import Declaration, declarations, members_of
from renderer.glsl.macros import WORD
from renderer.glsl.pass_inputs import pass_inputs
from renderer.glsl.projects.isf import IsfPass
from renderer.glsl.sections import sections_among, sections_not_run, size_of
from renderer.glsl.source import Line, Reader, is_stock, shown, text_of
from renderer.glsl.stages import FIRST_PASS, StageText, read_stage
from renderer.glsl.tessellation import check_tessellation
from renderer.scene.shaders import Shaders

# Words by which a lighting file can learn or change more than the light that a point reflects.
_BEYOND_ARGUMENTS = re.compile(
    r"discard|(gl|a|v|u|mtl|renderer)_\w+|\w*material_at|transform_vertex"
)
_PLAIN_TYPES = re.compile(r"float|u?int|bool|[biu]?vec\d")
_SAME_FOR_EVERY_OBJECT = ("time", "frame", "resolution", "mouse")
_NO_REFLECTION = (
    "a lighting file must define `Reflection reflection(vec3 N, vec3 L, vec3 V, Material m)`"
)
_DOUBLES_POSITIONS = re.compile(r"(?i)position\w*(\.xy)?\s*\*\s*2\.?0?\s*-\s*1\b")


class Traits(NamedTuple):
    # `#pragma renderer translucent`: the fragment shader's alpha is blended.
    translucent: bool = False
    uniforms: frozenset[str] = frozenset()  # the names in the user's files that can be set
    inputs: frozenset[str] = frozenset()  # and those that can be bound
    moves_vertices: bool = False  # they may be somewhere else than the mesh and the matrices say
    # It reads gl_PrimitiveID, which starts again with each draw call.
    counts_primitives: bool = False
    # The user wrote no stage, and at most a lighting file that works from its arguments.
    only_reflects: bool = True
    linear: bool = False  # `#pragma renderer linear`
    discards: bool = False
    uses_library: bool = False  # it includes one of the built-in files
    uses_lighting: bool = True  # the lighting model has a part in its picture
    # As a canvas; p5.js gives its vertex shaders corners from 0 to 1.
    wants_unit_square: bool = False
    # The buffers and post-processing inputs that it reads.
    earlier_passes: frozenset[str] = frozenset()
    # glslViewer's, by macro, each with its buffer's size.
    sections: Mapping[str, tuple[int, int] | float] = {}
    other_passes: tuple[str, ...] = ()  # those that are not run
    channels: Mapping[str, Channel] = {}  # by sampler, whether or not they are read
    isf_passes: tuple[IsfPass, ...] = ()


def survey(shaders: Shaders, reader: Reader) -> Traits:
    """Read every file of the user's that a choice of shaders needs."""
    if not shaders.files:
        return Traits()
    stages = _read_stages(shaders, reader)
    lines = [line for stage in stages.values() for line in stage.users]
    words = set(WORD.findall(text_of(lines)))
    included = {path for stage in stages.values() for path in stage.included}

    declared = [found for stage in stages.values() for found in declarations(stage.lines)]
    declared = [found for found in declared if found.line.is_users]
    uniforms = [found for found in declared if found.storage == "uniform"]
    inputs = [found for found in declared if found.storage in ("in", "uniform")]
    of_hosts = frozenset(name for stage in stages.values() for name in stage.hosts_names)

    vert, frag = stages.get("vert"), stages.get("frag")
    tested = frag.tested if frag else frozenset()
    asked = pragmas(frag.lines) if frag else set()
    written = reader.lines(main_tab(shaders.frag)) if shaders.frag else []
    sections = sections_among(tested, shaders)
    earlier = pass_inputs(shaders, stages.values())

    lighting = reader.named["LIGHTING"]
    includes_lighting = any(lighting in stages[kind].included for kind, _ in shaders.stages)
    is_lighting_alone = not (shaders.stages or shaders.bind)
    sets_position = bool(words & {"gl_Position", "gl_PointSize"})
    return Traits(
        translucent="translucent" in asked,
        uniforms=of_hosts | {found.name for found in uniforms} | _block_members(declared),
        inputs=of_hosts | {name for found in inputs for name in _names(found)},
        moves_vertices=bool(vert or shaders.between or sets_position),
        counts_primitives=bool(words & {"gl_PrimitiveID", "gl_PrimitiveIDIn"}),
        only_reflects=is_lighting_alone and _only_reflects(stages["lighting"], uniforms, words),
        linear="linear" in asked,
        discards="discard" in words,
        uses_library=any(map(is_stock, included)),
        uses_lighting=not frag or includes_lighting,
        wants_unit_square=bool(vert and _DOUBLES_POSITIONS.search(text_of(vert.users))),
        earlier_passes=frozenset(feed.of for feed in earlier.values()),
        sections={section: size_of(section, written) for section in sections},
        other_passes=tuple(sections_not_run(tested, shaders)),
        channels={name: it for stage in stages.values() for name, it in stage.channels.items()},
        isf_passes=frag.passes if frag else (),
    )


def _read_stages(shaders: Shaders, reader: Reader) -> dict[str, StageText]:
    """A lighting file counts as a stage of the kind "lighting"."""
    stages = {
        kind: read_stage(kind, path, shaders, reader, FIRST_PASS) for kind, path in shaders.stages
    }
    check_tessellation(shaders, stages, reader.driver)
    if (geom := dict(shaders.stages).get("geom")) and not (shaders.vert and shaders.frag):
        raise ShaderError(
            f"{shown(geom)}: a geometry shader needs a vertex and a fragment shader of its own"
        )
    if isinstance(shaders.lighting, Path):
        stages["lighting"] = read_stage("frag", shaders.lighting, shaders, reader, FIRST_PASS)
        if not defines(stages["lighting"].lines, "reflection"):
            raise ShaderError(f"{shown(shaders.lighting)}:1: {_NO_REFLECTION}")
    return stages


def defines(lines: Sequence[Line], function: str) -> bool:
    return any(
        found.storage == "function" and found.name == function for found in declarations(lines)
    )


def pragmas(lines: Sequence[Line]) -> set[str]:
    directives = (line.directive for line in lines)
    found = [argument.split() for name, argument in directives if name == "pragma"]
    return {word for words in found if words[:1] == ["renderer"] for word in words}


def _names(found: Declaration) -> list[str]:
    return [found.name, *(member.name for member in members_of(found.members or ""))]


def _block_members(declared: list[Declaration]) -> set[str]:
    """A block that has an instance has become a struct.

    Its members can still be set by their own names.
    """
    blocks = [
        found for found in declared if found.storage == "struct" and found.spelled != found.name
    ]
    return {member.name for found in blocks for member in members_of(found.members or "")}


def _only_reflects(lighting: StageText, uniforms: list[Declaration], words: set[str]) -> bool:
    def is_plain(found: Declaration) -> bool:
        if not _PLAIN_TYPES.fullmatch(found.type) or found.name.startswith("mtl_"):
            return False
        meaning = meanings.of_uniform(found.name, found.type)
        if not meaning or meaning.input in _SAME_FOR_EVERY_OBJECT:
            return True
        return found.has_initialiser and not meaning.exact  # so nothing feeds it

    others = words - {found.name for found in uniforms}
    reaches_out = not all(map(is_plain, uniforms)) or any(map(_BEYOND_ARGUMENTS.fullmatch, others))
    return not (reaches_out or lighting.depends_on_pass)
