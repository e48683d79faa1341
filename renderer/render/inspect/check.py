"""Checking shaders and their parameters without drawing with them."""

from pathlib import Path

from renderer.glsl.parameters import check_names
from renderer.glsl.program import PASSES, Stage, screen_program
from renderer.glsl.source import Reader
from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program
from renderer.render.state import FrameState
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders


def check_shaders(gpu: Gpu, scene: Scene) -> Program:
    """Raise ShaderError unless a scene's own choice of shaders compiles and links."""
    shaders = Shaders.of(scene)
    program = gpu.programs.program(shaders, "opaque", (("LIGHT_COUNT", 1),))
    check_names(scene.bind, gpu.programs.version_of(shaders).traits.inputs, "an input")
    return program


def check_include(gpu: Gpu, scene: Scene, path: Path) -> None:
    """Raise ShaderError unless a file of functions compiles when a fragment shader includes it."""
    shaders = Shaders.of(scene.replace(frag=path))
    reader = Reader(scene.include, {"FILE": path}, gpu.programs.driver_for(shaders))
    gpu.programs.link(screen_program(Stage("frag", PASSES / "only_include.frag", shaders, reader, ())))


def check_parameters(frame: FrameState) -> None:
    """Raise ShaderError if a name is set or bound that no shader of its scene or object declares."""
    programs, scene = frame.gpu.programs, frame.scene
    for number, instance in frame.draw_list.instances.items():
        if instance.parameters or scene.objects[number - 1].bind:
            traits = programs.version_of(instance.shaders).traits
            check_names(instance.parameters, traits.uniforms)
            check_names(scene.objects[number - 1].bind, traits.inputs, "an input")
    if (scene.parameters or scene.bind) and frame.draw_list.instances:
        every = [programs.version_of(shaders).traits for shaders in frame.draw_list.shaders]
        check_names(scene.parameters, {name for traits in every for name in traits.uniforms})
        check_names(scene.bind, {name for traits in every for name in traits.inputs}, "an input")
