"""The ambient occlusion pass. It covers the whole picture, so that tiles and samples share it."""

from renderer.gpu.targets import RenderTargets, aim, color_of
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.passes.data import draw_normals_and_depths, size_within
from renderer.render.resolved import ResolvedFrame

_MAX_SIDE = 2048
_RADIUS = 0.3  # of the scene's


def draw_occlusion(frame: ResolvedFrame, targets: RenderTargets) -> ShaderInputs:
    if not frame.scene.occlusion:
        return ShaderInputs()
    gpu, view = frame.gpu, frame.view
    size = size_within(frame.size, _MAX_SIDE)
    faces = (call for call in frame.calls if call.submesh.kind == "triangles")
    solid = [call for call in faces if call.material.opacity == 1]
    surfaces = draw_normals_and_depths(frame, targets, "occluders", size, solid)

    gpu.ctx.enable_only(0)
    shared = {"u_NormalDepth": color_of(surfaces), "u_Radius": _RADIUS * frame.bounds.radius}
    noisy = targets.get("noisy occlusion", "one byte", size=size)
    aim(noisy, (0, 0, *size))
    gpu.programs.run_screen(
        "occlusion",
        u_ClipFromView=view.clip_from_view,
        u_ViewFromClip=view.view_from_clip,
        u_ViewFromWorld=view.view_from_world[:3, :3],
        **shared,
    )
    smooth = targets.get("occlusion", "one byte", size=size)
    aim(smooth, (0, 0, *size))
    gpu.programs.run_screen("occlusion_blur", u_Occlusion=color_of(noisy), **shared)
    uniforms = {"u_OcclusionMap": color_of(smooth), "u_OcclusionMatrix": view.clip_from_world}
    return ShaderInputs(uniforms, (("HAS_OCCLUSION", True),))
