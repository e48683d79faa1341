import numpy as np
import paper
import pytest

import renderer as r
from renderer.bundled import ASSETS, SHADERS
from renderer.glsl.roles import with_partners

EXAMPLES = SHADERS / "examples"


@pytest.fixture(scope="module")
def knot():
    return r.Scene(r.load(ASSETS / "models" / "knot.obj"), size=(96, 96), background="transparent")


@pytest.mark.parametrize(
    "path",
    sorted([*EXAMPLES.iterdir(), *(SHADERS / "starters").iterdir()]),
    ids=lambda path: path.name,
)
def test_each_draws_something_of_its_own(offscreen, knot, path):
    stock = paper.linear(offscreen, knot.replace(lighting="lambert"))
    color = paper.linear(offscreen, knot.replace(**with_partners(path)))
    assert np.isfinite(color).all() and color[:, :, 3].mean() > 0.15
    assert np.abs(color - stock).max() > 0.1


@pytest.mark.parametrize("name", ["wave.vert", "explode.geom"])
def test_time_moves_the_animated_ones_and_repeats(offscreen, knot, name):
    first, later, again = (
        offscreen.render(knot.replace(time=t, **with_partners(EXAMPLES / name))).image
        for t in (0, 1, 0)
    )
    assert (first == again).all() and (first[:, :, 3] != later[:, :, 3]).mean() > 0.02


def test_oren_nayar_with_no_roughness_is_lambert(offscreen, knot):
    smooth = knot.replace(lighting=EXAMPLES / "oren_nayar.glsl", parameters={"u_Sigma": 0})
    assert paper.linear(offscreen, smooth) == pytest.approx(
        paper.linear(offscreen, knot.replace(lighting="lambert")), abs=1e-5
    )


def test_toon_has_as_many_tones_as_bands(offscreen):
    ball = r.Object(
        paper.ball(20, 40)[0], material=r.Material(diffuse=1, specular=0), rotate=(45, 0, 0)
    )
    scene = paper.head_on(
        ball, lighting=EXAMPLES / "toon.glsl", parameters={"u_Bands": 4}, size=(128, 128)
    )
    assert set(np.unique(paper.linear(offscreen, scene)[:, :, 0].round(5))) == {
        0,
        0.25,
        0.5,
        0.75,
        1,
    }
