"""Which of a scene's parameters its shaders declare. A comparison or a window also holds values for other shaders."""

from collections.abc import Mapping, Sequence
from typing import Any

from renderer.errors import SettingError, ShaderError
from renderer.glsl.parameters import check_names, uniform_of
from renderer.glsl.program import reader_for, survey
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders


def with_declared_parameters(scene: Scene) -> Scene:
    """Return a copy of a scene without the parameters that its shaders do not declare."""
    objects = [
        obj.replace(parameters=_among(obj.parameters, [scene.replace(objects=[obj])])) if obj.parameters else obj
        for obj in scene.objects
    ]
    return scene.replace(objects=objects, parameters=_among(scene.parameters, [scene]))


def check_declared(parameters: Mapping[str, Any], scenes: Sequence[Scene]) -> None:
    """Raise SettingError unless some shader of some scene declares each parameter."""
    declared = _uniforms(scenes) if parameters else set()
    try:
        check_names(parameters, declared)
    except ShaderError as error:  # the setting is at fault, and the window forgives only a broken shader
        raise SettingError(*error.args) from None


def _among(values: Mapping[str, Any], scenes: Sequence[Scene]) -> dict[str, Any]:
    declared = _uniforms(scenes) if values else set()
    return {name: value for name, value in values.items() if uniform_of(name) in declared}


def _uniforms(scenes: Sequence[Scene]) -> set[str]:
    choices = {Shaders.of(scene, obj) for scene in scenes for obj in scene.objects if obj.visible}
    return {name for shaders in choices for name in survey(shaders, reader_for(shaders)).uniforms}
