"""Coats, sheens, stretched highlights and films, against their equations."""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.scene.material import MAPS

BLACK = {"diffuse": 0, "specular": 0}


def middle(offscreen, material, towards_light=(0, 0, 1), **settings):
    scene = paper.head_on(r.Object(paper.square(), material=material), size=(8, 8), **settings)
    scene.lights[0].direction = -np.array(towards_light, float)
    return paper.linear(offscreen, scene)[4, 4, :3]


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_a_coat_adds_its_highlight_and_dims_any_model(offscreen, shading):
    material = {"diffuse": 0.5, "clearcoat": 1, "clearcoat_roughness": 0.5}
    found = middle(offscreen, material, lighting="lambert", shading=shading)
    assert found == pytest.approx([0.96 * 0.5 + 0.04 / (4 * 0.5**4)] * 3, rel=1e-3)


def test_the_specular_settings_give_f0(offscreen):
    material = BLACK | {"roughness": 0.5, "ior": 2, "specular_strength": 0.5}
    found = middle(offscreen, material | {"specular_tint": (1, 0.5, 20)}, lighting="ggx")
    assert found == pytest.approx(0.5 * np.array([1 / 9, 1 / 18, 1]) / (4 * 0.5**4), rel=1e-3)


@pytest.mark.parametrize("turn", [0, 30, 90])
def test_anisotropy_stretches_the_highlight_along_u(offscreen, turn):
    L = paper.unit([0.5, 0.3, 1])
    x, y, z = L @ paper.rotation([0, 0, turn])
    along, across = 0.16 + (1 - 0.16) * 0.7**2, 0.16
    h = paper.unit([x, y, z + 1])
    D = 1 / (np.pi * along * across * ((h[0] / along) ** 2 + (h[1] / across) ** 2 + h[2] ** 2) ** 2)
    masking = 2 * z / (z + np.linalg.norm([along * x, across * y, z]))
    material = {"diffuse": 1, "metallic": 1, "roughness": 0.4, "anisotropy": 0.7}
    found = middle(offscreen, material | {"anisotropy_rotate": turn}, L, lighting="ggx")
    assert found[0] == pytest.approx(np.pi * D * masking / 4, rel=2e-3)


@pytest.mark.parametrize("waves", [0.25, 0.5])
def test_a_film_a_quarter_wave_thick_cancels_the_reflection(offscreen, waves):
    """At the root of the base's index; and a film twice as thick is as none."""
    ior = 1.5**0.5
    film = {"iridescence": 1, "iridescence_ior": ior, "iridescence_thickness": waves * 550 / ior}
    green = middle(offscreen, BLACK | film | {"roughness": 0.5}, lighting="ggx")[1]
    assert green * 4 * 0.5**4 == pytest.approx(0.04 if waves == 0.5 else 0, abs=0.003)


@pytest.mark.parametrize(
    "layer",
    [{"sheen": 1, "sheen_roughness": each} for each in (0.3, 0.6, 1)]
    + [{"clearcoat": 1, "clearcoat_roughness": each} for each in (0.5, 1)],
)
def test_a_layer_returns_of_even_light_the_sum_over_lamps(offscreen, layer):
    """The first comes from a fit, and the second from the layer's own equation."""
    card = r.Object(paper.square(), rotate=(0, 55, 0), material=BLACK | layer)
    scene = paper.head_on(card, size=(4, 4), lighting="lambert", ambient=1, lights=[])
    even = paper.linear(offscreen, scene)[2, 2, 0]
    k = np.arange(512) + 0.5
    z, around = 1 - 2 * k / 512, 2.399963 * k
    ways = np.column_stack([(1 - z * z) ** 0.5 * f(around) for f in (np.cos, np.sin)] + [z])
    summed = 0
    for some in ways.reshape(-1, 16, 3):
        lights = [r.DirectionalLight(direction=way, intensity=4 / 512) for way in some]
        summed += paper.linear(offscreen, scene.replace(ambient=0, lights=lights))[2, 2, 0]
    assert even == pytest.approx(summed, rel=0.1)


