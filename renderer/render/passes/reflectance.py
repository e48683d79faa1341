"""How much of its surroundings a lighting file reflects, and how blurred: measured by
running it.
"""

import re
from collections.abc import Hashable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.formats.images.prefiltered import level_for_width
from renderer.glsl.screens import ScreenPass
from renderer.glsl.source import text_of
from renderer.glsl.stage import PASSES
from renderer.glsl.stages import read_stage
from renderer.gpu.program_cache import ShaderVersion
from renderer.gpu.targets import Rect, RenderTargets, aim, clamped, read
from renderer.render.cache import cached
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import Draws
from renderer.render.pass_inputs import ShaderInputs, Uniforms
from renderer.render.passes.screen import screen_draws
from renderer.render.resolved import ResolvedFrame
from renderer.scene.shaders import Shaders

COLUMNS, ROWS = 16, 32  # values of N.V, and of roughness, as lib/reflectance.glsl has them
_KEPT = 256  # tables for one lighting file, each for other parameters


def reflectance_tables(frame: ResolvedFrame) -> dict[Hashable, Uniforms]:
    """Return the uniforms of lib/reflectance.glsl, by each call's `reflection`."""
    calls = {call.reflection: call for call in (*frame.draw_list.calls, *frame.calls)}
    tables: dict[Hashable, Uniforms] = {}
    by_question: dict[Hashable, Uniforms] = {}  # many objects ask the same
    for reflection, call in calls.items():
        is_own = isinstance(call.shaders.lighting, Path)
        traits = frame.traits(call.shaders)
        if is_own and not traits.uses_lighting:
            continue
        sees_material = is_own and not traits.only_reflects
        question = call.shaders, id(call.parameters), call.material if sees_material else None
        if question not in by_question:
            by_question[question] = _table_for(frame, call, sees_material)
        tables[reflection] = by_question[question]
    return tables


@cached
def goes_by_roughness(version: ShaderVersion) -> bool:
    """Say whether a lighting file reads `m.roughness`. If not, it goes by `m.shininess`."""
    path = version.reader.named["LIGHTING"]
    lighting = read_stage("frag", path, version.shaders, version.reader, {})
    own = [line for line in lighting.lines if line.is_users or line.path == path]
    return bool(re.search(r"\.\s*roughness\b", text_of(own)))


def _table_for(frame: ResolvedFrame, call: DrawCall, sees_material: bool) -> Uniforms:
    lighting = call.shaders.lighting
    shaders = call.shaders if isinstance(lighting, Path) else Shaders(lighting=lighting)
    screen = ScreenPass(_measuring(shaders), parameters=call.parameters)
    draws = screen_draws(frame, screen, ShaderInputs(), call.material if sees_material else None)
    return _measure(frame.gpu.programs.version_of(screen.shaders), draws)


def _measuring(shaders: Shaders) -> Shaders:
    stages = (("frag", PASSES / "reflectance.frag"),)
    return shaders._replace(shading="buffer", stages=stages, watch=None)


@cached(kept=_KEPT)
def _measure(version: ShaderVersion, draws: Draws) -> Uniforms:
    ctx = draws.gpu.ctx
    whole = Rect(0, 0, COLUMNS, ROWS + 1)
    target = RenderTargets(ctx).get("reflectance", "float", size=whole[2:])
    aim(target, whole)
    draws.draw()
    measured = np.nan_to_num(read(target, whole), posinf=0, neginf=0).astype(float)
    table = ctx.texture((COLUMNS, ROWS), 4, _weights(measured), dtype="f4")
    return {
        "renderer_Reflectance": clamped(table),
        "renderer_GoesByRoughness": goes_by_roughness(version),
    }


def _weights(measured: NDArray[np.float64]) -> NDArray[np.float32]:
    """Find what the two glances at a highlight are multiplied by, to give the measured sums."""
    sums = measured[:ROWS]
    glances = measured[ROWS, 0].reshape(2, 2)
    matte = measured[ROWS, 1, 0]
    # With no Fresnel term both glances say the same, and the pseudo-inverse shares the weight.
    specular = sums[:, :, :2] @ np.linalg.pinv(glances, 1e-4).T
    diffuse = sums[:, :, 2] / matte if matte else np.zeros((ROWS, COLUMNS))
    return np.dstack([specular, diffuse, level_for_width(sums[:, :, 3])]).astype(np.float32)
