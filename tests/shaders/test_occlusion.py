"""Ambient occlusion. It is an estimate, so these hold it to what geometry says for certain."""

import numpy as np
import paper
import pytest

import renderer as r

SIDE = 96


def panel(**placement):
    return r.Object(paper.square(), material=r.Material(diffuse=1), **placement)


def groove(degrees):
    """Return two squares that meet along Y, each turned from the XY plane towards the camera."""
    x, z = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [panel(rotate=(0, -side * degrees, 0), translate=(side * x, 0, z)) for side in (-1, 1)]


def open_sky(offscreen, objects, **camera):
    """Return the share of the ambient light that reaches each pixel, and the object that it
    shows.
    """
    scene = paper.head_on(objects, size=(SIDE, SIDE), lights=[], ambient=1, occlusion=True)
    scene.camera.update(**camera)
    frame = offscreen.render(scene, ["linear", "id"], image=False)
    return frame.linear[:, :, 0], frame.id


@pytest.mark.parametrize("quarter_turns", range(4))
def test_a_right_angle_hides_sky_at_its_foot_and_none_beyond_the_reach(offscreen, quarter_turns):
    up = paper.rotation((0, 0, 90 * quarter_turns)) @ (0, 1, 0)
    sky = np.rot90(open_sky(offscreen, groove(45), up=up)[0], quarter_turns)[40:56]
    reach = 0.3 * np.linalg.norm([2**0.5, 1, 2**-0.5])  # of the scene's radius
    from_crease = np.abs(np.arange(SIDE) + 0.5 - SIDE / 2) * (2 / SIDE) * 2**0.5 / reach
    profile = sky.mean(axis=0)
    # Exactly a half is hidden, and the estimate must find most of that.
    assert 0.5 <= profile[47:49].mean() < 0.75
    assert profile == pytest.approx(profile[::-1], abs=0.05)
    assert profile[from_crease < 0.5].max() < 0.95
    assert profile[from_crease > 1.4] == pytest.approx(1, abs=0.005)
    assert np.ptp(sky, axis=0).max() < 0.02  # the groove is the same all along, so noise would show


def test_the_slight_fold_between_two_facets_is_not_darkened(offscreen):
    sky, _ = open_sky(offscreen, groove(4))
    assert sky == pytest.approx(1, abs=0.005)


def test_something_far_in_front_leaves_no_halo(offscreen):
    sky, _ = open_sky(offscreen, [panel(), panel(scale=0.3, translate=(0, 0, 0.9))])
    assert sky == pytest.approx(1, abs=0.005)


def test_the_background_hides_no_sky_however_near_the_camera_is(offscreen):
    sky, ids = open_sky(offscreen, [panel(scale=0.8, translate=(0, 0, 0.9))])
    assert sky[ids == 1] == pytest.approx(1, abs=0.005)


def test_a_dark_crease_does_not_bleed_onto_a_surface_in_front_of_it(offscreen):
    sky, ids = open_sky(offscreen, [*groove(40), panel(scale=0.25, translate=(0, 0.5, 0.9))])
    assert sky[ids != 3].min() < 0.8
    assert sky[ids == 3] == pytest.approx(1, abs=0.005)


def test_the_dark_riser_of_a_step_does_not_bleed_onto_its_top(offscreen):
    floor = panel(rotate=(-90, 0, 0), translate=(0, -0.1, 1))
    riser = panel(scale=(1, 0.05, 1), translate=(0, -0.05, 0))
    top = panel(rotate=(-90, 0, 0), translate=(0, 0, -1))
    sky, ids = open_sky(offscreen, [floor, riser, top], eye=(0, 0.6, 0.6))
    assert sky[ids == 2].max() < 0.9
    assert sky[ids == 3] == pytest.approx(1, abs=0.005)
