"""The ground pass: an endless floor that shows nothing but the shadows on it."""

import moderngl
import numpy as np

from renderer.gpu.targets import OVER
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placement import Array
from renderer.scene.view import View


def draw_ground(frame: ResolvedFrame, view: View, lighting: ShaderInputs) -> None:
    if not frame.scene.ground:
        return
    near, far = _plane(view, -1), _plane(view, 1)  # under a lens, rays do not meet at the eye
    frame.gpu.ctx.enable_only(moderngl.BLEND if frame.scene.skybox or frame.screens.canvas else 0)
    frame.gpu.ctx.blend_func = OVER
    frame.gpu.write_blocks(lighting.blocks)
    frame.gpu.programs.run_screen(
        "ground",
        lighting.macros,
        u_Starts=near,
        u_Rays=(far - near) / (view.far - view.near),
        u_Height=frame.bounds.low[1],
        **lighting.uniforms,
    )


def _plane(view: View, z: float) -> Array:
    """Return the matrix that takes (x, y, 1) to the world point at (x, y, z) on the screen."""
    columns = np.linalg.inv(view.clip_from_world) @ [[1, 0, 0], [0, 1, 0], [0, 0, z], [0, 0, 1]]
    return np.asarray(columns[:3] / columns[3, 2])
