"""Measuring how much of its surroundings a lighting file reflects, and how blurred, by running the
file itself.
"""

import re
from collections.abc import Hashable
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.formats.images.prefiltered import level_for_width
from renderer.glsl.screens import ScreenPass
from renderer.glsl.source import text_of
from renderer.glsl.stage import PASSES
from renderer.glsl.stages import read_stage
from renderer.gpu.program_cache import ShaderVersion
from renderer.gpu.targets import Rect, RenderTargets, aim, clamped, read
from renderer.render.draw_list import Instance
from renderer.render.passes.screen import draw_screen
from renderer.render.state import FrameState, ShaderInputs
from renderer.scene.shaders import Shaders

COLUMNS, ROWS = 16, 32  # values of N.V, and of roughness, as lib/reflectance.glsl has them
_tables: WeakKeyDictionary[ShaderVersion, tuple[Hashable, dict[str, Any]]] = WeakKeyDictionary()


def reflectance_table(frame: FrameState, instance: Instance) -> dict[str, Any]:
    """Return the uniforms of lib/reflectance.glsl for an object's lighting."""
    screen = ScreenPass(_measuring(instance.shaders), parameters=instance.parameters)
    version = frame.gpu.programs.version_of(screen.shaders)
    if version not in _tables or _tables[version][0] != _key(frame, screen, version):
        lighting = read_stage(
            "frag", version.reader.named["LIGHTING"], version.shaders, version.reader, {}
        )
        own = [
            line
            for line in lighting.lines
            if line.is_users or line.path == version.reader.named["LIGHTING"]
        ]
        uniforms = {
            "renderer_Reflectance": _upload(frame.gpu.ctx, _weights(measure(frame, screen))),
            "renderer_GoesByRoughness": bool(re.search(r"\.\s*roughness\b", text_of(own))),
        }
        _tables[version] = _key(frame, screen, version), uniforms
    return _tables[version][1]


def measure(frame: FrameState, screen: ScreenPass) -> NDArray[np.float64]:
    """Return what passes/reflectance.frag writes."""
    whole = Rect(0, 0, COLUMNS, ROWS + 1)
    target = RenderTargets(frame.gpu.ctx).get("reflectance", "float", size=whole[2:])
    aim(target, whole)
    draw_screen(frame, screen, ShaderInputs())
    return np.asarray(np.nan_to_num(read(target, whole), posinf=0, neginf=0), float)


def _measuring(shaders: Shaders) -> Shaders:
    return shaders._replace(
        shading="buffer", stages=(("frag", PASSES / "reflectance.frag"),), watch=None
    )


def _key(frame: FrameState, screen: ScreenPass, version: ShaderVersion) -> Hashable:
    programs = version.programs.values()
    if not any(program.parameters for program in programs):
        return None
    is_animated = any(feed.input == "time" for program in programs for _, feed in program.fed)
    return repr((frame.scene.parameters, screen.parameters)), is_animated and frame.scene.time


def _weights(measured: NDArray[np.float64]) -> NDArray[np.float32]:
    """Find what to multiply the shader's two glances at a highlight by, to get the metal's and the
    plastic's sums.
    """
    sums, glances, matte = measured[:ROWS], measured[ROWS, 0].reshape(2, 2), measured[ROWS, 1, 0]
    # With no Fresnel term both glances say the same, and the pseudo-inverse shares the weight
    # between them.
    specular = sums[:, :, :2] @ np.linalg.pinv(glances, 1e-4).T
    diffuse = sums[:, :, 2] / matte if matte else np.zeros((ROWS, COLUMNS))
    return np.dstack([specular, diffuse, level_for_width(sums[:, :, 3])]).astype(np.float32)


def _upload(ctx: moderngl.Context, table: NDArray[np.float32]) -> moderngl.Texture:
    return clamped(ctx.texture((COLUMNS, ROWS), 4, table, dtype="f4"))
