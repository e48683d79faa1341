"""The ambient occlusion pass. It covers the whole picture, so that tiles and samples share it."""

import moderngl

from renderer.gpu.targets import RenderTargets, aim, color_of
from renderer.render.passes.data import draw_normals_and_depths
from renderer.render.state import FrameState, ShaderInputs

_MAX_SIDE = 2048
_RADIUS = 0.3  # of the scene's


def draw_occlusion(frame: FrameState, targets: RenderTargets) -> ShaderInputs:
    if not frame.scene.occlusion:
        return ShaderInputs()
    shrink = max(1, max(frame.size) / _MAX_SIDE)
    size = max(1, round(frame.size[0] / shrink)), max(1, round(frame.size[1] / shrink))
    occlusion = targets.get("occlusion", "one byte", size=size)
    if targets.contents.get("occlusion") is not frame.identity:
        _draw(frame, targets, occlusion)
        targets.contents["occlusion"] = frame.identity
    uniforms = {
        "u_OcclusionMap": color_of(occlusion),
        "u_OcclusionMatrix": frame.view.clip_from_world,
    }
    return ShaderInputs(uniforms, (("HAS_OCCLUSION", True),))


def _draw(frame: FrameState, targets: RenderTargets, occlusion: moderngl.Framebuffer) -> None:
    gpu, view, size = frame.gpu, frame.view, occlusion.size
    solid = [
        call
        for call in frame.calls
        if call.submesh.kind == "triangles" and call.material.opacity == 1
    ]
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
    aim(occlusion, (0, 0, *size))
    gpu.programs.run_screen("occlusion_blur", u_Occlusion=color_of(noisy), **shared)
