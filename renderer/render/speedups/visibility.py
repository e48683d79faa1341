"""A visibility buffer (Burns and Hunt 2013): find what each sample sees, and only then shade it.

With multisampling, llvmpipe shades a block of 4 x 4 pixels for every triangle that touches it,
hidden or not. Here each pixel is shaded once for each surface that shows in it, by the forward
pass's own GLSL. The edges are the same, and the colours nearly so.
"""

from dataclasses import replace

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program
from renderer.gpu.tables import give_units
from renderer.gpu.targets import OVER, Rect, RenderTargets, aim, clear, color_of
from renderer.render.cache import cached
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes, with_programs
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.render.speedups.cull import Culler
from renderer.scene.sampling import sample_count
from renderer.scene.shaders import Shaders

SAMPLES = 4
BLOCK = 4  # pixels a side; a call is shaded in the blocks where it shows
# A call costs twice the Python that it does in the forward pass, so there must be pixels to save.
PIXELS_FROM = 100_000
PIXELS_PER_CALL = 4000
# The two ways take as long at about this many plainly shaded triangles. What else a pixel reads
# makes a triangle count for so many more.
TRIANGLES_FROM = 50_000
_PER_MAP, _FOR_ENVIRONMENT, _FOR_SHADOWS = 6, 12, 14
_MOST_PLAIN_CALLS = 16
# As passes/visibility/ids.glsl has room for.
_MOST_CALLS, _MOST_TRIANGLES = 511, 2**19 - 1
_NEEDS = {
    "GL_ARB_derivative_control",
    "GL_ARB_sample_shading",
    "GL_ARB_shader_storage_buffer_object",
    "GL_ARB_shading_language_packing",
    "GL_ARB_texture_buffer_object_rgb32",
}
# The tables of passes/visibility/interpolate.glsl.
_TABLES = {
    "renderer_Triangles": "triangles",
    "renderer_Positions": "positions",
    "renderer_Normals": "normals",
    "renderer_TexCoords": "uvs",
    "renderer_TexCoords1": "uvs1",
    "renderer_Colors": "colors",
    "renderer_Tangents": "tangents",
}


