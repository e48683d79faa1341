"""The ground pass: an endless floor that shows nothing but the shadows on it."""

import numpy as np

from renderer.render.state import FrameState, ShaderInputs
from renderer.scene.view import View


def draw_ground(frame: FrameState, view: View, lighting: ShaderInputs) -> None:
    if not frame.scene.ground:
        return
    frame.gpu.ctx.enable_only(0)
    frame.gpu.programs.run_screen(
        "ground",
        lighting.macros,
        u_WorldFromClip=np.linalg.inv(view.clip_from_world),
        u_Height=frame.bounds.low[1],
        **lighting.uniforms,
    )
