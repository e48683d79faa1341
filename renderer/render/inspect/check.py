"""Checking shaders and their parameters without drawing with them."""

from pathlib import Path

from renderer.glsl.parameters import check_names
from renderer.glsl.program import PASSES, screen_program
from renderer.glsl.source import Reader
from renderer.gpu.device import Gpu
from renderer.render.state import FrameState
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders


def check_shaders(gpu: Gpu, scene: Scene) -> None:
    """Raise ShaderError unless a scene's own choice of shaders compiles, links and can be fed."""
    gpu.programs.program(Shaders.of(scene), "opaque", (("LIGHT_COUNT", 1),))


def check_include(gpu: Gpu, scene: Scene, path: Path) -> None:
    """Raise ShaderError unless a file of functions compiles when a fragment shader includes it."""
    reader = Reader(scene.include, {"FILE": path})
    defines = Shaders.of(scene).defines
    gpu.programs.link(screen_program(PASSES / "only_include.frag", reader, (), gpu.programs.glsl_version, defines))


def check_parameters(frame: FrameState) -> None:
    """Raise ShaderError if a parameter is set that no shader of its scene or object declares."""
    programs, draw_list = frame.gpu.programs, frame.draw_list
    for instance in draw_list.instances.values():
        if instance.parameters:
            check_names(instance.parameters, programs.version_of(instance.shaders).traits.uniforms)
    if frame.scene.parameters and draw_list.instances:
        declared = {name for shaders in draw_list.shaders for name in programs.version_of(shaders).traits.uniforms}
        check_names(frame.scene.parameters, declared)
