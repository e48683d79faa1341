"""Term views, wireframes and guides; lines and points."""

import numpy as np
import paper
import pytest

import renderer as r


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_the_three_terms_add_up_to_the_picture(offscreen, shading):
    scene = r.Scene(
        paper.ball()[0], shading=shading, size=(64, 64), background="transparent", samples=0
    )
    terms = [
        paper.linear(offscreen, scene.replace(view=view))[..., :3]
        for view in ("ambient", "diffuse", "specular")
    ]
    assert min(term.max() for term in terms) > 0.02
    assert sum(terms) == pytest.approx(paper.linear(offscreen, scene)[..., :3], abs=1e-5)


def test_normals_and_back_faces(offscreen):
    turned = r.Object(paper.square(), rotate=(0, 30, 0))
    pixel = offscreen.render(paper.head_on(turned, view="normals")).image[16, 16, :3]
    assert pixel == pytest.approx(127.5 * (1 + np.array([0.5, 0, 0.75**0.5])), abs=1)
    scene = paper.head_on(turned, view="backfaces")
    assert offscreen.render(scene).image[16, 16, :3].argmax() == 2
    turned.rotate = 0, 150, 0
    assert offscreen.render(scene).image[16, 16, :3].argmax() == 0


@pytest.mark.parametrize(
    ("value", "mark"),
    [("sqrt(u - 1.0)", (255, 0, 255)), ("u + 2.0", (255, 0, 0)), ("u - 1.0", (0, 0, 255))],
)
def test_invalid_pixels_are_marked(offscreen, tmp_path, value, mark):
    (tmp_path / "a.frag").write_text(
        f"uniform float u; void main() {{ gl_FragColor = vec4(vec3({value}), 1.0); }}"
    )
    scene = paper.head_on(
        paper.square(), view="invalid", frag=tmp_path / "a.frag", parameters={"u": 0}
    )
    assert tuple(offscreen.render(scene).image[9, 9, :3]) == mark


def test_a_wireframe_has_a_polygons_edges_and_not_its_diagonal(offscreen):
    scene = paper.head_on(r.Object(paper.square(faces=[0, 0]), scale=0.53), wireframe="only")
    alone, over = (
        offscreen.render(scene.replace(wireframe=mode)).image for mode in ("only", "over")
    )
    assert np.flatnonzero(alone[16, :, 3]).tolist() == [7, 24]
    assert over[16, 7, 0] < 50 < 200 < over[16, 16, 0]


@pytest.mark.parametrize("guide", ["grid", "axes", "markers", "normals"])
def test_guides_show_but_move_nothing_and_stay_out_of_the_data(offscreen, guide):
    scene = r.Scene(paper.ball()[0], size=(96, 96))
    bare, guided = (offscreen.render(scene.replace(**{guide: on}), "id") for on in (False, True))
    assert 0.001 < (bare.image != guided.image).any(axis=2).mean() < 0.5
    assert (bare.id == guided.id).all()


def test_lines_and_points_are_drawn_in_their_own_colour(offscreen):
    mesh = r.Mesh(
        [[-1, 0.03, 0], [1, 0.03, 0], [0.5, 0.5, 0]],
        lines=[[0, 1]],
        points=[2],
        colors=[[1, 0, 0], [1, 0, 0], [0, 1, 0]],
    )
    image = offscreen.render(paper.head_on(mesh, lights=[])).image
    assert tuple(image[15, 10]) == (255, 0, 0, 255) and tuple(image[8, 24]) == (0, 255, 0, 255)


def test_an_empty_scene_is_its_background(offscreen):
    assert (
        offscreen.render(r.Scene(background="#123456", ground=True, size=(40, 30))).image
        == (0x12, 0x34, 0x56, 255)
    ).all()
