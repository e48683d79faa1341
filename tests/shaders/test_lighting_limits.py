"""The lighting equation at its limits: the horizon, the silhouette, a mirror and the whole
hemisphere.
"""

import numpy as np
import paper
import pytest

import renderer as r

HALF_LAMBERT = """
#include "lib/reflection.glsl"
Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    return Reflection(vec3(0.5 + 0.5 * dot(N, L)), vec3(0.0));
}
"""
UP = (0, 0, 1)


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize(("start", "expected"), [("", 0), ("#define WRAP_AROUND", 0.45)])
def test_a_light_below_the_horizon_counts_only_if_the_file_asks(
    offscreen, tmp_path, shading, start, expected
):
    (tmp_path / "half.glsl").write_text(start + HALF_LAMBERT)
    light = r.DirectionalLight(direction=(0.99**0.5, 0, 0.1))  # N.L is -0.1
    scene = paper.head_on(
        paper.square(), lights=[light], shading=shading, lighting=tmp_path / "half.glsl"
    )
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx(expected, abs=0.002)


def test_a_ggx_mirror_still_shows_a_point_light(call_glsl):
    mirror = {"diffuse": 1, "metallic": 1, "roughness": 0}
    highlight = call_glsl("lighting/ggx.glsl", "reflection", UP, UP, UP, mirror)["specular"]
    assert np.isfinite(highlight).all() and highlight.min() > 1000


def test_just_past_the_silhouette_ggx_masks_as_it_does_on_it(call_glsl):
    L, V = paper.unit([0, 1, 0.2]), paper.unit([1, 0, -0.15])
    white_metal = {"diffuse": 1, "metallic": 1, "roughness": 1}
    highlight = call_glsl("lighting/ggx.glsl", "reflection", UP, L, V, white_metal)["specular"]
    # Here F is 1, D is 1 / pi, and the visibility term is 1 / (2 (N.L + N.V)), with 0 for N.V.
    assert highlight == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize("roughness", [0.4, 1])
def test_the_ggx_facets_cover_the_surface_exactly_once(call_glsl, roughness):
    NoH = (np.arange(4000) + 0.5) / 4000  # even steps of the cosine are even steps of solid angle
    D = call_glsl("lighting/ggx.glsl", "ggx_distribution", NoH, roughness**4)
    assert 2 * np.pi * np.mean(D * NoH) == pytest.approx(1, abs=0.002)
