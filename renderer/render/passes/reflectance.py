"""Measuring how much of its surroundings a lighting file reflects, and how blurred."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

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
from renderer.scene.material import Material
from renderer.scene.shaders import Shaders

COLUMNS, ROWS = 16, 32  # values of N.V, and of roughness, as lib/reflectance.glsl has them
_KEPT = 256  # tables for one lighting file, each for other parameters
_SOME = 1e-3


class Reflectance(NamedTuple):
    uniforms: Uniforms  # for lib/reflectance.glsl
    has_second_lobe: bool
    kept: NDArray[np.float64]  # what white metal returns of an even light, by roughness and N.V


def reflectance_inputs(frame: ResolvedFrame) -> ShaderInputs:
    """Return a table for each call's `reflection`."""
    calls = {call.reflection: call for call in (*frame.draw_list.calls, *frame.calls)}
    tables: dict[Hashable, Reflectance] = {}
    by_question: dict[Hashable, Reflectance] = {}  # many objects ask the same
    for reflection, call in calls.items():
        if not frame.traits(call.shaders).uses_lighting and _is_own(call):
            continue
        question = call.shaders, id(call.parameters), _material_seen(frame, call)
        if question not in by_question:
            by_question[question] = reflectance_of(frame, call)
        tables[reflection] = by_question[question]
    has_second_lobe = any(table.has_second_lobe for table in by_question.values())
    return ShaderInputs(
        macros=(("RENDERER_SECOND_LOBE", has_second_lobe),),
        by_reflection={reflection: table.uniforms for reflection, table in tables.items()},
    )


def reflectance_of(frame: ResolvedFrame, call: DrawCall) -> Reflectance:
    shaders = call.shaders if _is_own(call) else Shaders(lighting=call.shaders.lighting)
    stages = (("frag", PASSES / "reflectance.frag"),)
    shaders = shaders._replace(shading="buffer", stages=stages, watch=None)
    # The built-in models have one highlight.
    inputs = ShaderInputs(macros=(("RENDERER_SECOND_LOBE", _is_own(call)),))
    screen = ScreenPass(shaders, parameters=call.parameters)
    draws = screen_draws(frame, screen, inputs, _material_seen(frame, call))
    return _measure(frame.gpu.programs.version_of(shaders), draws, lobes=2 if _is_own(call) else 1)


def goes_by_roughness(version: ShaderVersion) -> bool:
    """Say whether a lighting file reads `m.roughness`. If not, it goes by `m.shininess`."""
    return bool(re.search(r"\.\s*roughness\b", _lighting_text(version)))


def defines(version: ShaderVersion, macro: str) -> bool:
    """Say whether a lighting file has such a line as `#define KEEPS_ENERGY`."""
    return bool(re.search(rf"#\s*define\s+{macro}\b", _lighting_text(version)))


@cached
def _lighting_text(version: ShaderVersion) -> str:
    path = version.reader.named["LIGHTING"]
    lighting = read_stage("frag", path, version.shaders, version.reader, {})
    own = (path, None)  # a macro that the library reads is on a line of no file
    return text_of([line for line in lighting.lines if line.is_users or line.path in own])


def _is_own(call: DrawCall) -> bool:
    return isinstance(call.shaders.lighting, Path)


def _material_seen(frame: ResolvedFrame, call: DrawCall) -> Material | None:
    """Return the call's material if its lighting file can learn of it other than by `m`."""
    return call.material if _is_own(call) and not frame.traits(call.shaders).only_reflects else None


@cached(kept=_KEPT)
def _measure(version: ShaderVersion, draws: Draws, lobes: int) -> Reflectance:
    ctx = draws.gpu.ctx
    texels = Rect(0, 0, COLUMNS, lobes * (ROWS + 1))
    target = RenderTargets(ctx).get("reflectance", "float", size=texels[2:])
    aim(target, texels)
    draws.draw()
    measured = np.nan_to_num(read(target, texels), posinf=0, neginf=0).astype(float)
    whole, second = measured[: ROWS + 1], measured[-(ROWS + 1) :]

    # Head on, by white metal of a middling roughness: a second lobe is some of it, and not all.
    head_on = ROWS // 2, -1, 0
    has_second_lobe = bool(_SOME < second[head_on] / (whole[head_on] or 1) < 1 - _SOME)
    second = second * has_second_lobe
    second[:ROWS, :, 2] = second[ROWS, 1:] = 0  # the diffuse term is the main one's
    weights = np.vstack([_weights(whole - second), _weights(second)])
    uniforms = {
        "renderer_Reflectance": clamped(ctx.texture((COLUMNS, 2 * ROWS), 4, weights, dtype="f4")),
        "renderer_GoesByRoughness": goes_by_roughness(version),
        "renderer_HasSecondLobe": float(has_second_lobe),
    }
    return Reflectance(uniforms, has_second_lobe, kept=whole[:ROWS, :, 0])


def _weights(measured: NDArray[np.float64]) -> NDArray[np.float32]:
    """Find what the two glances at a highlight are multiplied by, to give the measured sums."""
    metal, plastic, diffuse, distances = np.moveaxis(measured[:ROWS], 2, 0)
    glances = measured[ROWS, 0].reshape(2, 2)
    matte = measured[ROWS, 1, 0]
    # With no Fresnel term both glances say the same, and the pseudo-inverse shares the weight.
    specular = np.dstack([metal, plastic]) @ np.linalg.pinv(glances, 1e-4).T
    level = level_for_width(np.maximum(distances, 0) / np.maximum(metal, 1e-30))
    return np.dstack([specular, diffuse / (matte or np.inf), level]).astype(np.float32)
