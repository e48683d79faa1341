"""Feeding a shader from elsewhere by measuring it.

Its names and its code leave several feedings possible. ball.py draws a small ball under each, and
search.py keeps the one that is lit from where the light is, wherever the whole scene stands.
level.py then finds how bright a light the shader wants.
"""

from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program
from renderer.scene.shaders import Macros, Shaders


def fed_program(gpu: Gpu, shaders: Shaders, output: str, macros: Macros) -> Program:
    """Return a pass's program. Each version of the files is measured once, if it needs to be."""
    if shaders.stages:
        version = gpu.programs.version_of(shaders)
        if version.measured is None and version.options.is_measured:
            from renderer.render.measuring.search import measure

            version.measured = measure(gpu, version)
    return gpu.programs.program(shaders, output, macros)
