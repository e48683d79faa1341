"""The ground pass: an endless floor that shows nothing but the shadows on it."""

import moderngl
import numpy as np

from renderer.gpu.targets import OVER
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.view import View


def draw_ground(frame: ResolvedFrame, view: View, lighting: ShaderInputs) -> None:
    if not frame.scene.ground:
        return
    frame.gpu.ctx.enable_only(moderngl.BLEND if frame.scene.skybox or frame.screens.canvas else 0)
    frame.gpu.ctx.blend_func = OVER
    frame.gpu.write_blocks(lighting.blocks)
    frame.gpu.programs.run_screen(
        "ground",
        lighting.macros,
        u_WorldFromClip=np.linalg.inv(view.clip_from_world),
        u_Height=frame.bounds.low[1],
        **lighting.uniforms,
    )
