"""Drawing meshes.

Each call chooses a program, uploads its buffers, sets its uniforms, and draws.
"""

from collections.abc import Iterable, Iterator, Sequence

import moderngl

from renderer.gpu.meshes import draw_elements
from renderer.gpu.programs import Program
from renderer.gpu.targets import holds_floats
from renderer.render.cache import Keyed, key_of
from renderer.render.draw_list import DrawCall
from renderer.render.feeds.values import Feeder
from renderer.render.measuring import fed_program
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.render.uniforms import call_uniforms, pass_inputs
from renderer.scene.shaders import Shaders


def draw_meshes(frame: ResolvedFrame, calls: Iterable[DrawCall], pass_: Pass) -> None:
    """Draw into the current framebuffer, with depth testing."""
    gpu, ctx = frame.gpu, frame.gpu.ctx
    offsets = _depth_offsets(frame, pass_)
    ctx.point_size = frame.point_size
    ctx.line_width = min(frame.scene.line_width, gpu.widest_line)
    if pass_.culls:
        calls = map(DrawCall.culled, calls)
    if pass_.output == "shadow":  # of which glass casts less
        calls = (call if call.material.transmission else call.unshaded() for call in calls)
    calls = frame.renderer.shortcuts.cull(frame, calls, pass_)

    for call, program in with_programs(frame, calls, pass_):
        kind, _, first, count = call.submesh
        layout = layout_of(call, program)
        vertex_array = gpu.meshes.upload(
            call.mesh, program, kind, layout, call.indices, call.material
        )
        point_size = moderngl.PROGRAM_POINT_SIZE if program.sets_point_size else 0
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | point_size | pass_.enables)
        ctx.front_face = "cw" if call.mirrored else "ccw"
        for side in call.sides if kind == "triangles" else ["front"]:
            ctx.cull_face = "back" if side == "front" else "front"
            ctx.polygon_offset = offsets[side]
            draw_elements(vertex_array, kind, first, count, call.instances)


def with_programs(
    frame: ResolvedFrame, calls: Iterable[DrawCall], pass_: Pass
) -> Iterator[tuple[DrawCall, Program]]:
    """Yield each call with its program, whose uniforms are set for it."""
    gpu, ctx = frame.gpu, frame.gpu.ctx
    offsets = _depth_offsets(frame, pass_)
    inputs = pass_inputs(frame, pass_)
    inputs.uniforms.update(
        renderer_DepthOffsets=offsets["front"] + offsets["back"],
        renderer_ToFloat=holds_floats(ctx.fbo),
        renderer_Viewport=ctx.fbo.viewport,
    )
    gpu.write_blocks(inputs.blocks)
    feeder = Feeder(frame)

    for call in calls:
        translucent = "RENDERER_TRANSLUCENT", frame.is_translucent(call)
        macros = (*inputs.macros, *call.features, translucent)
        program = fed_program(gpu, call.shaders, pass_.output, macros)
        uniforms = call_uniforms(gpu, call, program, pass_.view, inputs)
        program.bind(uniforms, feeder.values(call, program, uniforms))
        yield call, program


def layout_of(call: DrawCall, program: Program) -> str:
    """Flat shading needs each face's own normal: at one corner, or for a user's shader at all."""
    by_face = call.shaders.shading == "flat" or "face_centers" in program.attributes.values()
    if call.submesh.kind != "triangles" or not by_face:
        return "smooth"
    return "faceted" if call.shaders.stages else "flat"


def _depth_offsets(frame: ResolvedFrame, pass_: Pass) -> dict[str, tuple[float, float]]:
    """Push back faces away by more than rounding: of two that coincide, the front one shows."""
    slope, steps = pass_.depth_offset
    view = pass_.view
    # Under perspective, a step of the depth buffer is long where the near plane is close. The
    # choice is between just two numbers, because llvmpipe compiles code for each.
    steps_are_long = view.perspective and not view.logarithmic and view.far > 10 * view.near
    more_steps = 4 if steps_are_long else 32
    snapping = frame.gpu.snapping
    if pass_.output == "layer":  # faces this close count as one, so the gap must stay narrow
        snapping = min(snapping, 1 / 128)
    return {"front": (slope, steps), "back": (slope + snapping, steps + more_steps)}


class Draws(Keyed):
    """Some draw calls of one pass, which a cached pass is given in place of the frame.

    Their key has all that their programs read, and nothing else. So a shadow map outlasts a move
    of the camera, unless a vertex shader reads the camera.
    """

    def __init__(self, frame: ResolvedFrame, calls: Sequence[DrawCall], pass_: Pass) -> None:
        self._frame, self._calls, self._pass = frame, calls, pass_
        self.gpu = frame.gpu

    def draw(self) -> None:
        draw_meshes(self._frame, self._calls, self._pass)

    @property
    def key(self) -> object:
        frame, pass_ = self._frame, self._pass
        inputs = pass_inputs(frame, pass_)
        choices = dict.fromkeys(call.shaders for call in self._calls)
        programs = {shaders: self._programs(shaders) for shaders in choices}
        read = {name for own in programs.values() for program in own for name in program.reads}
        shared = inputs.uniforms
        # OpenGL reports a block as used wherever it is declared. Stock shaders only shade by them.
        if not all(frame.traits(shaders).only_reflects for shaders in choices):
            shared |= inputs.blocks
        if "u_MvpMatrix" in read:
            read |= {"u_ViewMatrix", "u_ProjectionMatrix"}
        has_faces_only = all(call.submesh.kind == "triangles" for call in self._calls)
        values = (
            self._calls,
            list(map(self.gpu.programs.version_of, choices)),
            (pass_.output, pass_.depth_offset, pass_.enables, pass_.culls, inputs.macros),
            None if has_faces_only else (frame.point_size, frame.scene.line_width),
            {name: shared[name] for name in read & shared.keys()},
            self._fed(programs, inputs),
        )
        return key_of(values)

    def _programs(self, shaders: Shaders) -> list[Program]:
        return self.gpu.programs.version_of(shaders).programs_for(self._pass.output)

    def _fed(self, programs: dict[Shaders, list[Program]], inputs: ShaderInputs) -> list[object]:
        """Return what the users' own uniforms get."""
        feeder, fed = Feeder(self._frame), list[object]()
        for call in self._calls:
            for program in programs[call.shaders]:
                if program.parameters:
                    uniforms = call_uniforms(self.gpu, call, program, self._pass.view, inputs)
                    fed.append(feeder.key(call, program, uniforms))
        return fed
