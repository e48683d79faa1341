"""Uploading the lights, as `LightBlock` in shaders/lib/lights.glsl lays them out."""

import math
import struct

from renderer.render.state import FrameState, ShaderInputs
from renderer.scene.lights import PointLight, SpotLight
from renderer.scene.placed_light import PlacedLight

_SPARE = [0.0] * 16  # the light at the end of the block


def upload_lights(frame: FrameState) -> ShaderInputs:
    scene, view = frame.scene, frame.view
    eye = (
        (*view.eye.tolist(), 1) if view.perspective else (*view.view_from_world[2, :3].tolist(), 0)
    )
    floats = [*eye, *scene.ambient, 0, *scene.sky_light, 0, *scene.ground_light, 0]
    for placed in frame.lights:
        floats += _light(placed)
    floats += _SPARE
    frame.gpu.blocks["LightBlock"].write(struct.pack(f"{len(floats)}f", *floats))
    return ShaderInputs(
        macros=(
            ("MAY_BE_ORTHOGRAPHIC", not view.perspective),
            ("LIGHT_COUNT", len(frame.lights)),
            (
                "HAS_POINT_LIGHTS",
                any(isinstance(placed.light, PointLight) for placed in frame.lights),
            ),
            (
                "HAS_SPOT_LIGHTS",
                any(isinstance(placed.light, SpotLight) for placed in frame.lights),
            ),
            ("HAS_SKY_LIGHT", any(scene.sky_light) or any(scene.ground_light)),
        )
    )


def _light(placed: PlacedLight) -> list[float]:
    light = placed.light
    position, attenuation = (*(-placed.direction).tolist(), 0), (1.0, 0.0, 0.0)
    cos_inner, cos_outer = -2.0, -3.0  # no cone
    if isinstance(light, PointLight):
        position, attenuation = (*placed.position.tolist(), 1), light.attenuation
    if isinstance(light, SpotLight):
        cos_outer = math.cos(math.radians(light.angle))
        # smoothstep is undefined when its edges meet
        cos_inner = max(
            math.cos(math.radians(light.angle * (1 - light.softness))), cos_outer + 2e-7
        )
    color = [channel * light.intensity for channel in light.color]
    return [*position, *color, 0, *attenuation, cos_inner, *placed.direction.tolist(), cos_outer]
