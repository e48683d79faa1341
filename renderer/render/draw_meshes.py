"""Drawing meshes: for each draw call, choose a program, upload the buffers, set the uniforms, and draw."""

from collections.abc import Iterable

import moderngl

from renderer.gpu.meshes import draw_elements
from renderer.gpu.programs import Program
from renderer.render.draw_list import DrawCall
from renderer.render.state import FrameState, Pass
from renderer.render.uniforms import first_light_uniforms, object_uniforms, scene_uniforms, view_uniforms


def draw_meshes(frame: FrameState, calls: Iterable[DrawCall], pass_: Pass) -> None:
    """Draw into the current framebuffer, with depth testing."""
    gpu, ctx = frame.gpu, frame.gpu.ctx
    output, view, inputs, ctx.polygon_offset = pass_
    shared = scene_uniforms(frame) | view_uniforms(view) | inputs.uniforms
    if any(shaders.files for shaders in frame.draw_list.shaders):
        shared |= first_light_uniforms(frame)
    ctx.point_size = frame.point_size

    for call in frame.renderer.shortcuts.cull(frame, calls, pass_):
        kind, _, first, count = call.submesh
        sides = ("HAS_BACK_FACES", not call.cull_back_faces), ("RENDERER_TRANSLUCENT", frame.is_translucent(call))
        program = gpu.programs.program(call.shaders, output, inputs.macros + call.features + sides)
        vertex_array = gpu.meshes.upload(call.mesh, program, kind, _layout(call, program), call.indices)

        uniforms = shared | object_uniforms(call, view) | gpu.materials.uniforms(call.material, program)
        given = {**frame.scene.parameters, **call.parameters}
        program.bind(uniforms, gpu.materials.parameters(program, given, call.material.extras))

        ctx.enable_only(moderngl.DEPTH_TEST | (moderngl.CULL_FACE if call.cull_back_faces else 0))
        ctx.front_face = "cw" if call.mirrored else "ccw"
        draw_elements(vertex_array, kind, first, count)


def _layout(call: DrawCall, program: Program) -> str:
    """Flat shading needs each face's own normal: the stock shader at one corner, and a user's at all three."""
    by_face = call.shaders.shading == "flat" or "face_centers" in program.attributes.values()
    if call.submesh.kind != "triangles" or not by_face:
        return "smooth"
    return "faceted" if call.shaders.stages else "flat"
