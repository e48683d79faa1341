"""Drawing meshes: for each draw call, choose a program, upload the buffers, set the uniforms, and
draw.
"""

from collections.abc import Iterable

import moderngl

from renderer.gpu.meshes import draw_elements
from renderer.gpu.programs import Program
from renderer.gpu.targets import holds_floats
from renderer.render.draw_list import DrawCall
from renderer.render.feeds.section import section_inputs
from renderer.render.feeds.values import Feeder
from renderer.render.state import FrameState, Pass
from renderer.render.uniforms import object_uniforms, scene_uniforms, view_uniforms


def draw_meshes(frame: FrameState, calls: Iterable[DrawCall], pass_: Pass) -> None:
    """Draw into the current framebuffer, with depth testing."""
    gpu, ctx, view = frame.gpu, frame.gpu.ctx, pass_.view
    offsets = _depth_offsets(frame, pass_)
    inputs = pass_.inputs | section_inputs(frame, pass_)
    shared = scene_uniforms(frame) | view_uniforms(view) | inputs.uniforms
    shared["renderer_DepthOffsets"] = offsets["front"] + offsets["back"]
    macros = (*inputs.macros, ("RENDERER_LOG_DEPTH", view.logarithmic))
    shared["renderer_ToFloat"] = holds_floats(ctx.fbo)
    ctx.point_size, ctx.line_width = frame.point_size, min(frame.scene.line_width, gpu.widest_line)
    feeder = Feeder(frame)
    if pass_.output != "shadow":  # a face blocks light from either side
        calls = map(DrawCall.culled, calls)

    for call in frame.renderer.shortcuts.cull(frame, calls, pass_):
        kind, _, first, count = call.submesh
        features = (*macros, *call.features, ("RENDERER_TRANSLUCENT", frame.is_translucent(call)))
        program = gpu.programs.program(call.shaders, pass_.output, features)
        vertex_array = gpu.meshes.upload(
            call.mesh, program, kind, layout_of(call, program), call.indices
        )

        uniforms = (
            shared | object_uniforms(call, view) | gpu.materials.uniforms(call.material, program)
        )
        uniforms |= pass_.inputs.by_lighting.get(call.shaders.lighting, {})
        given = {**frame.scene.parameters, **call.parameters}
        parameters = gpu.materials.parameters(program, given, call.material.extras)
        program.bind(uniforms, feeder.values(call, program, uniforms, parameters))

        point_size = moderngl.PROGRAM_POINT_SIZE if program.sets_point_size else 0
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | point_size | pass_.enables)
        ctx.front_face = "cw" if call.mirrored else "ccw"
        for side in call.sides if kind == "triangles" else ["front"]:
            ctx.cull_face = "back" if side == "front" else "front"
            ctx.polygon_offset = offsets[side]
            draw_elements(vertex_array, kind, first, count, call.instances)


def _depth_offsets(frame: FrameState, pass_: Pass) -> dict[str, tuple[float, float]]:
    """Push back faces away by more than rounding, so that of two faces that coincide the one turned
    to us shows.
    """
    (slope, steps), view = pass_.depth_offset, pass_.view
    # Under perspective, a step of the depth buffer is long where the near plane is close. The
    # choice is between just two numbers, because llvmpipe compiles code for each.
    steps_are_long = view.perspective and not view.logarithmic and view.far > 10 * view.near
    # Translucent faces this close count as one, so there a coarse rasteriser must not widen the
    # gap.
    snapping = min(frame.gpu.snapping, 1 / 128) if pass_.output == "layer" else frame.gpu.snapping
    return {
        "front": (slope, steps),
        "back": (slope + snapping, steps + (4 if steps_are_long else 32)),
    }


def layout_of(call: DrawCall, program: Program) -> str:
    """Flat shading needs each face's own normal: the stock shader at one corner, and a user's at
    all three.
    """
    by_face = call.shaders.shading == "flat" or "face_centers" in program.attributes.values()
    if call.submesh.kind != "triangles" or not by_face:
        return "smooth"
    return "faceted" if call.shaders.stages else "flat"
