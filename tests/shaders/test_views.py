"""The diagnostic views and the wireframe show what the manual says that they show."""

import numpy as np
import paper
import pytest

import renderer as r


@pytest.mark.parametrize("opacity", [1, 0.5])
@pytest.mark.parametrize(
    ("view", "term"), [("ambient", 0.2 * 0.6), ("diffuse", 0.6), ("specular", 0.3)]
)
def test_a_term_view_shows_that_term_alone(offscreen, view, term, opacity):
    obj = r.Object(
        paper.square(),
        material=r.Material(diffuse=0.6, specular=0.3, emissive=0.05, opacity=opacity),
    )
    color = paper.linear(offscreen, paper.head_on(obj, ambient=0.2, view=view))[16, 16]
    assert color == pytest.approx([term, term, term, opacity], abs=0.002)


def test_depth_fades_evenly_from_white_at_the_nearest_point(offscreen):
    ramp = r.Object(paper.square(), scale=(2**0.5, 1, 1), rotate=(0, 45, 0), translate=(0, 0, -1))
    row = offscreen.render(paper.head_on(ramp, view="depth")).image[16, :, 0]
    slope, start = np.polyfit(np.arange(32) + 0.5, row, 1)
    assert row == pytest.approx(start + slope * (np.arange(32) + 0.5), abs=1.5)
    assert start == pytest.approx(255, abs=2) and 0 < row[-1] < 64


def test_uv_is_a_checker_that_reddens_with_u_and_greens_with_v(offscreen):
    cells = paper.linear(offscreen, paper.head_on(paper.square(), view="uv", size=(16, 16)))[::-1]
    bright = cells[:, :, 2] > cells[:, :, 2].mean()
    assert (bright[1:] != bright[:-1]).all() and (bright[:, 1:] != bright[:, :-1]).all()
    red, green = cells[::2, ::2, 0], cells[::2, ::2, 1]
    assert np.diff(red, axis=1).min() > 0.01 and np.diff(green, axis=0).min() > 0.01


@pytest.mark.parametrize("turn", [0, 180])
def test_the_backfaces_view_keeps_the_shape_by_dimming_what_is_turned_away(offscreen, turn):
    scenes = [
        paper.head_on(r.Object(paper.square(), rotate=(0, turn + more, 0))) for more in (0, 40, 70)
    ]
    brightness = [
        paper.linear(offscreen, scene.replace(view="backfaces"))[16, 16, :3].max()
        for scene in scenes
    ]
    assert np.diff(brightness).max() < -0.05


@pytest.mark.parametrize("channel", range(3))
@pytest.mark.parametrize(
    ("bits", "mark"),
    [
        (0x7F800000, (255, 0, 255)),
        (0x3F840000, (255, 0, 0)),
        (0xBD000000, (0, 0, 255)),
        (0x3F800000, None),
    ],
    ids=["infinity", "1.03", "-0.03", "1"],
)
def test_one_invalid_channel_marks_a_pixel_and_valid_ones_are_grey(
    offscreen, tmp_path, channel, bits, mark
):
    (tmp_path / "one.frag").write_text(
        "#version 330 core\nuniform int u_Channel, u_High; out vec4 color;\n"
        "void main() { color = vec4(0.5); color[u_Channel] = uintBitsToFloat(uint(u_High) << 16); }"
    )
    parameters = {"u_Channel": channel, "u_High": bits >> 16}
    scene = paper.head_on(
        paper.square(), view="invalid", frag=tmp_path / "one.frag", parameters=parameters
    )
    red, green, blue, _ = offscreen.render(scene).image[16, 16]
    assert (red, green, blue) == (mark or (green, green, green))


def test_a_wireframe_alone_is_light_enough_to_see_on_black(offscreen):
    obj = r.Object(paper.square(faces=[0, 0]), scale=0.53)
    image = offscreen.render(paper.head_on(obj, wireframe="only", background="black")).image
    assert np.flatnonzero(image[16, :, 0] > 128).tolist() == [7, 24]
