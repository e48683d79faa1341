"""A user's suite, whose references two earlier releases stored, on llvmpipe of Mesa 22.3.

`plain` is from commit 186a6f1 and `with_driver` from 47f6c61. They are never made again.
"""

import pytest

import renderer as r
from renderer.bundled import ASSETS, SHADERS

SIZE = 192, 108
LOOKS = {
    "flat": {"shading": "flat"},
    "gouraud": {"shading": "gouraud"},
    "phong": {"lighting": "phong"},
    "ggx": {"lighting": "ggx"},
    "ground": {"ground": True},
    "transparent": {"background": "transparent", "samples": 0},
    "toon": {"lighting": SHADERS / "examples" / "toon.glsl"},
}


@pytest.mark.parametrize("look", LOOKS)
def test_knot(assert_render, look):
    assert_render(ASSETS / "models" / "knot.obj", size=SIZE, **LOOKS[look])


def test_textures(assert_render):
    assert_render(ASSETS / "models" / "vase.obj", size=SIZE)


def test_translucency(assert_render):
    gem = r.Object(r.load(ASSETS / "models" / "gem.obj"), material=r.Material(opacity=0.5))
    assert_render(r.Scene(gem, size=SIZE))


def test_depth(assert_render, render_offscreen):
    scene = r.Scene(r.load(ASSETS / "models" / "knot.obj"), size=(64, 36))
    assert_render(render_offscreen.render(scene, "depth", image=False))
