"""Telling a shader that was written to fill the picture from one that was written for a mesh."""

from renderer.errors import ShaderError
from renderer.glsl import meanings
from renderer.glsl.conventions import VARYINGS
from renderer.glsl.declarations import Declaration, declarations, is_used
from renderer.glsl.stages import FIRST_PASS, StageText, read_stage, reader_for
from renderer.scene.shaders import Shaders


def fills_the_picture(shaders: Shaders) -> bool:
    """Say whether some shaders read nothing that only a mesh has.

    A square, too, has texture coordinates.
    """
    if not shaders.frag or shaders.between:
        return False
    shaders = shaders._replace(shading="canvas")
    reader = reader_for(shaders)
    try:
        stages = {
            kind: read_stage(kind, path, shaders, reader, FIRST_PASS)
            for kind, path in shaders.stages
        }
    except ShaderError:  # drawing will report it
        return not shaders.vert
    if vert := stages.get("vert"):
        uniforms = _used(vert, "uniform")
        has_camera = any(it.type == "mat4" or "mat4" in (it.members or "") for it in uniforms)
        return not has_camera and all(feed.input != "normals" for feed in vert.attributes.values())
    meant = [
        meanings.of_vertex(found.name, found.type, VARYINGS)
        for found in _used(stages["frag"], "in")
    ]
    inputs = {meaning and meaning.input for meaning in meant}
    return inputs in (set(), {"uvs"}, {"uvs", "colors"})  # raylib tints whatever it draws


def _used(stage: StageText, storage: str) -> list[Declaration]:
    declared = (found for found in declarations(stage.lines) if found.storage == storage)
    return [found for found in declared if is_used(found, stage.lines)]
