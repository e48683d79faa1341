"""A pixel shows the mean of the texels that it covers."""

import numpy as np
import paper
import pytest

import renderer as r


def shown(offscreen, texture, size):
    obj = r.Object(paper.square(), material=r.Material(diffuse=1, diffuse_map=texture, unlit=True))
    scene = paper.head_on(obj, size=size)
    scene.camera.pixel_aspect = size[1] / size[0]  # so that the square fills a picture of any shape
    return paper.linear(offscreen, scene)[:, :, 0]


@pytest.mark.parametrize(("across", "down"), [(1, 8), (8, 1), (1, 2), (2, 8), (4, 4)])
def test_up_to_eight_times_as_long_as_it_is_wide(offscreen, across, down):
    speckles = np.random.default_rng(3).integers(0, 2, (64, 64), np.uint8)
    width, height = 64 // across, 64 // down
    means = speckles.reshape(height, down, width, across).mean(axis=(1, 3))
    assert shown(offscreen, 255 * speckles, (width, height)) == pytest.approx(means, abs=0.02)


@pytest.mark.parametrize("texels", [0, 1, 2, 3])
def test_stripes_that_repeat_in_every_pixel_are_grey_wherever_they_start(offscreen, texels):
    stripes = np.tile(np.array([0, 0, 255, 255], np.uint8), (64, 16))
    texture = r.Texture(pixels=stripes, offset=(texels / 64, 0))
    assert shown(offscreen, texture, (16, 16)) == pytest.approx(0.5, abs=0.02)
