"""Every file that drawing a scene will read, found with no OpenGL."""

import contextlib
from pathlib import Path

from renderer.errors import ShaderError
from renderer.formats.sources import files_of
from renderer.glsl.screens import screen_passes
from renderer.glsl.stages import read_stage, reader_for
from renderer.glsl.traits import Traits, survey
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders


def dependencies(scene: Scene) -> set[Path]:
    """Return the files of a scene and of its shaders, with their includes.

    A broken shader is left for the draw.
    """
    files = files_of(scene)
    with contextlib.suppress(ShaderError):
        on_meshes = {Shaders.of(scene, obj) for obj in scene.objects}
        screens = screen_passes(scene, on_meshes, _traits).in_order
        for shaders in on_meshes | {screen.shaders for screen in screens}:
            files |= _shader_files(shaders)
    return files


def _traits(shaders: Shaders) -> Traits:
    try:
        return survey(shaders, reader_for(shaders))
    except ShaderError:
        return Traits()


def _shader_files(shaders: Shaders) -> set[Path]:
    if not shaders.files:
        return set()
    reader = reader_for(shaders)
    stages = list(shaders.stages)
    if isinstance(shaders.lighting, Path):
        stages.append(("frag", shaders.lighting))
    for kind, path in stages:
        with contextlib.suppress(ShaderError):
            read_stage(kind, path, shaders, reader, {"LIGHT_COUNT": 1, "RENDERER_FRAGMENT": True})
    return reader.on_disk
