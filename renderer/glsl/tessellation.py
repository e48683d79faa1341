"""What tessellation stages need of the driver and of each other."""

import re
from collections.abc import Mapping

from renderer.errors import ShaderError
from renderer.glsl.source import Driver, shown
from renderer.glsl.stages import StageText
from renderer.scene.shaders import Shaders

GLSL_VERSION = 400


def check_tessellation(shaders: Shaders, stages: Mapping[str, StageText], driver: Driver) -> None:
    files = {kind: path for kind, path in shaders.stages if kind in ("tesc", "tese")}
    if not files:
        return
    kind, path = next(iter(files.items()))
    if driver.newest < GLSL_VERSION:
        raise ShaderError(
            f"{shown(path)}: tessellation needs OpenGL 4.0, "
            f"and this driver has {driver.newest / 100:.1f}"
        )
    if "tese" not in files:
        raise ShaderError(
            f"{shown(path)}: a tessellation control shader needs an evaluation shader; "
            "give --tese too"
        )
    lines = stages[kind].users
    passes_on = any(re.search(r"\bgl_in\s*\[\s*gl_InvocationID", line.code) for line in lines)
    too_many = r"\bgl_in\s*\[\s*" + (r"|\bvertices\s*=\s*(?!3\b)" if passes_on else "")
    for line in lines:
        if re.search(rf"(?:{too_many})(?:[3-9]|\d\d)\b", line.code):
            raise line.error("each patch is one of the mesh's triangles, so it has only 3 vertices")
