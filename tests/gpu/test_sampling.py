import numpy as np
import paper
import pytest

import renderer as r
from renderer.gpu.targets import Rect
from renderer.render.frame import Request, draw_tile


def glowing(mesh, color=1, **placement):
    return r.Object(mesh, material=r.Material(diffuse=color, unlit=True), **placement)


@pytest.mark.parametrize(("samples", "tolerance"), [(4, 0.26), (16, 0.13), (256, 0.02)])
def test_edge_coverage_against_the_exact_area(offscreen, fine_grid, samples, tolerance):
    slope, height = 0.37, 0.1
    below = r.Mesh(
        [[-2, -2 * slope + height, 0], [0, -9, 0], [2, 2 * slope + height, 0]], [[0, 1, 2]]
    )
    alpha = paper.linear(offscreen, paper.head_on(glowing(below), size=(16, 16), samples=samples))[
        ::-1, :, 3
    ]
    edge = 8 + 8 * height + slope * ((np.arange(16_000) + 0.5) / 1000 - 8)  # in pixels
    area = np.clip(edge - np.arange(16)[:, None], 0, 1).reshape(16, 16, 1000).mean(axis=2)
    assert np.abs(alpha - area).max() < tolerance
    assert alpha.sum() == pytest.approx(area.sum(), abs=0.5)


def test_no_samples_means_hard_edges(offscreen):
    image = offscreen.render(
        paper.head_on(glowing(paper.square(), scale=0.5, rotate=(0, 0, 20)))
    ).image
    assert set(np.unique(image[:, :, 3])) == {0, 255}


@pytest.mark.parametrize("samples", [4, 16])
def test_edges_blend_in_linear_light_and_leave_no_fringe(offscreen, samples):
    scene = paper.head_on(
        glowing(paper.square(), "#ff8020", scale=0.53, rotate=(0, 0, 7)), samples=samples
    )
    clear = offscreen.render(scene).image
    assert len(np.unique(clear[:, :, 3])) >= 5
    assert np.abs(clear[clear[:, :, 3] > 0, :3].astype(int) - (255, 128, 32)).max() <= 1
    on_black = offscreen.render(scene.replace(background="black")).image
    assert np.abs(paper.decode(on_black[:, :, 0] / 255) - clear[:, :, 3] / 255).max() < 0.01


def test_a_shaders_fine_checkerboard_converges_on_mid_grey(offscreen, tmp_path):
    (tmp_path / "checks.frag").write_text(
        "varying vec2 v_TexCoord; void main() { vec2 c = floor(v_TexCoord * 197.3);"
        "gl_FragColor = vec4(vec3(mod(c.x + c.y, 2.0)), 1.0); }"
    )
    scene = paper.head_on(paper.square(), frag=tmp_path / "checks.frag", size=(16, 16))
    errors = [
        np.abs(paper.linear(offscreen, scene.replace(samples=n))[:, :, 0] - 0.5).mean()
        for n in (0, 16, 1024)
    ]
    assert errors[0] == pytest.approx(0.5) and errors[1] < 0.15 and errors[2] < 0.015
    assert abs(offscreen.render(scene.replace(samples=1024)).image[:, :, 0].mean() - 187.5) < 1


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_depth_of_field_blurs_by_the_thin_lens_formula(offscreen, fine_grid, depth):
    camera = r.Camera(eye=(0, 0, 0), target=(0, 0, -1), fov=90, aperture=0.5, focus=2)
    half = glowing(paper.square(), scale=20, translate=(20, 0, -depth))
    row = paper.linear(offscreen, paper.head_on(half, camera=camera, size=(64, 64), samples=256))[
        32, :, 3
    ]
    radius = 0.25 * abs(1 / depth - 1 / 2) * 32  # of the circle of confusion, in pixels
    t = np.clip(((np.arange(6400) + 0.5) / 100 - 32) / (radius or 1e-9), -1, 1)
    share_of_disc = 0.5 + (t * np.sqrt(1 - t * t) + np.arcsin(t)) / np.pi
    assert row == pytest.approx(share_of_disc.reshape(64, 100).mean(axis=1), abs=0.03)


def test_motion_blur_is_the_share_of_time_that_a_pixel_is_covered(offscreen):
    def at(moment):
        return paper.head_on(glowing(mesh, scale=2, translate=(1.5 + moment, 0, 0)), samples=128)

    mesh = paper.square()
    row = paper.linear(offscreen, at(0), moments=at)[16, :, 3]
    assert row == pytest.approx(np.clip((np.arange(32) + 0.5) / 16 - 0.5, 0, 1), abs=0.02)


def test_samples_drawn_a_few_at_a_time_give_the_same_picture(offscreen):
    scene = r.Scene(paper.ball()[0], size=(48, 48), samples=12)
    with offscreen.prepared(scene) as (frame, targets):
        whole = draw_tile(frame, targets, Rect(0, 0, 48, 48), Request()).target.read(components=4)
        for start in (0, 5, 10):
            drawn = draw_tile(
                frame, targets, Rect(0, 0, 48, 48), Request(steps=slice(start, start + 5))
            )
            assert drawn.remaining == max(7 - start, 0)
        assert drawn.target.read(components=4) == whole
