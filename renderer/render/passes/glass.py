"""What glass needs of the picture: the scene without it, and where rays leave it (Wyman 2005)."""

from collections.abc import Callable
from dataclasses import replace

import moderngl

from renderer.gpu.targets import RenderTargets, clamped, clear, color_of
from renderer.render.draw_list import DrawCall
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.passes.data import draw_normals_and_depths, size_within
from renderer.render.resolved import ResolvedFrame

_MAX_SIDE = 2048

DrawWhole = Callable[[ResolvedFrame, RenderTargets, ShaderInputs, moderngl.Framebuffer], None]


def draw_behind_glass(
    frame: ResolvedFrame, targets: RenderTargets, lighting: ShaderInputs, draw: DrawWhole
) -> ShaderInputs:
    if not (glass := [call for call in frame.calls if call.material.transmission]):
        return ShaderInputs()
    scene, view = frame.scene, frame.view
    targets = targets.nested("behind glass")
    targets.size = size = size_within(frame.size, _MAX_SIDE)
    behind = replace(
        frame,
        size=size,
        scene=scene.replace(
            view="shaded", wireframe="off", camera=scene.camera.replace(aperture=0)
        ),
        calls=[call for call in frame.calls if not call.material.transmission],
    )
    picture = targets.get("picture", "half", depth=True)
    clear(picture)
    draw(behind, targets, lighting, picture)
    clamped(color_of(picture)).build_mipmaps()

    solids = [_back_faces(call) for call in glass if not call.material.thin]
    exits = draw_normals_and_depths(frame, targets, "exits", size, solids)
    uniforms = {
        "renderer_Behind": color_of(picture),
        "renderer_BehindDepth": picture.depth_attachment,
        "renderer_Exits": clamped(color_of(exits), smooth=False),
        "renderer_BehindFromWorld": view.clip_from_world,
        "renderer_BehindPlanes": (view.near, view.far, view.perspective, view.logarithmic),
        "renderer_ViewAxis": -view.view_from_world[2],
        "renderer_Background": tuple(each / 2**scene.exposure for each in scene.background[:3]),
    }
    return ShaderInputs(uniforms, (("RENDERER_BEHIND", True), ("RENDERER_SKYBOX", scene.skybox)))


def _back_faces(call: DrawCall) -> DrawCall:
    uncut = call.material.replace(cull="none")
    return replace(call, sides=("back",), has_windows=True, material=uncut)
