"""Compiling shaders without drawing with them."""

from pathlib import Path

from renderer.glsl.program import PASSES, Shaders, screen_program
from renderer.glsl.source import Reader
from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program
from renderer.scene.scene import Scene


def check_shaders(gpu: Gpu, scene: Scene) -> None:
    """Raise ShaderError unless a scene's own choice of shaders compiles, links and can be fed."""
    gpu.library.edition(Shaders.of(scene)).program("opaque", (("LIGHT_COUNT", 1),))


def check_include(gpu: Gpu, scene: Scene, path: Path) -> None:
    """Raise ShaderError unless a file of functions compiles when a fragment shader includes it."""
    reader = Reader(scene.include, {"FILE": path})
    Program(
        gpu.ctx,
        screen_program(PASSES / "only_include.frag", reader, (), gpu.ctx.version_code, Shaders.of(scene).defines),
    )
