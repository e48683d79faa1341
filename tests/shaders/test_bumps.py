"""Normal maps and height maps, read back through the normal pass."""

import numpy as np
import paper
import pytest

import renderer as r

TILTED = np.full((2, 2, 3), (192, 96, 233), np.uint8)  # 128 is zero


def normals(offscreen, mesh=None, **maps):
    scene = paper.head_on(r.Object(mesh or paper.square(), material=r.Material(**maps)))
    return offscreen.render(scene, "normal", image=False).normal


@pytest.mark.parametrize("strength", [0.5, 2])
def test_strength_multiplies_the_slopes_of_a_normal_map(offscreen, strength):
    found = normals(offscreen, normal_map=r.Texture(pixels=TILTED, strength=strength))
    assert found[16, 16] == pytest.approx(
        paper.unit([64 * strength, -32 * strength, 105]), abs=0.005
    )


def test_a_normal_map_is_scaled_then_offset(offscreen):
    pixels = (
        np.random.default_rng(4)
        .integers((60, 60, 200), (200, 200, 256), (16, 16, 3))
        .astype(np.uint8)
    )
    found = normals(offscreen, normal_map=r.Texture(pixels=pixels, scale=2, offset=(0.25, 0)))
    assert found == pytest.approx(
        paper.unit(np.tile(np.roll(pixels, -4, axis=1), (2, 2, 1)) - 128.0), abs=0.01
    )


def test_the_tangent_frame_leans_with_the_vertex_normal(offscreen):
    lean = paper.rotation((0, 35, 0))
    found = normals(offscreen, paper.square(normals=[lean @ (0, 0, 1)] * 4), normal_map=TILTED)
    assert found[16, 16] == pytest.approx(lean @ paper.unit([64, -32, 105]), abs=0.005)


def test_a_mesh_with_no_texture_coordinates_keeps_its_normals(offscreen):
    assert normals(offscreen, paper.square(uvs=None), normal_map=TILTED)[16, 16] == pytest.approx(
        [0, 0, 1], abs=0.005
    )


def test_a_height_map_gives_the_normal_of_the_surface_that_it_describes(offscreen):
    def angles(side, offset=(0, 0)):
        along = (np.arange(side) + 0.5) / side
        return np.meshgrid(2 * np.pi * (along + offset[0]), 2 * np.pi * (along[::-1] + offset[1]))

    u, v = angles(64)
    waves = 0.5 + 0.2 * np.sin(u) + 0.3 * np.sin(v)
    texture = r.Texture(pixels=(65535 * waves).astype(np.uint16), offset=(0.25, 0.125), strength=30)
    u, v = angles(32, texture.offset)
    # White is 1% of the width.
    slopes = 0.01 * 30 * 2 * np.pi * np.dstack([0.2 * np.cos(u), 0.3 * np.cos(v)])
    expected = paper.unit(np.dstack([-slopes, np.ones((32, 32))]))
    assert normals(offscreen, height_map=texture) == pytest.approx(expected, abs=0.02)


def test_bumps_far_smaller_than_a_pixel_average_out(offscreen):
    grit = np.random.default_rng(5).integers(0, 256, (1024, 1024), np.uint8)
    assert np.abs(normals(offscreen, height_map=grit)[:, :, :2]).max() < 0.03
