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


@pytest.mark.parametrize("shading", ["phong", "gouraud"])
@pytest.mark.parametrize("shifted", [None, "metallic_map", "occlusion_map"])
def test_maps_that_lie_alike_are_read_as_those_that_do_not(offscreen, shading, shifted):
    """A map that is shifted by its whole width shows the same, and is read on its own."""
    pictures = np.random.default_rng(0).integers(40, 255, (3, 8, 8), np.uint8)
    maps = dict(zip(["roughness_map", "metallic_map", "occlusion_map"], pictures, strict=True))

    def picture(**offsets):
        textures = {
            name: r.Texture(pixels=maps[name], offset=(offsets.get(name, 0), 0)) for name in maps
        }
        obj = r.Object(
            r.load("shape:sphere"), material=r.Material(roughness=1, metallic=1, **textures)
        )
        return paper.linear(
            offscreen, r.Scene(obj, size=(48, 48), lighting="ggx", shading=shading, ambient=0.5)
        )

    offsets = {shifted: 0.25} if shifted else {}
    assert picture(**offsets) == pytest.approx(picture(roughness_map=1, **offsets), abs=0.01)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_map_seen_from_afar_is_its_mean_in_linear_light(offscreen, dtype, channels):
    white = 1 if dtype is np.float32 else np.iinfo(dtype).max
    pixels = np.full((32, 64, channels), white, dtype)
    pixels[:, :16, : 3 if channels > 2 else 1] = 0
    pixels[0, 0, -1] = 0  # so that any alpha is in use
    assert shown(offscreen, pixels, (1, 1))[0, 0] == pytest.approx(0.75, abs=0.02)
