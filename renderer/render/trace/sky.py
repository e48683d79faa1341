"""The environment as rays see it, and as shaders/trace/sources.glsl samples it."""

from renderer.render.state import FrameState, ShaderInputs


def sky_inputs(frame: FrameState) -> ShaderInputs:
    return ShaderInputs({"u_SkyOnGround": 0.0}, (("RENDERER_SKY", 0),))
