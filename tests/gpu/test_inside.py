"""Seeing into a closed model: the section plane, hidden parts, and the rig indoors."""

import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import SHADERS

ROOM = """\
v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0
v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1
o front\ng left\nf 1 2 3 4\ng right\nf 2 5 6 3\no back\ng\nf 7 8 9 10
"""


@pytest.fixture
def room(tmp_path):
    (tmp_path / "room.obj").write_text(ROOM)
    return tmp_path / "room.obj"


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize(
    "settings", [{}, {"shading": "flat"}, {"frag": SHADERS / "examples" / "rim.frag"}]
)
@pytest.mark.parametrize("far_out", [0, 1e7])
def test_a_section_shows_what_rays_meet_on_its_kept_side(offscreen, projection, settings, far_out):
    mesh, offset = r.load("shape:sphere:10"), np.array([far_out, 0, 0])
    camera = r.Camera(eye=(1, 2, 5), target=(0, 0, 0), projection=projection, shift=(0.05, 0))
    origins, directions = paper.rays(camera.replace(shift=(0, 0)), (40, 40))
    front = paper.cast(origins, directions, mesh.positions[mesh.triangles])
    back = paper.cast(origins + 20 * directions, -directions, mesh.positions[mesh.triangles])
    points = [
        origins + t[..., None] * directions
        for t in np.nan_to_num([front.distance, 20 - back.distance], posinf=0, neginf=0)
    ]
    kept = [(front.triangle >= 0) & (point @ (1, 2, 2) <= 0.9) for point in points]
    expected = np.select([kept[0][..., None], kept[1][..., None]], points)
    camera.update(eye=camera.eye + offset, target=offset)
    scene = r.Scene(
        r.Object(mesh, translate=offset),
        camera=camera,
        section=(1, 2, 2, 0.9 + far_out),
        section_caps=False,
        **settings,
    )
    frame = offscreen.render(
        scene.replace(size=(40, 40), samples=0, background="transparent"), passes=["position"]
    )
    drawn, found = (
        np.roll(each, -2, axis=1) for each in (frame.image[:, :, 3] > 0, frame.position)
    )
    assert (kept[1] & ~kept[0]).sum() > 50  # the inside shows
    assert (drawn != (kept[0] | kept[1])).sum() <= 3
    assert (np.abs(found - offset - expected).max(axis=2) > (1 if far_out else 0.02))[
        drawn
    ].sum() <= 3


def test_a_section_cuts_the_wireframe_and_keeps_a_face_in_its_plane(offscreen):
    scene = paper.head_on(paper.square(), background="transparent")
    whole = offscreen.render(scene).image
    assert np.array_equal(offscreen.render(scene.replace(section=(0, 0, 1, 0))).image, whole)
    scene = paper.head_on(
        r.load("shape:sphere:8"), background="transparent", wireframe="only", section=(1, 0, 0, 0)
    )
    alpha = offscreen.render(scene).image[:, :, 3]
    assert alpha[:, :16].any() and not alpha[:, 16:].any()


@pytest.mark.parametrize("size", [3, 300], ids=["one map", "detail maps"])
def test_light_falls_where_a_section_has_cut_the_roof_away(offscreen, size):
    floor = r.Object(
        r.load("shape:plane"), scale=size, material=r.Material(diffuse=0.5, specular=0)
    )
    roof = floor.replace(translate=(0, size, 0))
    sun, camera = (
        r.DirectionalLight(direction=(0, -1, 0)),
        r.Camera(eye=(0, 1, 1), target=(0, 0, 0)),
    )
    scene = r.Scene(
        floor, roof, lights=[sun], camera=camera, shadows=True, ambient=0, size=(16, 16)
    )
    for section, expected in (
        (None, 0),
        ((0, 1, 0, 0.99 * size), 0.5),
        ((0, 1, 0, 1.01 * size), 0),
    ):
        assert paper.linear(offscreen, scene.replace(section=section))[8, 8, :3] == pytest.approx(
            expected, abs=0.01
        )


