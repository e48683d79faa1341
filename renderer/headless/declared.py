"""Which of a scene's parameters its shaders declare.

A comparison or a window also holds values for other shaders.
"""

from collections.abc import Sequence
from typing import Any

from renderer.errors import SettingError, ShaderError
from renderer.glsl.parameters import check_names, uniform_of
from renderer.glsl.screens import screen_passes
from renderer.glsl.stages import reader_for
from renderer.glsl.traits import Traits, survey
from renderer.scene.scene import Scene, ShaderChoice
from renderer.scene.shaders import Shaders


def with_declared_parameters(scene: Scene) -> Scene:
    """Return a copy without the parameters and bindings that its shaders do not declare."""
    objects = [
        obj.replace(**_declared(obj, scene.replace(objects=[obj])))
        if obj.parameters or obj.bind
        else obj
        for obj in scene.objects
    ]
    return scene.replace(objects=objects, **_declared(scene, scene))


def check_declared(owner: ShaderChoice, scenes: Sequence[Scene]) -> None:
    """Raise SettingError for a name that is set or bound, and that no shader declares."""
    every = _traits(scenes) if owner.parameters or owner.bind else []
    try:
        check_names(owner.parameters, {name for traits in every for name in traits.uniforms})
        check_names(owner.bind, {name for traits in every for name in traits.inputs}, "an input")
    # The setting is at fault, and the window forgives only a broken shader.
    except ShaderError as error:
        raise SettingError(*error.args) from None


def _declared(owner: ShaderChoice, scene: Scene) -> dict[str, Any]:
    traits = _traits([scene]) if owner.parameters or owner.bind else []
    uniforms = {name for own in traits for name in own.uniforms}
    inputs = {name for own in traits for name in own.inputs}
    return {
        "parameters": {
            name: value for name, value in owner.parameters.items() if uniform_of(name) in uniforms
        },
        "bind": {name: value for name, value in owner.bind.items() if uniform_of(name) in inputs},
    }


def _traits(scenes: Sequence[Scene]) -> list[Traits]:
    choices = set()
    for scene in scenes:
        on_meshes = {Shaders.of(scene, obj) for obj in scene.objects if obj.visible}
        screens = screen_passes(scene, on_meshes, _surveyed).in_order
        choices |= on_meshes | {screen.shaders for screen in screens}
    return list(map(_surveyed, choices))


def _surveyed(shaders: Shaders) -> Traits:
    return survey(shaders, reader_for(shaders))
