"""The ambient occlusion pass. It covers the whole picture, so that tiles and samples share it."""

import numpy as np

from renderer.gpu.canvas import Canvas, aim, color_of
from renderer.gpu.inputs import PassInputs
from renderer.gpu.shot import Shot
from renderer.gpu.surfaces import draw_meshes

_MAX_SIDE = 2048
_RADIUS = 0.3  # of the scene's


def draw_occlusion(shot: Shot, canvas: Canvas) -> None:
    gpu, view = shot.gpu, shot.view
    shrink = max(1, max(shot.size) / _MAX_SIDE)
    size = max(1, round(shot.size[0] / shrink)), max(1, round(shot.size[1] / shrink))
    surfaces = canvas.target("occluders", "float", depth=True, size=size)
    noisy, smooth = (canvas.target(name, "one byte", size=size) for name in ("noisy occlusion", "occlusion"))

    shot.features += (("HAS_OCCLUSION", True),)
    shot.inputs |= {"u_OcclusionMap": color_of(smooth), "u_OcclusionMatrix": view.clip_from_world}
    if canvas.occlusion_drawn is shot:
        return

    surfaces.clear()
    aim(surfaces, (0, 0, *size))
    solid = [draw for draw in shot.stage.draws if draw.run.kind == "triangles" and draw.material.opacity == 1]
    draw_meshes(PassInputs(shot, view, resolution=size, renderer_Id=0), solid, "data")

    gpu.ctx.enable_only(0)
    shared = {"u_NormalDepth": color_of(surfaces), "u_Radius": _RADIUS * shot.stage.bounds.radius}
    aim(noisy, (0, 0, *size))
    gpu.library.run_screen(
        "occlusion",
        u_ClipFromView=view.clip_from_view,
        u_ViewFromClip=np.linalg.inv(view.clip_from_view),
        u_ViewFromWorld=view.view_from_world[:3, :3],
        **shared,
    )
    aim(smooth, (0, 0, *size))
    gpu.library.run_screen("occlusion_blur", u_Occlusion=color_of(noisy), **shared)
    canvas.occlusion_drawn = shot