def test_the_rig_lights_a_closed_room_from_inside_and_through_culled_walls(offscreen):
    walls = r.load("shape:cube")
    walls.triangles, walls.normals = walls.triangles[:, ::-1], -walls.normals
    scene = r.Scene(
        r.Object(walls, material=r.Material(diffuse=1, specular=0, cull="back")), size=(32, 32)
    )
    open_air = paper.linear(offscreen, scene)
    assert np.abs(paper.linear(offscreen, scene.replace(shadows=True)) - open_air).mean() < 0.02

    scene.update(camera=r.Camera(eye=(0, 0, 0.9), target=(0, 0, 0), fov=70), shadows=True)
    off_the_creases = ~(np.eye(32, dtype=bool) | np.eye(32, dtype=bool)[::-1])
    # Even a far corner is only 2.4 from the eye, and each wall is 1 or more away, so N.L is about
    # 0.4 at least.
    assert paper.linear(offscreen, scene)[off_the_creases, 0].min() > 0.1 + 0.85 * 0.35


def test_hidden_parts_are_gone_and_the_rest_keep_their_numbers(offscreen, primitive_ids, room):
    obj = r.Object(r.load(room), hide=["front/left"])
    scene = r.Scene(obj, camera=r.Camera(eye=(0, 0, 5), target=(0, 0, 0)), size=(32, 32))
    frame = offscreen.render(scene, passes=["depth", "part"])
    assert frame.depth[16, [10, 22]] == pytest.approx([6, 5]) and list(
        frame.part[16, [10, 22]]
    ) == [3, 2]
    probe = r.probe(scene, 10, 10, offscreen=offscreen)
    assert (probe.part, probe.triangle // 2) == ("back", 2)
    obj.hide = "front/left", "front/right", "back"
    assert not offscreen.render(scene, passes=["depth"]).depth.any()
    obj.hide = "bak"
    with pytest.warns(r.RendererWarning, match="room.obj has no part 'bak'; did you mean 'back'"):
        assert offscreen.render(scene, passes=["depth"]).depth[16, 10] == pytest.approx(5)


def test_both_are_options(cli, room):
    common = (
        "render",
        room,
        "--eye",
        "0,0,5",
        "--target",
        "0,0,0",
        "--size",
        "32x32",
        "--samples",
        "0",
    )
    assert cli(*common, "--hide", "front/left", "--hide", "front/right", "-o", "a.png")[0] == 0
    assert cli(*common, "shape:cube", "--hide", "back", "-o", "two.png")[::2] == (0, "")
    assert cli(*common, "--hide", "front", "-o", "whole.png")[::2] == (0, "")
    assert np.array_equal(Image.open("whole.png"), Image.open("a.png"))
    assert cli(*common, "--section", "0,0,1,-0.5", "-o", "b.png")[0] == 0
    assert cli(*common, "-o", "c.png")[0] == 0
    a, b, c = (np.asarray(Image.open(f"{name}.png"), int) for name in "abc")
    assert np.abs(a - b).max() <= 1 < np.abs(a - c).max()
    status, _, error = cli(*common, "--section", "0,0,0,1", "-o", "d.png")
    assert status == 2 and "not all zero" in error


def test_lines_have_their_width(offscreen):
    line = r.Mesh(np.array([(-9, 0.01, 0), (9, 0.01, 0)]), lines=np.array([(0, 1)]))
    for width in (1, 3):
        image = offscreen.render(
            paper.head_on(line, background="transparent", line_width=width)
        ).image
        assert image[:, 16, 3].sum() == 255 * min(width, offscreen.renderer.gpu.widest_line)


@pytest.mark.parametrize("plane", [(1, 0, 0, 0), (-1, 0, 0, 0)])
def test_a_section_cuts_the_model_and_not_the_passes_that_fill_the_screen(plane, tmp_path):
    post = tmp_path / "red.frag"
    post.write_text(
        "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1, 0, 0, gl_FragCoord.w); }"
    )
    ball = r.Object(r.load("shape:sphere:24"), material=r.Material(diffuse=0.5))
    scene = r.Scene(
        ball, section=plane, lighting="lambert", environment=(1, 1, 1), size=(32, 32), samples=0
    )
    with r.Offscreen() as fresh:  # whose table of reflectance is measured under the section
        frame = fresh.render(scene, ["linear", "id"])
        assert frame.id.any() and np.abs(frame.linear[frame.id > 0, :3] - 0.5).max() < 0.01
        assert (fresh.render(scene.replace(post=[post])).image[..., :3] == (255, 0, 0)).all()
