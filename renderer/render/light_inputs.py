"""The eye and the lights, as `LightBlock` in shaders/lib/lights.glsl lays them out."""

import struct
from collections.abc import Sequence

from renderer.render.pass_inputs import ShaderInputs
from renderer.scene.placed_light import PlacedLight
from renderer.scene.scene import Scene
from renderer.scene.view import View

_SPARE = [0.0] * 20  # the light at the end of the block


def light_inputs(scene: Scene, view: View, lights: Sequence[PlacedLight]) -> ShaderInputs:
    if view.perspective:
        eye = [*view.eye.tolist(), 1]
    else:
        eye = [*view.view_from_world[2, :3].tolist(), 0]
    floats = [*eye, *scene.ambient, 0, *scene.sky_light, 0, *scene.ground_light, 0]
    for placed in lights:
        floats += placed.packed()
    floats += _SPARE
    macros = (
        ("MAY_BE_ORTHOGRAPHIC", not view.perspective),
        ("LIGHT_COUNT", len(lights)),
        ("SUN_LIGHT", next((index for index, placed in enumerate(lights) if placed.spread), -1)),
        ("HAS_POINT_LIGHTS", not all(placed.is_distant for placed in lights)),
        ("HAS_SPOT_LIGHTS", any(placed.beam.cone for placed in lights)),
        ("HAS_RANGES", any(placed.beam.range for placed in lights)),
        ("HAS_SKY_LIGHT", any(scene.sky_light) or any(scene.ground_light)),
    )
    block = struct.pack(f"{len(floats)}f", *floats)
    return ShaderInputs(macros=macros, blocks={"LightBlock": block})
