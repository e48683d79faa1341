"""Of two faces that coincide, the one that is turned to the eye shows.

Points take a shader's own size.
"""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.bundled import SHADERS
from renderer.glsl.roles import with_partners
from renderer.scene.mesh import Part


def doubled(order, opacity=1.0):
    """A square that is red in front and blue behind.

    The two sides are cut along different diagonals.
    """
    sides = {"red": [[0, 1, 2], [0, 2, 3]], "blue": [[3, 2, 1], [3, 1, 0]]}
    parts = [Part(material=name, triangles=range(2 * k, 2 * k + 2)) for k, name in enumerate(order)]
    materials = {name: r.Material(diffuse=name, unlit=True, opacity=opacity) for name in sides}
    return r.Mesh(
        paper.square().positions,
        sides[order[0]] + sides[order[1]],
        parts=parts,
        materials=materials,
    )


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("opacity", [1, 0.5])
@pytest.mark.parametrize("order", [("red", "blue"), ("blue", "red")])
def test_a_face_that_is_there_twice(offscreen, request, order, opacity, projection):
    if opacity < 1:
        request.getfixturevalue("fine_grid")
    rng = np.random.default_rng(3)
    for _ in range(8):
        obj = r.Object(
            doubled(order, opacity),
            rotate=rng.uniform(0, 360, 3),
            scale=(rng.choice([-1, 1]), 1, 1),
        )
        camera = r.Camera(eye=(0, 0, 5), target=(0, 0, 0), projection=projection)
        scene = r.Scene(obj, camera=camera, size=(64, 64), background="transparent")
        color = paper.linear(offscreen, scene)
        inside = paper.interior(color[:, :, 3] > 0) & (color[:, :, 3] > 0)
        expected = (
            (1, 0, 0, opacity) if paper.rotation(obj.rotate)[2, 2] > 0 else (0, 0, 1, opacity)
        )
        assert np.abs(color[inside] - expected).max(initial=0) < 0.003


@pytest.mark.parametrize(
    "stages", [{}, with_partners(SHADERS / "starters" / "trio.geom")], ids=["stock", "geom"]
)
def test_a_back_face_keeps_its_true_depth(offscreen, stages):
    slope = r.Object(paper.square(), scale=3, rotate=(0, 180 + 60, 0))
    depth = offscreen.render(paper.head_on(slope, **stages), "depth").depth
    x = (np.arange(32) + 0.5) / 16 - 1
    assert depth[16, 20:24] == pytest.approx(1 + np.tan(np.radians(60)) * x[20:24], rel=2e-4)


def test_both_sides_of_a_thin_pane_count(offscreen):
    glass = r.Material(diffuse=1, unlit=True, opacity=0.5)
    front = r.Object(paper.square(), material=glass)
    back = r.Object(paper.square(), material=glass, rotate=(0, 180, 0), translate=(0, 0, -0.002))
    scene = r.Scene(front, back, size=(64, 64), background="transparent")
    assert paper.linear(offscreen, scene)[32, 32, 3] == pytest.approx(0.75, abs=0.003)


@pytest.mark.parametrize(
    ("statement", "side"), [("gl_PointSize = 12.0;", 12), ("if (u_Never) gl_PointSize = 9.0;", 2)]
)
def test_a_shaders_own_point_size(offscreen, tmp_path, statement, side):
    (tmp_path / "big.vert").write_text(
        "attribute vec4 a_Position; uniform mat4 u_MvpMatrix; uniform bool u_Never;"
        f"void main() {{ gl_Position = u_MvpMatrix * a_Position; {statement} }}"
    )
    scene = paper.head_on(
        r.Mesh(paper.square().positions / 2), size=(64, 64), vert=tmp_path / "big.vert"
    )
    frame = offscreen.render(scene.replace(parameters={"u_Never": False}), "id")
    assert (frame.image[:, :, 3] > 0).sum() == frame.id.sum() == 4 * side**2
    assert (offscreen.render(scene.replace(vert=None)).image[:, :, 3] > 0).sum() == 4 * 2**2


@pytest.mark.parametrize(
    ("turn", "scale", "seen"), [(0, 1, True), (180, 1, False), (0, (-1, 1, 1), True)]
)
@pytest.mark.filterwarnings("ignore::renderer.RendererWarning")
def test_cull_hides_back_faces(offscreen, turn, scale, seen):
    obj = r.Object(
        paper.square(), material=r.Material(cull="back"), rotate=(0, turn, 0), scale=scale
    )
    frame = offscreen.render(paper.head_on(obj, background="transparent"), "id")
    assert (frame.image[16, 16, 3], frame.id[16, 16]) == ((255, 1) if seen else (0, 0))