class VisibilityBuffer:
    def __init__(self, gpu: Gpu, culler: Culler) -> None:
        self._gpu, self._culler = gpu, culler
        # Render tests ask for no multisampling, since their pictures must suit every driver.
        has_samples = gpu.max_samples >= SAMPLES
        self._works = "llvmpipe" in gpu.name and has_samples and gpu.ctx.extensions >= _NEEDS
        self._shown = gpu.ctx.buffer(reserve=4)  # for each call and block, whether it shows there
        self._blocks = gpu.ctx.buffer(reserve=4)  # the places in that where one does

    def suits(self, frame: ResolvedFrame) -> bool:
        """Say whether this can draw all that a frame has, and sooner than the forward pass."""
        scene, pixels = frame.scene, frame.size[0] * frame.size[1]
        if not self._works or sample_count(scene) != SAMPLES or pixels < PIXELS_FROM:
            return False
        has_more_passes = frame.overlay_calls or scene.wireframe != "off" or frame.screens.canvas
        has_own_edges = scene.section or scene.camera.aperture or frame.view.logarithmic
        is_plainly_lit = scene.view == "shaded" and scene.indirect == "ambient"
        if has_more_passes or has_own_edges or not is_plainly_lit:
            return False
        most_calls = min(pixels // PIXELS_PER_CALL, _MOST_CALLS)
        if not 0 < len(frame.calls) <= most_calls:
            return False
        return all(_can_defer(frame, call) for call in frame.calls) and self._saves_work(frame)

    def _saves_work(self, frame: ResolvedFrame) -> bool:
        """The forward pass wastes most where triangles are small, and pixels dear to shade."""
        calls = frame.calls
        if any(call.translucent for call in calls):  # which it would have to sort
            return True
        costs = [_cost_of_shading(frame, call) for call in calls]
        triangles = sum(call.submesh.size * cost for call, cost in zip(calls, costs, strict=True))
        if triangles < TRIANGLES_FROM:
            return False
        if max(costs) > 1:
            return True
        is_sifted = any(map(self._culler.could_use_clusters, calls))
        return len(calls) <= _MOST_PLAIN_CALLS and not is_sifted

    def draw(
        self,
        frame: ResolvedFrame,
        inputs: ShaderInputs,
        targets: RenderTargets,
        target: moderngl.Framebuffer,
        rect: Rect,
    ) -> None:
        samples = targets.get("visible triangles", "two words", depth=True, samples=SAMPLES)
        surfaces = targets.get("visible surfaces", "four words")
        samples.scissor = surfaces.scissor = _in_whole_blocks(targets, rect)
        _mark(frame, samples, rect)
        shown = self._group(len(frame.calls), samples, surfaces)
        self._shade(frame, inputs, surfaces, shown, target)

    def _group(
        self, calls: int, samples: moderngl.Framebuffer, surfaces: moderngl.Framebuffer
    ) -> NDArray[np.bool]:
        """Group each pixel's samples into surfaces. Return the blocks that each call shows in."""
        ctx, (columns, rows) = self._gpu.ctx, _blocks_in(surfaces)
        self._shown.orphan(4 * calls * rows * columns)
        self._shown.write(bytes(self._shown.size))
        self._shown.bind_to_storage_buffer()
        aim(surfaces, (0, 0, *surfaces.size))
        ctx.enable_only(0)
        self._gpu.programs.run_screen(
            "visibility/group",
            (("RENDERER_BLOCK", BLOCK),),
            u_Samples=color_of(samples),
            renderer_Blocks=(columns, rows),
        )
        ctx.finish()
        return np.frombuffer(self._shown.read(), np.uint32).reshape(calls, -1).astype(bool)

    def _shade(
        self,
        frame: ResolvedFrame,
        inputs: ShaderInputs,
        surfaces: moderngl.Framebuffer,
        shown: NDArray[np.bool],
        target: moderngl.Framebuffer,
    ) -> None:
        """Draw each call as a point for each of its blocks."""
        ctx = self._gpu.ctx
        blocks = np.flatnonzero(shown).astype(np.uint32)
        starts = blocks.searchsorted(shown.shape[1] * np.arange(len(shown) + 1)).tolist()
        self._blocks.orphan(max(blocks.nbytes, 4))
        self._blocks.write(blocks)

        aim(target, (0, 0, *target.size))
        ctx.enable_only(moderngl.BLEND)
        ctx.blend_func, ctx.point_size = OVER, BLOCK
        inputs |= ShaderInputs(
            {
                "renderer_Surfaces": color_of(surfaces),
                "renderer_Blocks": _blocks_in(surfaces),
                "renderer_ToBytes": color_of(target).dtype == "f1",
            }
        )
        numbers = np.flatnonzero(shown.any(axis=1)).tolist()
        calls = [frame.calls[number] for number in numbers]
        bound = with_programs(frame, calls, Pass("deferred", frame.view, inputs))
        for number, (call, program) in zip(numbers, bound, strict=True):
            for name in _TABLES.keys() & program.reads:
                program.slots[name].set(self._gpu.meshes.table(call.mesh, _TABLES[name]))
            program.slots["renderer_Call"].set(number + 1)
            if slot := program.slots.get("renderer_FirstTriangle"):
                slot.set(call.submesh.first)
            first, last = starts[number : number + 2]
            _points(program, self._blocks).render(moderngl.POINTS, last - first, first)


def _can_defer(frame: ResolvedFrame, call: DrawCall) -> bool:
    """Flat and Gouraud shading have little to do for each pixel, and so little to gain."""
    is_stock = call.shaders.shading == "phong" and frame.traits(call.shaders).only_reflects
    has_room = call.submesh.kind == "triangles" and len(call.mesh.mesh.triangles) <= _MOST_TRIANGLES
    if is_stock and has_room and call.translucent:
        from renderer.render.speedups.cut_outs import is_cut_out

        return is_cut_out(frame, call)
    return is_stock and has_room


def _cost_of_shading(frame: ResolvedFrame, call: DrawCall) -> int:
    cost = 1 + _PER_MAP * len(call.material.maps())
    if frame.environment:
        cost += _FOR_ENVIRONMENT
    if frame.scene.shadows:
        cost += _FOR_SHADOWS
    return cost


def _mark(frame: ResolvedFrame, samples: moderngl.Framebuffer, rect: Rect) -> None:
    """Rasterise every triangle, and keep in each sample which of them is the nearest."""
    clear(samples)
    frame.aim(samples, rect)
    view = frame.view
    pixel = view.pixel_width(frame.size[1])
    depth_scales = (np.log(2), 0) if view.perspective else (0, view.far - view.near)
    uniforms = {"renderer_PixelsPerDepth": np.divide(depth_scales, pixel)}
    calls = [_marking(call, number) for number, call in enumerate(frame.calls, 1)]
    draw_meshes(frame, calls, Pass("visibility", view, ShaderInputs(uniforms)))


@cached
def _marking(call: DrawCall, number: int) -> DrawCall:
    """One program serves every material that has no holes."""
    features = call.features if call.translucent else ()
    return replace(call, number=number, shaders=Shaders(), features=features)


@cached
def _points(program: Program, indices: moderngl.Buffer) -> moderngl.VertexArray:
    return indices.ctx.vertex_array(give_units(indices.ctx, program).gl, [], indices)


def _blocks_in(target: moderngl.Framebuffer) -> tuple[int, int]:
    return target.width // BLOCK, target.height // BLOCK


def _in_whole_blocks(targets: RenderTargets, rect: Rect) -> Rect:
    """Return what is to be drawn of the targets. Neighbours share a mipmap, even across a band."""
    _, low, _, height = targets.band or (0, 0, 0, rect.height)
    bottom, top = low // BLOCK * BLOCK, -(-(low + height) // BLOCK) * BLOCK
    return Rect(0, bottom, -(-rect.width // BLOCK) * BLOCK, top - bottom)
