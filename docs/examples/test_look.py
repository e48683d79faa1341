"""Three kinds of test. `pytest docs/examples --update-renders` stores the first one's reference."""

from pathlib import Path

import numpy as np

import renderer as r


def test_the_picture_has_not_changed(assert_render):
    assert_render("shape:torus", frag="homework/solution.frag", vert="homework/solution.vert")


def test_the_lighting_has_no_mistakes():
    assert r.problems(Path(__file__).parent / "homework" / "solution.frag") == []


def test_light_at_60_degrees_is_half_as_bright(call_glsl):
    N = V = (0, 0, 1)
    L = (np.sqrt(3) / 2, 0, 1 / 2)
    result = call_glsl("lighting/lambert.glsl", "reflection", N, L, V, {"diffuse": 1.0})
    np.testing.assert_allclose(result["diffuse"], 0.5, rtol=1e-5)
