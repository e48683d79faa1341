"""What glass needs of the whole picture: the scene without it, and where rays leave it again (Wyman
2005).
"""

import copy
from collections.abc import Callable
from typing import Any

import moderngl

from renderer.gpu.targets import Rect, RenderTargets, clamped, color_of
from renderer.render.draw_list import DrawCall
from renderer.render.passes.data import draw_normals_and_depths
from renderer.render.state import FrameState, ShaderInputs
from renderer.scene.sampling import Sample

_MAX_SIDE = 2048

DrawFrame = Callable[
    [FrameState, RenderTargets, ShaderInputs, moderngl.Framebuffer, Rect, Sample], None
]


def draw_behind_glass(
    frame: FrameState, targets: RenderTargets, lighting: ShaderInputs, draw: DrawFrame
) -> ShaderInputs:
    if not (glass := [call for call in frame.draw_list.calls if call.material.transmission]):
        return ShaderInputs()
    held: Any = targets.contents.setdefault(
        "behind glass", [RenderTargets(frame.gpu.ctx), None, None]
    )
    if held[1] is not frame.identity:
        held[1:] = frame.identity, _draw(frame, held[0], lighting, draw, glass)
    inputs: ShaderInputs = held[2]
    return inputs


def _draw(
    frame: FrameState,
    targets: RenderTargets,
    lighting: ShaderInputs,
    draw: DrawFrame,
    glass: list[DrawCall],
) -> ShaderInputs:
    shrink = max(1, max(frame.size) / _MAX_SIDE)
    behind = copy.copy(frame)
    behind.size = size = (
        max(1, round(frame.size[0] / shrink)),
        max(1, round(frame.size[1] / shrink)),
    )
    behind.scene = frame.scene.replace(
        view="shaded", wireframe="off", camera=frame.scene.camera.replace(aperture=0)
    )
    behind.keeps = lambda call: not call.material.transmission
    targets.size = size
    picture = targets.get("picture", "half", depth=True)
    picture.clear()
    draw(behind, targets, lighting, picture, Rect(0, 0, *size), Sample())
    clamped(color_of(picture)).build_mipmaps()

    solids = [_back_faces(call) for call in glass if not call.material.thin]
    exits = draw_normals_and_depths(frame, targets, "exits", size, solids)
    red, green, blue, _ = (channel / 2**frame.scene.exposure for channel in frame.scene.background)
    uniforms = {
        "renderer_Behind": color_of(picture),
        "renderer_BehindDepth": picture.depth_attachment,
        "renderer_Exits": clamped(color_of(exits), smooth=False),
        "renderer_BehindFromWorld": frame.view.clip_from_world,
        "renderer_BehindPlanes": (
            frame.view.near,
            frame.view.far,
            frame.view.perspective,
            frame.view.logarithmic,
        ),
        "renderer_ViewAxis": -frame.view.view_from_world[2],
        "renderer_Background": (red, green, blue),
    }
    return ShaderInputs(
        uniforms, (("RENDERER_BEHIND", True), ("RENDERER_SKYBOX", frame.scene.skybox))
    )


def _back_faces(call: DrawCall) -> DrawCall:
    return call._replace(
        sides=("back",), has_windows=True, material=call.material.replace(cull="none")
    )
