"""Light from the surroundings, for lib/environment.glsl."""

from renderer.render.passes.reflectance import reflectance_table
from renderer.render.state import FrameState, ShaderInputs


def prepare_environment(frame: FrameState) -> ShaderInputs:
    if not (environment := frame.environment):
        return ShaderInputs()
    lit = (each for each in reversed(frame.draw_list.instances.values()))
    by_lighting = {each.shaders.lighting: each for each in lit}
    tables = {lighting: reflectance_table(frame, each) for lighting, each in by_lighting.items()}
    uniforms = {
        **placement_uniforms(frame),
        "renderer_EnvironmentAtlas": frame.gpu.environments.atlas(environment),
        "renderer_SunSpread": environment.sun.spread if environment.sun else 0,
    }
    return ShaderInputs(
        uniforms, (("RENDERER_ENVIRONMENT", True), ("RENDERER_SUN", bool(environment.sun))), tables
    )


def placement_uniforms(frame: FrameState) -> dict[str, float]:
    scene = frame.scene
    return {
        "renderer_EnvironmentTurns": scene.environment_rotate / 360 % 1,
        "renderer_EnvironmentIntensity": scene.environment_intensity,
    }
