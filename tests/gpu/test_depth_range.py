"""From inside a large scene, the depth buffer still tells surfaces apart, wherever the camera's
target is.
"""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.geometry.distance import distance_to

SIZE = 64, 48
RED, GREEN, WHITE = (1, 0, 0), (0, 1, 0), (1, 1, 1)


def plain(color, **placement):
    return r.Object(paper.square(), material=r.Material(diffuse=color, unlit=True), **placement)


def room():
    """20 m long, in millimetres, with a poster 5 mm off the far wall, which is drawn first."""
    wall = plain(WHITE, scale=(5000, 1500, 1), translate=(0, 1500, -10000))
    poster = plain(RED, scale=(4000, 1400, 1), translate=(0, 1500, -9995))
    floor = plain(WHITE, scale=(5000, 10000, 1), rotate=(-90, 0, 0))
    behind = plain(WHITE, scale=(5000, 1500, 1), translate=(0, 1500, 10000), rotate=(0, 180, 0))
    return [wall, poster, floor, behind]


def cast(scene):
    corners = np.vstack([paper.placed(obj)[0][obj.mesh.triangles] for obj in scene.objects])
    origins, directions = paper.rays(scene.camera, scene.size)
    hits = paper.cast(origins, directions, corners)
    depth = np.nan_to_num(hits.distance, posinf=0) * (
        directions @ -paper.camera_axes(scene.camera)[2]
    )
    return depth, hits.triangle // 2 + 1


def assert_as_cast(offscreen, scene):
    depth, ids = cast(scene)
    frame, clear = offscreen.render(scene, ["depth", "id"]), paper.interior(ids)
    assert (ids == 2)[clear].sum() > 100
    assert np.array_equal(frame.id[clear], ids[clear])
    assert (frame.image[clear & (ids == 2)] == (255, 0, 0, 255)).all()
    np.testing.assert_allclose(frame.depth[clear], depth[clear], rtol=1e-4)
    return frame


@pytest.mark.parametrize("distance", [0.01, 1, 1000, 19000])
def test_the_targets_distance_changes_nothing(offscreen, distance):
    eye, forward = np.array([300, 1600, 9000]), paper.unit((-0.05, -0.04, -1))
    assert_as_cast(
        offscreen,
        r.Scene(room(), camera=r.Camera(eye=eye, target=eye + distance * forward), size=SIZE),
    )


def test_a_camera_from_opencv(offscreen):
    pose = [[1, 0, 0, 0], [0, -1, 0, 1500], [0, 0, -1, 9000]]
    camera = r.Camera.from_opencv([[80, 0, 31.5], [0, 80, 23.5], [0, 0, 1]], pose, SIZE)
    assert assert_as_cast(offscreen, r.Scene(room(), camera=camera, size=SIZE)).depth[
        24, 32
    ] == pytest.approx(18995)


@pytest.mark.parametrize("settings", [{}, {"samples": 0}, {"wireframe": "off", "shading": "flat"}])
@pytest.mark.parametrize("gap", [0.1, 3, 60])
def test_something_close_to_the_lens_is_neither_clipped_nor_costs_precision(
    offscreen, gap, settings
):
    eye = np.array([0, 1500, 9000])
    speck = plain(GREEN, scale=gap / 20, translate=eye + gap * np.array([0.2, 0.2, -1]))
    scene = r.Scene(
        room(), speck, camera=r.Camera(eye=eye, target=(0, 1400, 0)), size=SIZE, **settings
    )
    assert (assert_as_cast(offscreen, scene).id == 5).sum() > 30


def test_an_eye_that_touches_a_wall(offscreen):
    objects = room()
    objects.append(plain(GREEN, scale=1000, translate=(0, 1500, -9990), name="glass"))
    objects[-1].material.opacity = 0.5
    scene = r.Scene(objects, camera=r.Camera(eye=(0, 1500, 10000), target=(0, 1500, 0)), size=SIZE)
    color = paper.linear(offscreen, scene)
    assert color[24, 32] == pytest.approx((0.5, 0.5, 0, 1), abs=0.003)
    assert color[24, 20] == pytest.approx((1, 0, 0, 1), abs=0.003)


def test_distance_to_triangles_against_points_all_over_them():
    rng = np.random.default_rng(1)
    u, v = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 1, 200)] * 2))
    weights = np.column_stack([1 - u, u * (1 - v), u * v])
    for number in range(60):
        corners = rng.normal(size=(3, 3))[[[0, 1, 2], [0, 1, 1], [0, 0, 0]][number % 3]]
        point = rng.normal(size=3) * 0.7
        nearest = np.linalg.norm(weights @ corners - point, axis=1).min()
        assert nearest - 0.01 < distance_to(corners[None], point) <= nearest + 1e-12


def from_the_back_wall(*objects, **settings):
    """The eye touches a surface, so the near plane has nowhere to go."""
    return r.Scene(
        *objects, camera=r.Camera(eye=(0, 1500, 10000), target=(0, 1500, 0)), size=SIZE, **settings
    )


def test_there_too_the_face_that_is_turned_to_the_eye_shows(offscreen):
    wall, poster, *others = room()
    inner = plain(GREEN, scale=poster.scale, translate=poster.translate, rotate=(0, 180, 0))
    image = offscreen.render(from_the_back_wall(wall, inner, poster, others)).image
    assert (image[20:28, 20:44] == (255, 0, 0, 255)).all()


def test_there_too_a_wireframe_shows_where_it_is_not_hidden(offscreen):
    hidden = plain(GREEN, scale=500, translate=(0, 1500, -5000))
    shield = plain(GREEN, scale=1000, translate=(0, 1500, 0))
    shield.mesh.faces = [0, 0]  # one quad, with no diagonal
    # SwiftShader misplaces a floor whose corners lie in the eye's own plane.
    wall, poster, _, behind = room()
    image = offscreen.render(
        from_the_back_wall(wall, poster, behind, hidden, shield, wireframe="over")
    ).image
    # The shield's half height is 1000 / 10000 / tan 15 degrees of 24 pixels, which is 9.
    assert (image[17:31, 25:39] == (0, 255, 0, 255)).all()
    assert image[14:17, 32, 1].min() < 200 and image[31:34, 32, 1].min() < 200


@pytest.mark.parametrize(("depth", "seen"), [(9000, GREEN), (11000, RED)])
def test_there_too_a_shader_may_write_its_own_depth(offscreen, tmp_path, depth, seen):
    (tmp_path / "moved.frag").write_text(f"""#version 330 core
        uniform mat4 u_ProjectionMatrix;
        out vec4 color;
        void main() {{
            vec4 clip = u_ProjectionMatrix * vec4(0, 0, -{depth}, 1);
            gl_FragDepth = clip.z / clip.w * 0.5 + 0.5;
            color = vec4(0, 1, 0, 1);
        }}""")
    own = r.Object(
        paper.square(), scale=500, translate=(0, 1500, 5000), frag=tmp_path / "moved.frag"
    )
    scene = from_the_back_wall(room(), own, plain(RED, scale=1000, translate=(0, 1500, 0)))
    assert paper.linear(offscreen, scene)[24, 32, :3] == pytest.approx(seen, abs=0.003)
