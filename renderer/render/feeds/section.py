"""The section plane, as shaders/passes/after_fragment.glsl needs it to discard what lies beyond."""

import math

import numpy as np

from renderer.render.state import FrameState, Pass, ShaderInputs

# Of the depth that is seen; a face that lies in the plane is kept, whatever the rounding.
_SLACK = 1e-5


def section_inputs(frame: FrameState, pass_: Pass) -> ShaderInputs:
    """Every pass over meshes cuts with it, shadow maps too, so light falls into a room whose roof
    is cut away.
    """
    if frame.scene.section is None or pass_.output == "screen":
        return ShaderInputs()
    view = pass_.view
    *normal, offset = np.divide(frame.scene.section, math.hypot(*frame.scene.section[:3]))
    slack = _SLACK * max(map(abs, view.depth_span(frame.bounds)))
    in_view = np.array([*normal, -offset - slack]) @ view.world_from_view
    uniforms = {"renderer_Section": in_view, "renderer_SectionViewport": frame.gpu.ctx.fbo.viewport}
    return ShaderInputs(uniforms, (("RENDERER_SECTION", True),))
