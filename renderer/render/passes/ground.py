"""The ground pass: an endless floor that shows nothing but the shadows on it."""

import moderngl
import numpy as np

from renderer.gpu.targets import OVER
from renderer.render.passes.screen import screens_of
from renderer.render.state import FrameState, ShaderInputs
from renderer.scene.view import View


def draw_ground(frame: FrameState, view: View, lighting: ShaderInputs) -> None:
    if not frame.scene.ground:
        return
    frame.gpu.ctx.enable_only(
        moderngl.BLEND if frame.scene.skybox or screens_of(frame).canvas else 0
    )
    frame.gpu.ctx.blend_func = OVER
    frame.gpu.programs.run_screen(
        "ground",
        lighting.macros,
        u_WorldFromClip=np.linalg.inv(view.clip_from_world),
        u_Height=frame.bounds.low[1],
        **lighting.uniforms,
    )
