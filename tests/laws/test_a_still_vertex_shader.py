"""A vertex shader that moves nothing changes nothing."""

import pytest
from random_scenes import HERE, TRACED, differing, pairs, random_scene


# Rays refuse a vertex shader. Under flat shading, one of your own is lit for each fragment.
@pairs("vertex shader", without={*TRACED, "flat"})
def test_a_vertex_shader_that_moves_nothing(offscreen, pair):
    scene = random_scene(pair)
    expected = offscreen.render(scene).image
    found = offscreen.render(scene.replace(vert=HERE / "still.vert")).image
    # Its shadow maps leave room for what it might do, so their texels fall elsewhere.
    has_shadows = scene.shadows or scene.ground
    assert differing(found, expected, 12 if has_shadows else 2) < (0.02 if has_shadows else 0.005)


@pytest.mark.parametrize("pair", [("ground", "lens"), ("ggx", "multisampled")], ids=" + ".join)
def test_the_pairs_that_depend_on_its_near_plane(offscreen, pair):
    test_a_vertex_shader_that_moves_nothing(offscreen, pair)
