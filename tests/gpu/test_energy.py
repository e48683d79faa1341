"""How much light each physically based lobe returns, integrated over the hemisphere of views."""

import numpy as np
import paper
import pytest

import renderer as r

SIDE = 256
# Each pixel is one direction. Points spread evenly over a disc and raised to the hemisphere have
# the density cos / pi, so the mean of what a light of strength 1 sends there, over N.L, is the
# albedo.
HEMISPHERE = """#version 330 core
#pragma renderer linear
#include "lib/material.glsl"
#include LIGHTING
in vec2 v_TexCoord;
uniform vec3 u_LightDirection;
out vec4 color;
void main() {
    float radius = v_TexCoord.x, turn = 2.0 * PI * v_TexCoord.y;
    vec3 V = vec3(radius * cos(turn), radius * sin(turn), sqrt(1.0 - radius * radius));
    Reflection r = reflection(vec3(0, 0, 1), u_LightDirection, V, u_Material);
    color = vec4((r.diffuse + r.specular) * 2.0 * radius / u_LightDirection.z, 1.0);
}
"""


@pytest.fixture
def albedo(offscreen, tmp_path):
    (tmp_path / "hemisphere.frag").write_text(HEMISPHERE)

    def integrate(lighting, degrees=0, **material):
        light = r.DirectionalLight(
            direction=(-np.sin(np.radians(degrees)), 0, -np.cos(np.radians(degrees)))
        )
        obj = r.Object(paper.square(), material=r.Material(**material))
        scene = paper.head_on(
            obj,
            size=(SIDE, SIDE),
            frag=tmp_path / "hemisphere.frag",
            lighting=lighting,
            lights=[light],
        )
        return paper.linear(offscreen, scene)[:, :, 0].mean()

    return integrate


@pytest.mark.parametrize("lighting", ["lambert", "normalized-blinn-phong"])
def test_a_matte_surface_returns_its_colour(albedo, lighting):
    assert albedo(lighting, 40, diffuse=0.6, specular=0) == pytest.approx(0.6, abs=0.002)


@pytest.mark.parametrize("n", [4, 32, 300])
def test_the_normalised_lobe_returns_about_all_of_it(albedo, n):
    # For which (n + 8) / (8 pi) stands in.
    exact_factor = (n + 2) * (n + 4) / (8 * np.pi * (2 ** (-n / 2) + n))
    returned = albedo("normalized-blinn-phong", diffuse=0, specular=1, shininess=n)
    assert returned == pytest.approx((n + 8) / (8 * np.pi) / exact_factor, abs=0.003)
    assert 1 <= returned < 1.08


@pytest.mark.parametrize("degrees", [0, 60])
@pytest.mark.parametrize("roughness", [0.3, 0.6, 1])
def test_white_ggx_metal_loses_only_what_its_facets_mask(albedo, roughness, degrees):
    # The same integral by another route: draw facets from the distribution, and reflect the light
    # in each.
    a = roughness**2
    u, turn = np.meshgrid((np.arange(2000) + 0.5) / 2000, (np.arange(200) + 0.5) / 200 * 2 * np.pi)
    tilt = np.arctan(a * np.sqrt(u / (1 - u)))
    H = np.dstack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
    L = np.array([np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))])
    NoV = 2 * (H @ L) * H[..., 2] - L[2]
    hidden = sum((np.sqrt(1 + a * a * (1 / cosine**2 - 1)) - 1) / 2 for cosine in (NoV, L[2]))
    expected = np.where(NoV > 0, (H @ L) / (L[2] * H[..., 2]) / (1 + hidden), 0).mean()
    assert expected < 1
    assert albedo("ggx", degrees, diffuse=1, metallic=1, roughness=roughness) == pytest.approx(
        expected, abs=0.005
    )
