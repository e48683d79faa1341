"""Turning whatever a user names into one scene: meshes, a scene file and shaders, in any mix."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from renderer.bundled import DEFAULT_SCENE
from renderer.formats.arguments import as_path
from renderer.formats.inputs import Source, open_inputs
from renderer.glsl.canvas import fills_the_picture
from renderer.glsl.roles import holds_shaders
from renderer.headless.variants import choose_shaders, settings_for_all
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Shaders


def as_scene(source: Source) -> Scene:
    if isinstance(source, Scene):
        return source
    if isinstance(source, Mesh | Object):
        return Scene(source)
    return open_files([as_path(source, "a Scene, a Mesh or the path of either")])


def open_files(paths: Sequence[Path], assets: Sequence[Path] = (), **shader_options: Any) -> Scene:
    """`shader_options` has the `include` and `defines` with which to read the shaders."""
    models, shaders = sorted_inputs(paths, **shader_options)
    scene = open_inputs(models, assets)
    choose_shaders(scene, shaders)
    return scene


def sorted_inputs(
    paths: Sequence[Path], **shader_options: Any
) -> tuple[list[Path], dict[str, Any]]:
    """Return the models and scenes, and the settings for the shaders.

    With no model, a shader that can fills the picture, and any other is shown on the bundled scene.
    """
    shaders = settings_for_all([path for path in paths if holds_shaders(path)])
    if models := [path for path in paths if not holds_shaders(path)]:
        return models, shaders
    is_canvas = fills_the_picture(Shaders.of(Scene(**shaders, **shader_options)))
    return ([] if is_canvas else [DEFAULT_SCENE]), shaders
