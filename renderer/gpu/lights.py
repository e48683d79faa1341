"""Uploading the lights, as `LightBlock` in shaders/lib/lights.glsl lays them out."""

import math
import struct
from collections.abc import Mapping

from renderer.gpu.shot import Lamp, Shot
from renderer.scene.lights import PointLight, SpotLight


def upload_lights(shot: Shot, texels: Mapping[int, float]) -> None:
    """Fill the block, and add its features to the shot's. `texels` has the shadow maps' widths, by light."""
    scene, view = shot.scene, shot.view
    eye = (*view.eye.tolist(), 1) if view.perspective else (*view.view_from_world[2, :3].tolist(), 0)
    floats = [*eye, *scene.ambient, 0, *scene.sky_light, 0, *scene.ground_light, 0]
    for index, lamp in enumerate(shot.lamps):
        floats += _light(lamp, texels.get(index, 0))
    shot.gpu.blocks["LightBlock"].write(struct.pack(f"{len(floats)}f", *floats))
    shot.features += (
        ("MAY_BE_ORTHOGRAPHIC", not view.perspective),
        ("LIGHT_COUNT", len(shot.lamps)),
        ("HAS_POINT_LIGHTS", any(isinstance(lamp.light, PointLight) for lamp in shot.lamps)),
        ("HAS_SPOT_LIGHTS", any(isinstance(lamp.light, SpotLight) for lamp in shot.lamps)),
        ("HAS_SKY_LIGHT", any(scene.sky_light) or any(scene.ground_light)),
    )


def _light(lamp: Lamp, texel: float) -> list[float]:
    light = lamp.light
    position, attenuation, inner, outer = (*(-lamp.direction).tolist(), 0), (1.0, 0.0, 0.0), -2.0, -3.0  # no cone
    if isinstance(light, PointLight):
        position, attenuation = (*lamp.place.tolist(), 1), light.attenuation
    if isinstance(light, SpotLight):
        outer = math.cos(math.radians(light.angle))
        # smoothstep is undefined when its edges meet
        inner = max(math.cos(math.radians(light.angle * (1 - light.softness))), outer + 2e-7)
    color = [channel * light.intensity for channel in light.color]
    return [*position, *color, texel, *attenuation, inner, *lamp.direction.tolist(), outer]
