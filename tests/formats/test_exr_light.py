import numpy as np
import OpenEXR
import pytest
from numpy.testing import assert_allclose

from renderer.formats.images.environments import panorama_of
from renderer.formats.images.reader import read_pixels


def exr(path, color, **header):
    planes = {
        name: np.full((4, 8), own, np.float32) for name, own in zip("RGBA", color, strict=False)
    }
    OpenEXR.File(header, planes).write(str(path))
    return path


@pytest.mark.parametrize("alpha", [0, 0.25, 1])
def test_alpha_does_not_change_the_light_of_a_sky(tmp_path, alpha):
    sky = panorama_of(exr(tmp_path / "a.exr", (0.5, 0.25, 2, alpha)))
    assert_allclose(sky[9, 9], (0.5, 0.25, 2), rtol=1e-6)


def test_acescg_becomes_rec_709(tmp_path):
    ap1 = 0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767
    # The published matrix from ACEScg to linear sRGB, with Bradford's adaptation.
    matrix = [
        [1.70505, -0.62179, -0.08326],
        [-0.13026, 1.1408, -0.01055],
        [-0.024, -0.12897, 1.15297],
    ]
    color = 0.5, 0.3, 0.2
    pixels = read_pixels(exr(tmp_path / "a.exr", color, chromaticities=ap1))
    assert_allclose(pixels[0, 0], np.dot(matrix, color), atol=1e-4)
