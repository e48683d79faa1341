"""The values that the built-in shaders read.

gpu/materials.py has the material's, and feeds/ those of other shaders.
"""

import math

import numpy as np

from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program
from renderer.render.draw_list import DrawCall
from renderer.render.pass_inputs import Pass, ShaderInputs, Uniforms
from renderer.render.resolved import ResolvedFrame
from renderer.scene.kinds import Vec4
from renderer.scene.placement import Array
from renderer.scene.view import View

SECTION_SLACK = 1e-5  # of the depth that is seen, so that a face in the plane is kept


def pass_inputs(frame: ResolvedFrame, pass_: Pass) -> ShaderInputs:
    """Return what is the same for every call of a pass."""
    view = pass_.view
    uniforms = frame_uniforms(frame) | view_uniforms(view)
    macros = [*pass_.inputs.macros, ("RENDERER_LOG_DEPTH", view.logarithmic)]
    # Shadow maps are cut too, so light falls into a room whose roof is cut away.
    if frame.scene.section and not pass_.output.endswith("screen"):
        plane = section_plane(frame.scene.section, _section_slack(frame, view, frame.scene.section))
        uniforms["renderer_Section"] = plane @ view.world_from_view
        macros.append(("RENDERER_SECTION", True))
    return ShaderInputs(
        uniforms=uniforms | pass_.inputs.uniforms,
        macros=tuple(macros),
        blocks=pass_.inputs.blocks | frame.light_inputs.blocks,
        by_reflection=pass_.inputs.by_reflection,
    )


def call_uniforms(
    gpu: Gpu, call: DrawCall, program: Program, view: View, inputs: ShaderInputs
) -> Uniforms:
    """Return the pass's uniforms, with those of one call's object and material."""
    world_from_object = call.world_from_object
    return {
        **inputs.uniforms,
        "renderer_Id": call.number,
        "u_ModelMatrix": world_from_object,
        "u_MvpMatrix": view.clip_from_view @ view.view_from_world @ world_from_object,
        "u_NormalMatrix": call.normal_matrix,
        **gpu.materials.uniforms(call.material, program),
        **inputs.by_reflection.get(call.reflection, {}),
    }


def view_uniforms(view: View) -> Uniforms:
    world_from_view, view_from_screen = view.world_from_view, view.view_from_screen
    return {
        "u_ViewMatrix": view.view_from_world,
        "u_ProjectionMatrix": view.clip_from_view,
        "renderer_WorldFromView": world_from_view,
        "renderer_ViewFromScreen": view_from_screen,
        "renderer_WorldFromScreen": world_from_view @ view_from_screen,
        "renderer_DepthRange": (view.near, view.far, view.perspective),
    }


def frame_uniforms(frame: ResolvedFrame) -> Uniforms:
    return {
        "u_Resolution": frame.size,
        "renderer_PointSize": frame.point_size,
        "renderer_Tile": (0, 0),
        "renderer_Jitter": (0, 0),
    }


def _section_slack(frame: ResolvedFrame, view: View, section: Vec4) -> float:
    """Return how far rounding can put a face that lies in the section, such as a cap, before it."""
    depth = max(map(abs, view.depth_span(frame.bounds)))
    slack = SECTION_SLACK * depth
    if frame.gpu.snaps_varyings:  # each corner moves in x and y, by up to half a step of the grid
        pixel = view.pixel_width(frame.size[1]) * (depth if view.perspective else 1)
        half_step = frame.gpu.snapping / 4 * pixel
        normal = section_plane(section, slack=0) @ view.world_from_view
        slack += half_step * np.abs(normal[:2]).sum()
    return float(slack)


def section_plane(section: Vec4, slack: float) -> Array:
    """Return the plane whose dot product with a point is positive where that is cut away."""
    *normal, offset = np.divide(section, math.hypot(*section[:3]))
    return np.array([*normal, -offset - slack])
