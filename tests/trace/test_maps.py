"""Each map does what its constant would, in the rasteriser and in the tracer."""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.scene.material import CONSTANTS, MAPS

HALVES = np.array([[[0.25], [1.0]]], np.float32)  # left and right
GLOSSY = {"diffuse": (0.8, 0.5, 0.2), "roughness": 0.7, "metallic": 0.5}
DARK = {"diffuse": 0, "roughness": 1}
FILM = {"diffuse": 0, "roughness": 0.45, "iridescence_ior": 2}
CLEAR = {"diffuse": 1, "roughness": 0, "transmission": 1}
# For each constant that has a map: its value, and whatever else it needs in order to show.
SHOWN_BY = {
    "diffuse": (0.8, {}),
    "specular": (0.8, {"shininess": 8}),
    "shininess": (12, {"specular": 0.8}),
    "emissive": (0.5, {}),
    "opacity": (0.9, {}),
    "roughness": (0.9, GLOSSY),
    "metallic": (1, GLOSSY),
    "transmission": (1, {"roughness": 0, "thin": True}),
    "thickness": (1, CLEAR | {"attenuation_color": 0.2, "attenuation_distance": 1}),
    "clearcoat": (1, DARK | {"clearcoat_roughness": 0.4}),
    "clearcoat_roughness": (0.45, DARK | {"clearcoat": 1}),
    "sheen": (1, GLOSSY | {"sheen_roughness": 1}),
    "sheen_roughness": (1, DARK | {"sheen": 1}),
    "specular_strength": (1, DARK | {"roughness": 0.45}),
    "specular_tint": (4, DARK | {"roughness": 0.45}),
    "anisotropy": (0.9, GLOSSY | {"roughness": 0.45, "metallic": 1}),
    "iridescence": (1, FILM),
    "iridescence_thickness": (300, FILM | {"iridescence": 1}),
}


def test_every_such_constant_is_listed():
    assert SHOWN_BY.keys() == {name for name in CONSTANTS if f"{name}_map" in MAPS}


@pytest.mark.parametrize("indirect", ["ambient", "path"])
@pytest.mark.parametrize("name", SHOWN_BY)
def test_a_map_multiplies_its_own_constant(offscreen, name, indirect):
    value, others = SHOWN_BY[name]
    if (name, indirect) == ("thickness", "path"):
        pytest.skip("a ray measures the thickness itself")
    pixels, whole = HALVES, value
    if name == "anisotropy":  # a direction, and then the strength
        pixels = np.dstack([HALVES**0, HALVES**0 / 2, HALVES])
    if name == "iridescence_thickness":
        whole = 0, value
    card = r.Object(paper.square(), translate=(0, 0, -0.5))
    card.material = {"unlit": True, "diffuse": (0, 0.1, 1)}

    def halves(**material):
        sheet = r.Object(paper.square(), material=others | material)
        scene = paper.head_on(
            sheet, card, size=(16, 4), indirect=indirect, denoise=False, bounces=0
        )
        scene.update(lighting="ggx" if "roughness" in others else "blinn-phong")
        scene.update(samples=512 if indirect == "path" else 0)
        scene.camera.pixel_aspect = 1 / 4
        scene.lights[0].direction = 0, -0.5, -1
        picture = paper.linear(offscreen, scene)[:, :, :3]
        return picture[:, 2:6].mean(axis=(0, 1)), picture[:, 10:14].mean(axis=(0, 1))

    left, right = halves(**{name: whole, f"{name}_map": {"pixels": pixels, "filter": "nearest"}})
    assert left == pytest.approx(halves(**{name: value / 4})[0], rel=0.03, abs=0.004)
    assert right == pytest.approx(halves(**{name: value})[1], rel=0.03, abs=0.004)
    assert np.abs(left - right).max() > 0.02
