"""The last steps of a frame: averaging the samples, exposure, the tone map, the background and
sRGB.
"""

import numpy as np
import paper
import pytest

import renderer as r


def glowing(color, opacity=1, **placement):
    return r.Object(
        paper.square(), material=r.Material(diffuse=color, opacity=opacity, unlit=True), **placement
    )


def pbr_neutral(color):
    """The Khronos PBR Neutral curve, with the constants and the symbols of its specification."""
    F90, Ks, Kd = 0.04, 0.76, 0.15
    x = min(color)
    f = x - x**2 / (4 * F90) if x <= 2 * F90 else F90
    p = max(color) - f
    if p <= Ks:
        return color - f
    p_n = 1 - (1 - Ks) ** 2 / (p + 1 - 2 * Ks)
    g = 1 / (Kd * (p - p_n) + 1)
    return (color - f) * p_n / p * g + p_n * (1 - g)


@pytest.mark.parametrize("stops", [-3, 0, 1, 4])
@pytest.mark.parametrize("color", [(1, 0.3, 0.05), (0, 0.2, 0.9), (0.4, 0.7, 0.5)])
def test_the_tone_map_from_its_toe_to_where_colours_fade_to_white(offscreen, color, stops):
    scene = paper.head_on(glowing(color), exposure=stops, tone_map=True)
    expected = pbr_neutral(np.multiply(color, 2.0**stops))
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx(expected, abs=0.002)


def test_exposure_and_the_tone_map_leave_opacity_and_the_background_alone(offscreen):
    color, behind = np.array([0.9, 0.5, 0.2]), np.array([0.1, 0.3, 0.9])
    scene = paper.head_on(
        glowing(color, opacity=0.25), exposure=2, tone_map=True, background=(*behind, 0.4)
    )
    alpha = 0.25 + 0.75 * 0.4
    blended = (0.25 * pbr_neutral(4 * color) + 0.75 * 0.4 * behind) / alpha
    assert paper.linear(offscreen, scene)[16, 16] == pytest.approx([*blended, alpha], abs=0.003)


@pytest.mark.parametrize("covered", [0.25, 0.5, 0.75])
def test_four_samples_drawn_one_by_one_count_alike(render_offscreen, covered):
    pixel = 2 / 32
    scene = paper.head_on(glowing(1, scale=2, translate=(covered * pixel - 2, 0, 0)), samples=4)
    assert paper.linear(render_offscreen, scene)[16, 15:18, 3] == pytest.approx(
        [1, covered, 0], abs=0.002
    )


def test_encoding_srgb_undoes_decoding_it(call_glsl):
    levels = np.linspace(0, 1, 255).reshape(-1, 3)
    encoded = call_glsl("lib/srgb.glsl", "renderer_srgb_from_linear", paper.decode(levels))
    assert encoded == pytest.approx(levels, abs=1e-4)
