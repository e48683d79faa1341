"""Our own lighting files, called through `call_glsl` and held against their equations."""

import numpy as np
import pytest
from paper import decode, dot, unit

from renderer.bundled import lighting_models

random = np.random.default_rng(5)
N = unit(random.normal(size=(500, 3)))
L, V = (unit(N + 0.95 * unit(random.normal(size=(500, 3)))) for _ in range(2))  # above the surface
Kd, Ks = random.random((2, 500, 3))
n, roughness, metallic = random.uniform((1, 0.2, 0), (100, 1, 1), (500, 3)).T[:, :, None]
H = unit(L + V)
NoL, NoV, NoH = dot(N, L), dot(N, V), dot(N, H)


def ggx():
    """The glTF 2.0 metallic-roughness BRDF, with Smith's lambda written out, times pi N.L."""
    alpha = roughness**2
    distribution = 1 / (np.pi * alpha**2 * NoH**4 * (1 + (1 / NoH**2 - 1) / alpha**2) ** 2)
    masking = 1 / (
        1 + sum((np.sqrt(1 + alpha**2 * (1 / cosine**2 - 1)) - 1) / 2 for cosine in (NoL, NoV))
    )
    dielectric, metal = (f0 + (1 - f0) * (1 - dot(V, H)) ** 5 for f0 in (0.04, Kd))
    specular = (
        (dielectric * (1 - metallic) + metal * metallic) * distribution * masking / (4 * NoL * NoV)
    )
    return (1 - metallic) * (1 - dielectric) * Kd * NoL, specular * np.pi * NoL


EQUATIONS = {
    "lambert": (Kd * NoL, 0 * Ks),
    "phong": (Kd * NoL, Ks * np.maximum(dot(2 * NoL * N - L, V), 0) ** n),
    "blinn-phong": (Kd * NoL, Ks * NoH**n),
    "normalized-blinn-phong": (Kd * NoL, Ks * (n + 8) / 8 * NoH**n * NoL),
    "ggx": ggx(),
}


@pytest.mark.parametrize("model", lighting_models())
def test_reflection_follows_its_equation(call_glsl, model):
    material = {"shininess": n[:, 0], "roughness": roughness[:, 0], "metallic": metallic[:, 0]}
    result = call_glsl(
        lighting_models()[model], "reflection", N, L, V, material | {"diffuse": Kd, "specular": Ks}
    )
    np.testing.assert_allclose(
        [result["diffuse"], result["specular"]], EQUATIONS[model], rtol=1e-3, atol=1e-6
    )


def test_a_lobe_has_no_undefined_corner(call_glsl):
    lobes = call_glsl("lib/reflection.glsl", "lobe", [0, -1, 0, 1], [0, 2, 500, 500])
    np.testing.assert_allclose(lobes, [1, 0, 0, 1], atol=1e-4)
    assert call_glsl("lib/reflection.glsl", "halfway", (0, 0, 1), (0, 0, -1)).tolist() == [0, 0, 0]


def test_srgb_is_decoded_by_the_standard(call_glsl):
    levels = np.linspace(0, 1, 255).reshape(-1, 3)
    np.testing.assert_allclose(
        call_glsl("lib/srgb.glsl", "renderer_linear_from_srgb", levels), decode(levels), 1e-4
    )
