"""What has no surface for a ray to hit is rasterised over a traced picture: lines, points, guides
and wireframes.
"""

import moderngl

from renderer.gpu import raw
from renderer.gpu.targets import ADD, OVER, Rect, RenderTargets, aim, clear, color_of
from renderer.render.draw_meshes import draw_meshes
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.passes.opaque import draw_overlays, surface_offset
from renderer.render.passes.wireframe import draw_wireframe
from renderer.render.path_tracing.programs import TRACE
from renderer.render.resolved import ResolvedFrame
from renderer.scene.sampling import pattern, sampled_view


def draw_guides(
    frame: ResolvedFrame, targets: RenderTargets, rect: Rect, picture: moderngl.Framebuffer
) -> None:
    thin = [call for call in frame.calls if call.submesh.kind != "triangles"]
    if not (thin or frame.overlay_calls or frame.scene.wireframe != "off"):
        return
    surfaces = [call for call in frame.calls if call.submesh.kind == "triangles"]
    target = targets.get("guides", "half", depth=True, size=picture.size)
    total = targets.get("sum of guides", "half", size=picture.size)
    clear(total)
    samples = pattern(1 if frame.is_draft else 4)
    for sample in samples:
        view = sampled_view(frame.view, frame.scene.camera, sample, frame.size)
        inputs = frame.light_inputs | ShaderInputs({"renderer_Tile": (rect.x, rect.y)})
        clear(target)
        frame.aim(target, rect)
        draw_meshes(frame, surfaces, Pass("opaque", view, inputs, surface_offset(frame)))
        with raw.depth_kept(target):  # the surfaces only hide what is behind them
            clear(target)
        frame.aim(target, rect)
        draw_meshes(frame, thin, Pass("opaque", view, inputs))
        draw_overlays(frame, view, inputs)
        draw_wireframe(frame, view, inputs)
        frame.gpu.blend(target, total, ADD, rect)
    aim(picture, (0, 0, *picture.size))
    frame.gpu.ctx.blend_func = OVER
    frame.gpu.programs.run_screen(
        str(TRACE / "scaled"), u_Source=color_of(total), u_Scale=1 / len(samples)
    )
