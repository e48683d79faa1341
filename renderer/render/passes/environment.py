"""Light from the surroundings, for lib/environment.glsl."""

from renderer.render.pass_inputs import ShaderInputs, Uniforms
from renderer.render.passes.reflectance import reflectance_inputs
from renderer.render.resolved import ResolvedFrame


def prepare_environment(frame: ResolvedFrame) -> ShaderInputs:
    if not frame.environment:
        return ShaderInputs()
    atlas = frame.gpu.environments.atlas(frame.environment)
    return reflectance_inputs(frame) | ShaderInputs(
        uniforms=placement_uniforms(frame) | {"renderer_EnvironmentAtlas": atlas},
        macros=(("RENDERER_ENVIRONMENT", True),),
    )


def placement_uniforms(frame: ResolvedFrame) -> Uniforms:
    """Return what lib/panorama.glsl reads."""
    return {
        "renderer_EnvironmentTurns": frame.scene.environment_rotate / 360 % 1,
        "renderer_EnvironmentIntensity": frame.scene.environment_intensity,
    }
