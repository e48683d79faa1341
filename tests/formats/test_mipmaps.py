import numpy as np
import pytest

from renderer.formats.images.mipmaps import mipmaps


def area_means(values, height, width):
    """Cut each texel into as many pieces as the smaller picture has, and share those out evenly."""
    pieces = values.repeat(height, axis=0).repeat(width, axis=1)
    return pieces.reshape(height, values.shape[0], width, values.shape[1], -1).mean(axis=(1, 3))


@pytest.mark.parametrize("shape", [(16, 8, 3), (21, 7, 4), (1, 9, 1), (10, 1, 2)])
def test_each_texel_is_the_mean_of_what_it_covers(shape, monkeypatch):
    monkeypatch.setattr("renderer.formats.images.mipmaps._CHUNK_VALUES", 30)
    above = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    for level in mipmaps(above, srgb=False):
        assert level.shape == (max(len(above) // 2, 1), max(above.shape[1] // 2, 1), shape[2])
        assert np.abs(level - area_means(above, *level.shape[:2])).max() <= 0.501
        above = level
    assert above.shape[:2] == (1, 1)


def test_rounding_does_not_pile_up():
    noise = np.random.default_rng(0).integers(100, 156, (512, 512, 1), np.uint8)
    assert list(mipmaps(noise, srgb=False))[4].mean() == pytest.approx(noise.mean(), abs=0.1)


def test_srgb_is_averaged_as_light():
    (grey,) = mipmaps(np.array([[[0], [255]]], np.uint8), srgb=True)
    assert grey.item() == round(255 * (1.055 * 0.5 ** (1 / 2.4) - 0.055))
    every_byte = np.tile(np.arange(256, dtype=np.uint8), (2, 2, 1))
    assert next(mipmaps(every_byte, srgb=True)).ravel().tolist() == list(range(256))
