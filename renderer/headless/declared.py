"""Which of a scene's parameters its shaders declare. A comparison or a window also holds values for other shaders."""

from collections.abc import Mapping, Sequence
from typing import Any

from renderer.errors import SettingError, suggest
from renderer.glsl.program import Shaders, survey
from renderer.scene.scene import Scene


def with_declared_parameters(scene: Scene) -> Scene:
    """Return a copy of a scene without the parameters that its shaders do not declare."""
    objects = [
        obj.replace(parameters=_among(obj.parameters, [scene.replace(objects=[obj])])) if obj.parameters else obj
        for obj in scene.objects
    ]
    return scene.replace(objects=objects, parameters=_among(scene.parameters, [scene]))


def check_declared(parameters: Mapping[str, Any], scenes: Sequence[Scene]) -> None:
    """Raise SettingError unless some shader of some scene declares each parameter."""
    for name in parameters.keys() - _among(parameters, scenes).keys():
        raise SettingError(f"no shader in use declares a uniform '{name}'{suggest(name, _uniforms(scenes))}")


def _among(values: Mapping[str, Any], scenes: Sequence[Scene]) -> dict[str, Any]:
    declared = _uniforms(scenes) if values else set()
    return {name: value for name, value in values.items() if name.split(".")[0].split("[")[0] in declared}


def _uniforms(scenes: Sequence[Scene]) -> set[str]:
    choices = {Shaders.of(scene, obj) for scene in scenes for obj in scene.objects if obj.visible}
    return {name for shaders in choices for name in survey(shaders, shaders.reader()).uniforms}
