"""Reading a whole choice of shaders, to learn how it might be fed."""

from pathlib import Path

from renderer.glsl.declarations import declarations, members_of
from renderer.glsl.feeding.options import Options, Reading
from renderer.glsl.feeding.pointer import pointer_feeds
from renderer.glsl.flow.clues import Clues
from renderer.glsl.flow.follow import Flow, follow
from renderer.glsl.inputs import Feeds, Uniforms
from renderer.glsl.meanings import PER_VERTEX
from renderer.glsl.pass_inputs import pass_inputs
from renderer.glsl.source import Line, Reader, is_stock, text_of
from renderer.glsl.stages import FIRST_PASS, StageText, read_stage
from renderer.glsl.tokens import has_phrase
from renderer.glsl.varyings import varying_feed
from renderer.scene.shaders import SCREENS, Shaders

_CALLS_REFLECTION = "void main() { renderer_FragColor = vec4(reflection(N, L, V, m)); }"
_HAVE_A_SENSE = ("mouse", "light_direction")  # all that is in doubt where there is no mesh


def _read(shaders: Shaders, reader: Reader) -> tuple[dict[str, StageText], Uniforms, Feeds]:
    stages = {
        kind: read_stage(kind, path, shaders, reader, FIRST_PASS) for kind, path in shaders.stages
    }
    supplied = _supplied(stages, shaders)
    declared = [
        found
        for stage in stages.values()
        for found in declarations(stage.users)
        if found.storage == "uniform"
        or (found.name in supplied and supplied[found.name].input not in PER_VERTEX)
    ]
    earlier = pass_inputs(shaders, stages.values())
    declared = [found for found in declared if found.name not in earlier]
    text = text_of([line for stage in stages.values() for line in stage.users])
    return stages, Uniforms(declared, text, dict(shaders.bind)), supplied


def options_for(shaders: Shaders, reader: Reader) -> Options:
    stages, uniforms, supplied = _read(shaders, reader)
    types = {name: found.type for name, found in uniforms.declared.items()}
    if shaders.shading in SCREENS:
        named = uniforms.by_name(types).items()
        doubtful = [
            name for name, feed in named if feed.input in _HAVE_A_SENSE and feed.how == "guess"
        ]
    else:
        doubtful = [
            name
            for name in types
            if name == "gl_LightSource" or not uniforms.is_fixed(name, types[name])
        ]
    lines = {kind: stage.lines for kind, stage in stages.items()}
    flow = doubtful and follow(lines, uniforms.is_unknown_scalar)
    if not flow:
        return Options([{}])

    pointer = pointer_feeds(flow, uniforms.by_name(types))
    uses_library = any(is_stock(path) for stage in stages.values() for path in stage.included)
    options = Reading(flow, uniforms, supplied).options(
        is_skybox="vert" in stages and has_phrase(text_of(stages["vert"].users), ".xyww"),
        can_be_measured=not (uses_library or shaders.shading in SCREENS or shaders.has_patches),
    )
    return options._replace(feedings=[feeding | pointer for feeding in options.feedings])


def clues_about(shaders: Shaders, reader: Reader) -> Clues:
    stages, uniforms, supplied = _read(shaders, reader)
    lines = {kind: stage.lines for kind, stage in stages.items()}
    if isinstance(shaders.lighting, Path) and not stages:
        lighting = read_stage("frag", shaders.lighting, shaders, reader, FIRST_PASS)
        lines = {"frag": [*lighting.lines, Line(_CALLS_REFLECTION, shaders.lighting)]}
    flow = follow(lines, uniforms.is_unknown_scalar) or Flow(None, None, [])
    declared = declarations(stages["frag"].users) if "frag" in stages else []
    varyings = [found for found in declared if found.storage == "in" and "vec" in found.type]
    has_flat_varying = any("flat" in found.qualifiers for found in varyings)
    return Clues(flow, Reading(flow, uniforms, supplied).geometry, has_flat_varying)


def _supplied(stages: dict[str, StageText], shaders: Shaders) -> Feeds:
    """Return what feeds the attributes, and the varyings that no stage of the user's writes."""
    vert, frag = stages.get("vert"), stages.get("frag")
    declared = declarations(vert.users) if vert else []
    written = {found.name for found in declared if found.storage == "out"}
    supplied = {
        found.name: vert.attributes[found.spelled]._replace(space="object")
        for found in declared
        if vert and found.spelled in vert.attributes
    }
    for found in declarations(frag.users) if frag and not shaders.between else ():
        parts = [(it.name, it.type) for it in members_of(found.members or "")]
        prefix = f"{found.name}." if parts and found.name else ""
        for name, type_ in parts or [(found.name, found.type)]:
            is_unwritten = found.storage == "in" and name not in written
            feed = is_unwritten and varying_feed(found, name, type_, dict(shaders.bind), not vert)
            supplied |= {prefix + name: feed} if feed else {}
    return supplied
