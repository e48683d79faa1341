"""The lecturer's figures: the side view, the magnifier, the cross product, and saving them."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from renderer.scene.color import linear_from_srgb
from renderer.viewer import diagrams
from renderer.viewer.figure import ARROW_COLORS
from renderer.viewer.ui.probe_triangle import edges_of

# A floor, seen from 60 degrees off its normal, under a light of 0.5 at 45 degrees on the far side.
FLOOR = """lighting = "phong"
size = [301, 701]
caption = "a floor"
camera = { eye = [1.7320508, 1, 0], target = [0, 0, 0] }
lights = [{ direction = [1, -1, 0], intensity = 0.5 }]
[[objects]]
mesh = "shape:plane"
material = { diffuse = 0.8, specular = 0.6, shininess = 10 }
"""


@pytest.fixture
def user(window):
    Path("floor.toml").write_text(FLOOR)
    user = window("floor.toml")
    user.click(150, 350)
    return user


def in_figure(user, point):
    (left, top), (right, _) = user.widgets["figure"][0]
    return np.add((left, top), point * (right - left) / (2 * diagrams.POINT[0]))


def test_the_side_view_has_the_pixels_angles_and_numbers_and_follows_a_drag(user):
    user.press("Vectors")
    inspector = user.viewer.inspector
    side = inspector.side_view
    angles = [side.directions.angle_of(name) for name in "LRVH"]
    assert angles == pytest.approx([-45, 45, 60, 7.5], abs=0.1)
    assert side.equation() == [
        "diffuse = E Kd (N·L)",
        "0.5 x 0.8 x 0.707 = 0.283".replace("x", "\N{MULTIPLICATION SIGN}"),
        "specular = E Ks (R·V)ⁿ",
        "0.5 x 0.6 x 0.966^10 = 0.212".replace("x", "\N{MULTIPLICATION SIGN}"),
    ]
    sweep = side.lobe.sweep
    expected = 0.6 * np.cos(np.radians(sweep.angles - 45)).clip(0) ** 10
    assert sweep.specular[:, 0] == pytest.approx(expected, abs=1e-3)

    user.drag(*(in_figure(user, diagrams.polar(angle, 7)) for angle in (-45, -60)))
    diffuse, specular = inspector.side_view.equation()[1::2]
    assert diffuse.endswith("0.5 = 0.200") and specular.endswith("1^10 = 0.300")
    user.drag(*(in_figure(user, diagrams.polar(angle, 7)) for angle in (60, 0)))
    assert inspector.side_view.lobe.specular[0] == pytest.approx(0.6 * 0.5**10, rel=0.01)
    user.press("Back to the pixel")
    assert inspector.side_view.equation() == side.equation()


@pytest.mark.parametrize(
    ("lighting", "layers"),
    [("normalized-blinn-phong", ""), ("ggx", ""), ("phong", "clearcoat = 1, sheen = 0.5, ")],
)
def test_the_equation_gives_the_probes_terms_off_the_plane_and_on_a_texture(
    window, lighting, layers
):
    Image.new("RGB", (2, 2), (200, 90, 40)).save("clay.png")
    Path("a.toml").write_text(
        FLOOR.replace("phong", lighting)
        .replace("[1, -1, 0]", "[1, -1, 0.4]")
        .replace("diffuse = 0.8", layers + 'diffuse = 1, diffuse_map = "clay.png"')
    )
    user = window("a.toml")
    user.click(190, 300)
    user.press("Vectors")
    side, light = user.viewer.inspector.side_view, user.viewer.inspector.probe.lights[0]
    assert side.directions.out_of_plane > 5 and pytest.approx(0.5, abs=0.002) == side.E
    for line, term in zip(side.equation()[1::2], (light.diffuse, light.specular), strict=True):
        factors, result = line.replace("^", "**").split(" = ")
        product = math.prod(map(eval, factors.split("\N{MULTIPLICATION SIGN}")))
        assert (product, float(result)) == pytest.approx((term[0], term[0]), abs=0.006)


def test_a_shader_with_its_own_lighting_gets_no_diagram_of_ours(user):
    Path("a.frag").write_text("#version 330 core\nout vec3 c; void main() { c = vec3(0.5); }")
    user.viewer.events.drop(["a.frag"])
    user.settle()
    user.press("Vectors")
    assert user.viewer.inspector.probe and "figure" not in user.widgets


def test_the_samples_that_the_magnifier_shows_covered_are_those_that_made_the_pixels(
    window, primitive_ids
):
    Path("a.obj").write_text("v 0 0 0\nv 1 0.3 0\nv 0.2 1 0\nf 1 2 3\n")
    white = "--unlit", "--diffuse", "1", "--background", "#000000"
    user = window("a.obj", "--size", "90x700", *white)
    layout = user.viewer.viewport.layout()
    user.click(*layout.position(layout.view(), np.array([0.4, 0.4, 0]), 0))
    user.press("Pixels")
    seen = user.viewer.inspector.magnified(layout)
    shares = np.array([[seen.covered(x, y).mean() for x in range(90)] for y in range(300, 400)])
    light = linear_from_srgb(seen.picture[300:400, :, 0] / 255)
    # A driver snaps vertices, which can move an edge past a sample.
    assert ((shares > 0) & (shares < 1)).sum() > 100 and (abs(light - shares) > 0.1).sum() < 8
    user.press("figure", across=0.99)
    assert user.viewer.inspector.magnified(layout).pixel == (seen.pixel[0] + 3, seen.pixel[1])


def test_the_flat_triangles_edges_cross_to_its_normal(user, primitive_ids):
    user.do("key 1")
    user.press("Triangle")
    cross = np.cross(*edges_of(user.viewer.inspector.probe).values())
    assert cross / np.linalg.norm(cross) == pytest.approx((0, 1, 0))


def test_a_slide_the_diagram_and_the_plot_are_saved(user):
    def has(name, color):
        pixels = np.asarray(Image.open(name))[:, :, :3]
        return (abs(pixels - 255 * np.array(color[:3])).max(axis=2) < 3).any()

    user.do("key F12 shift+F12")
    assert has("floor-slide.png", ARROW_COLORS["L"]) and not has("floor.png", ARROW_COLORS["L"])
    slide = np.asarray(Image.open("floor-slide.png"))
    assert slide.shape[1] == 301 and slide[701:, :, :3].max() > 200  # the caption
    user.press("Vectors")
    user.press("Save diagram")
    assert all(has("floor-vectors.png", color) for color in ARROW_COLORS.values())
    user.press("Shading")
    x, y = user.spot("shininess")
    user.do(f"mousemove {x:.0f} {y - 60:.0f}")
    user.press("Save plot")
    assert has("floor-falloff.png", diagrams.WARM)
