"""What reaches the lighting equation from a material, its maps and the vertices."""

import numpy as np
import paper
import pytest

import renderer as r

SHADINGS = ("flat", "gouraud", "phong")
TEXELS = np.random.default_rng(2).integers(120, 256, (8, 8, 3), np.uint8)


def sheet(mesh=None, **material):
    return r.Object(mesh or paper.square(), material=r.Material(**material))


def centre(offscreen, *objects, **settings):
    return paper.linear(offscreen, paper.head_on(*objects, **settings))[16, 16]


def ggx_head_on(base, roughness, metallic):
    """Where N = L = V, F is F0, D is 1 / (pi roughness^4), and the visibility term is 1 / 4."""
    F0 = 0.04 * (1 - metallic) + base * metallic
    return (1 - metallic) * 0.96 * base + F0 / (4 * roughness**4)


@pytest.mark.parametrize("shininess", [2, 30, 200])
def test_with_no_roughness_ggx_peaks_as_high_as_blinns_distribution(offscreen, shininess):
    # Of cos^n, scaled so that the facets cover the surface once.
    peak = (shininess + 2) / (2 * np.pi)
    color = centre(offscreen, sheet(diffuse=1, metallic=1, shininess=shininess), lighting="ggx")
    assert color[:3] == pytest.approx(np.pi * peak / 4, rel=0.003)


@pytest.mark.parametrize("metallic", [0, 1])
@pytest.mark.parametrize("shading", SHADINGS)
def test_only_a_metals_highlight_takes_the_colour_of_its_texture(offscreen, shading, metallic):
    gold = np.full((2, 2, 3), (255, 190, 80), np.uint8)
    obj = sheet(diffuse=1, diffuse_map=gold, roughness=0.8, metallic=metallic)
    expected = ggx_head_on(paper.decode(gold[0, 0] / 255), 0.8, metallic)
    assert centre(offscreen, obj, shading=shading, lighting="ggx")[:3] == pytest.approx(
        expected, abs=0.003
    )


@pytest.mark.parametrize("shading", SHADINGS)
@pytest.mark.parametrize(
    "name", ["diffuse", "specular", "emissive", "opacity", "shininess", "roughness", "metallic"]
)
def test_each_map_is_scaled_then_offset_and_gives_its_own_texel(offscreen, shading, name):
    mesh = paper.square(uvs=[(1 / 32, 3 / 32)] * 4)
    texture = r.Texture(pixels=TEXELS, scale=2, offset=(4 / 8, 1 / 8))
    texel = TEXELS[::-1][2, 4] / 255  # (u, v) becomes (4.5 / 8, 2.5 / 8), and v runs upwards
    color, factor = paper.decode(texel), texel[0]
    # By 60 degrees, so H is 30 from N.
    slanted = [r.DirectionalLight(direction=(-(0.75**0.5), 0, -0.5))]
    material, settings, expected = {
        "diffuse": ({"diffuse": 1}, {}, color),
        "specular": ({"specular": 1}, {}, color),
        "emissive": ({"emissive": 1}, {}, color),
        "opacity": ({"diffuse": 1}, {"background": "black"}, factor),
        "shininess": (
            {"specular": 1, "shininess": 8},
            {"lights": slanted},
            np.cos(np.pi / 6) ** (8 * factor),
        ),
        "roughness": (
            {"diffuse": 0.2, "roughness": 1, "metallic": 1},
            {"lighting": "ggx"},
            ggx_head_on(0.2, factor, 1),
        ),
        "metallic": (
            {"diffuse": 1, "roughness": 1, "metallic": 1},
            {"lighting": "ggx"},
            ggx_head_on(1, 1, factor),
        ),
    }[name]
    obj = sheet(mesh, **{"diffuse": 0, "specular": 0, f"{name}_map": texture} | material)
    assert centre(offscreen, obj, shading=shading, **settings)[:3] == pytest.approx(
        expected, abs=0.004
    )


@pytest.mark.parametrize("shading", SHADINGS)
def test_ambient_light_shows_the_texture_and_the_vertex_colour(offscreen, shading):
    mesh = paper.square(colors=[(1, 0.5, 0.8, 0.6)] * 4)
    obj = sheet(mesh, diffuse=0.8, diffuse_map=TEXELS[:1, :1], opacity=0.5)
    color = centre(offscreen, obj, shading=shading, lights=[], ambient=0.3, sky_light=0.8)
    Kd = 0.8 * paper.decode(TEXELS[0, 0] / 255) * paper.decode([1, 0.5, 0.8])
    assert color == pytest.approx([*(0.3 + 0.8 / 2) * Kd, 0.5 * 0.6], abs=0.003)


def test_an_unlit_material_is_kd_plus_ke_under_any_light(offscreen):
    obj = sheet(diffuse=(0.5, 0.2, 0), emissive=(0.1, 0, 0.3), unlit=True)
    assert centre(offscreen, obj, ambient=0.5)[:3] == pytest.approx([0.6, 0.2, 0.3], abs=0.002)


def test_outside_a_scene_the_material_has_every_colour_and_no_maps(call_glsl):
    given = {"diffuse": [0.5, 1, 0], "specular": [0, 0.25, 1], "emissive": [1, 0, 0.125]}
    uniforms = {f"u_Material.{name}": value for name, value in given.items()}
    with pytest.warns(r.RendererWarning, match="may use dFdx and dFdy"):
        material = call_glsl(
            "lib/material.glsl", "textured_material_at", (0.5, 0.5), (0, 0, 0, 0), uniforms=uniforms
        )
    assert {name: material[name].tolist() for name in given} == given
