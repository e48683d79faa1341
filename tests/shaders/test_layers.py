"""Translucent surfaces at the limits: on, or barely off, another surface, and barely
translucent.
"""

import numpy as np
import paper
import pytest

import renderer as r

RED, GREEN, BLUE = np.eye(3)
GAP = 2e-4  # of squares 2 wide: hundreds of steps of a 24-bit depth buffer


def pane(color, opacity=1, **placement):
    return r.Object(
        paper.square(), material=r.Material(diffuse=color, opacity=opacity, unlit=True), **placement
    )


def middle(offscreen, panes, projection, samples=0):
    """Return the pixels that the panes cover, from an angle at which each has a depth of
    its own.
    """
    camera = r.Camera(eye=(2, 1.5, 3), target=(0, 0, 0), projection=projection)
    scene = paper.head_on(panes, camera=camera, background="black", samples=samples)
    return paper.linear(offscreen, scene)[8:24, 8:24, :3]


@pytest.mark.parametrize("samples", [0, 4])
@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_decal_lying_on_a_wall_shows_in_every_pixel(offscreen, projection, samples):
    color = middle(offscreen, [pane(BLUE), pane(RED, 0.25)], projection, samples)
    assert np.abs(color - (0.25 * RED + 0.75 * BLUE)).max() < 0.003


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_pane_just_behind_a_wall_is_hidden(offscreen, projection):
    color = middle(offscreen, [pane(BLUE), pane(RED, 0.25, translate=(0, 0, -GAP))], projection)
    assert np.abs(color - BLUE).max() < 0.003


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_pane_just_behind_another_is_a_layer_of_its_own(offscreen, projection):
    color = middle(
        offscreen, [pane(RED, 0.5, translate=(0, 0, -GAP)), pane(GREEN, 0.5)], projection
    )
    assert np.abs(color - (0.5 * GREEN + 0.25 * RED)).max() < 0.003


def test_a_nearly_opaque_pane_lets_the_rest_through(offscreen):
    color = middle(
        offscreen, [pane(RED, 0.98), pane(GREEN, 0.5, translate=(0, 0, -0.1))], "perspective"
    )
    assert np.abs(color - (0.98 * RED + 0.01 * GREEN)).max() < 0.002


def test_a_pane_covers_its_own_pixels_and_no_others(offscreen):
    expected = np.zeros((32, 32))
    expected[8:24, 12:28] = 0.5
    scene = paper.head_on(pane(RED, 0.5, scale=0.5, translate=(0.25, 0, 0)))
    assert paper.linear(offscreen, scene)[:, :, 3] == pytest.approx(expected, abs=0.002)


def test_data_passes_see_a_faint_pane_but_not_the_holes_in_it(offscreen):
    stencil = pane(RED, 0.2, translate=(0, 0, 0.5))
    stencil.material.opacity_map = r.Texture(pixels=np.array([[255, 0]], np.uint8), clamp=True)
    ids = offscreen.render(paper.head_on(pane(BLUE), stencil), "id", image=False).id
    assert ids[16].tolist() == [2] * 16 + [1] * 16
