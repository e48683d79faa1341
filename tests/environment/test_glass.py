import numpy as np
import paper
import pytest

import renderer as r

CLEAR = {"diffuse": 1, "transmission": 1, "roughness": 0}


def wall(**material):
    """An unlit wall at z = -3, whose red says its x."""
    ramp = np.linspace(0, 1, 512, dtype=np.float32)[None, :, None].repeat(3, 2)
    return r.Object(
        paper.square(),
        scale=4,
        translate=(0, 0, -3),
        material=r.Material(**{"diffuse": 1, "unlit": True, "diffuse_map": ramp} | material),
    )


def pane(angle=0, z=0.0, **material):
    return r.Object(
        paper.square(),
        scale=2,
        rotate=(0, angle, 0),
        translate=(0, 0, z),
        material=r.Material(**CLEAR | material),
    )


def scene_of(*objects, **settings):
    scene = paper.head_on(
        *objects, **{"lighting": "ggx", "lights": [], "size": (129, 129)} | settings
    )
    scene.camera.eye = 0, 0, 2
    return scene


@pytest.mark.parametrize("lighting", ["ggx", "blinn-phong"])
@pytest.mark.parametrize(
    ("angle", "ior", "reflected"), [(0, 1.5, 0.04), (0, 2, 1 / 9), (60, 1.5, 0.0892), (0, 1, 0)]
)
def test_a_sheet_reflects_and_passes_fresnels_shares(offscreen, lighting, angle, ior, reflected):
    scene = scene_of(
        pane(angle, ior=ior),
        wall(diffuse=(1, 0, 0), diffuse_map=None),
        lighting=lighting,
        environment=(0, 1, 0),
    )
    assert paper.linear(offscreen, scene)[64, 64, :2] == pytest.approx(
        [1 - reflected, reflected], abs=2e-3
    )


def test_a_slab_shifts_what_is_behind_by_snells_law(offscreen):
    front = paper.square()
    back = r.Mesh(front.positions - (0, 0, 0.25), front.triangles[:, ::-1])
    slab = [pane(40).replace(mesh=mesh) for mesh in (front, back)]
    outside = np.radians(40)
    inside = np.arcsin(np.sin(outside) / 1.5)
    shift = -0.5 * np.sin(outside - inside) / np.cos(inside)
    passed = (1 - 0.0457) / (1 + 0.0457)
    red = paper.linear(offscreen, scene_of(*slab, wall()))[64, 64, 0]
    assert 8 * (red / passed - 0.5) == pytest.approx(shift, abs=0.02)


def test_a_ball_turns_it_over_unless_it_is_thin(offscreen, ball):
    for thin, sign in ((False, -1), (True, 1)):
        row = paper.linear(offscreen, scene_of(ball(CLEAR | {"thin": thin}).objects[0], wall()))[
            64, :, 0
        ]
        assert sign * (row[79] - row[49]) > 0.05


def test_roughness_blurs_and_the_colour_tints(offscreen):
    edge = wall(diffuse_map=np.array([[[0.0]] * 256 + [[1.0]] * 256], np.float32))
    sharp, rough = (
        paper.linear(offscreen, scene_of(pane(roughness=own, diffuse=(1, 0.5, 0)), edge))[64]
        for own in (0, 0.6)
    )
    assert sharp[61, 0] < 0.01 < 0.2 < rough[61, 0] < 0.48
    assert rough[120, :3] == pytest.approx([0.96, 0.48, 0], abs=0.01)


@pytest.mark.parametrize("count", [2, 5])
def test_glass_shows_the_glass_behind_it(offscreen, count):
    panes = [pane(z=-k / 4, thin=True, diffuse=(1, 0.8, 0.5)) for k in range(count)]
    seen = paper.linear(offscreen, scene_of(*panes, wall(diffuse_map=None)))[64, 64, :3]
    assert seen == pytest.approx((0.96 * np.array([1, 0.8, 0.5])) ** count, rel=0.01)


@pytest.mark.parametrize("indirect", ["ambient", "path"])
def test_a_solid_absorbs_by_beers_law(offscreen, casts_rays, ball, indirect):
    absorbing = {"ior": 1, "attenuation_color": (1, 0.8, 0.5), "attenuation_distance": 0.5}
    scene = scene_of(ball(CLEAR | absorbing).objects[0], wall(diffuse_map=None), indirect=indirect)
    scene.update(size=(17, 17), denoise=False, samples=256 if indirect == "path" else 0)
    seen = paper.linear(offscreen, scene)[8, 8, :3]
    assert seen == pytest.approx(np.array([1, 0.8, 0.5]) ** (2 / 0.5), rel=0.04)