def test_the_probe_says_what_a_coat_changes(offscreen):
    material = {"diffuse": 0.5, "clearcoat": 1, "clearcoat_roughness": 0.5}
    scene = paper.head_on(r.Object(paper.square(), material=material), lighting="lambert")
    effects = r.probe(scene, 16, 16, offscreen=offscreen).effects
    assert list(effects) == ["clearcoat"]
    assert effects["clearcoat"] == pytest.approx([0.16 - 0.04 * 0.5] * 3, rel=1e-3)


@pytest.mark.parametrize("reach", [4, 2.5, 1.9])
def test_a_light_fades_out_towards_its_range(offscreen, reach):
    lamp = r.PointLight(position=(0, 0, 2), range=reach)
    card = r.Object(paper.square(), material={"diffuse": 1})
    scene = paper.head_on(card, size=(9, 9), lighting="lambert", lights=[lamp])
    expected = max(1 - (2 / reach) ** 4, 0)
    assert paper.linear(offscreen, scene)[4, 4, 0] == pytest.approx(expected, abs=1e-4)


def with_every_map(**more):
    """No two lie alike, so none can share a texture."""
    pixels = np.full((2, 2, 3), (0.5, 0.5, 1), np.float32)
    maps = {name: {"pixels": pixels, "scale": 1 + k} for k, name in enumerate(MAPS)}
    on = dict.fromkeys(["clearcoat", "sheen", "anisotropy", "iridescence", "emissive"], 0.5)
    return maps | on | {"opacity": 0.8, "roughness": 0.8, "clearcoat_roughness": 0.8} | more


@pytest.mark.parametrize("transmission", [0, 1])
@pytest.mark.parametrize("indirect", ["ambient", "radiosity", "path"])
@pytest.mark.usefixtures("casts_rays")
def test_no_program_reads_more_than_macos_allows(offscreen, monkeypatch, indirect, transmission):
    programs, counts = offscreen.renderer.gpu.programs, []
    link = type(programs).link

    def counted(*given, **named):
        program = link(*given, **named)
        members = [program.gl[name] for name in program.gl]
        kinds = [getattr(member, "gl_type", 0) for member in members if hasattr(member, "value")]
        counts.append(sum(0x8B5D <= kind <= 0x8B64 or 0x8DC0 <= kind <= 0x8DD8 for kind in kinds))
        return program

    monkeypatch.setattr(type(programs), "link", counted)
    monkeypatch.setattr("renderer.render.path_tracing.gather._PATHS", 1 << 10)
    card = r.Object(paper.square(), material=with_every_map(transmission=transmission))
    scene = paper.head_on(card, card.replace(translate=(0, 0, -0.2)), size=(8, 8), lighting="ggx")
    scene.update(environment="studio", shadows=True, occlusion=True, indirect=indirect)
    offscreen.render(scene)
    assert 8 < max(counts) <= 16


def test_maps_that_share_a_sampler_give_what_their_constants_would(offscreen):
    mapped = with_every_map(normal_map=None, height_map=None, clearcoat_normal_map=None)
    mapped |= {"anisotropy": 0, "specular": 0, "occlusion_map": None, "opacity_map": None}
    plain = {name: value for name, value in mapped.items() if name not in MAPS}
    halved = ["roughness", "clearcoat", "clearcoat_roughness", "iridescence"]
    plain |= {name: plain[name] / 2 for name in halved} | {"specular_strength": 0.5}
    plain |= {"sheen": (0.25, 0.25, 0.5), "emissive": (0.25, 0.25, 0.5)}
    plain |= {"specular_tint": (0.5, 0.5, 1), "iridescence_thickness": 250}
    plain["diffuse"], mapped["diffuse"] = (0.5, 0.5, 1), 1
    found, expected = (middle(offscreen, each, lighting="ggx") for each in (mapped, plain))
    assert found == pytest.approx(expected, rel=5e-3)
