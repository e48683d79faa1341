"""Closed rooms, small openings and awkward meshes."""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.render.path_tracing import gather, radiosity
from renderer.render.path_tracing.smoothing import smoothed, web_of

CUBE = r.load("shape:cube")
INSIDE = r.Camera(eye=(0.3, 0, 0.8), target=(0, -0.3, -1), fov=80)
BOTH = pytest.mark.parametrize("indirect", ["radiosity", "path"])


def cube_without(axis, side):
    """Return the other five faces of a cube, and that one."""
    is_gone = (CUBE.positions[CUBE.triangles, axis] == side).all(axis=1)
    return (r.Mesh(CUBE.positions, CUBE.triangles[rows]) for rows in (~is_gone, is_gone))


def test_a_wall_of_another_object_is_not_culled(offscreen):
    scene = r.Scene(*cube_without(2, -1), camera=INSIDE, indirect="radiosity", size=(16, 16))
    scene.update(lights=r.PointLight(position=(0, 0.5, 0)), background="transparent")
    assert offscreen.render(scene).image[:, :, 3].min() == 255


def test_nor_one_that_is_seen_through_a_window_of_another_object(light):
    five, pane = cube_without(2, 1)
    walls = r.Object(five, material={"diffuse": 0, "emissive": 1})
    window = r.Object(pane, material={"diffuse": 0, "opacity": 0.25})
    camera = r.Camera(eye=(0, 0, 5), target=(0, 0, 0), fov=10)
    assert light(walls, window, camera=camera, indirect="radiosity") == pytest.approx(
        0.75, abs=0.01
    )


def test_a_small_skylight_lights_the_whole_room_smoothly(light, monkeypatch):
    monkeypatch.setattr(gather, "_PATHS", 1 << 17)
    monkeypatch.setattr(gather, "_TRIAL", 1 << 12)
    # Only the floor's sunny square bounces light, so the ceiling's is a form factor.
    five, _ = cube_without(1, 1)
    square = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]])
    ring = [(k, (k + 1) % 4, (k + 1) % 4 + 4, k, (k + 1) % 4 + 4, k + 4) for k in range(4)]
    roof = r.Mesh(
        np.vstack([square, 0.15 * square]) + np.array([0, 1, 0]), np.reshape(ring, (-1, 3))
    )
    room = [r.Object(mesh, material={"diffuse": 0.5}) for mesh in (five, roof)]
    camera = r.Camera(eye=(0, 0, 0), target=(0, 1, 0), up=(0, 0, 1), fov=80)
    sun = r.DirectionalLight(direction=(0, -1, 0), intensity=100)
    picture = light(room, lights=[sun], camera=camera, indirect="radiosity", bounces=1)[:, :, 0]

    origins, directions = paper.rays(camera, (16, 16))
    P = origins + directions / directions[:, :, 1:2]
    distance_squared = P[:, :, 0] ** 2 + 2**2 + P[:, :, 2] ** 2
    form_factor = 0.3**2 * 2**2 / (np.pi * distance_squared**2)
    ratio = (picture / (0.5 * 0.5 * 100 * form_factor))[np.abs(P[:, :, ::2]).max(axis=2) > 0.25]
    assert ratio.mean() == pytest.approx(1, abs=0.06) and np.abs(ratio - 1).max() < 0.25


def test_smoothing_leaves_no_pattern_of_the_diagonals_along_an_edge():
    # The diagonals alternate, as halving leaves them, and the light falls off towards y = 0.
    y, x = np.indices((9, 9)).reshape(2, -1)
    triangles = []
    for first in np.flatnonzero((x < 8) & (y < 8)):
        a, b, c, d = np.roll([first, first + 1, first + 10, first + 9], first % 2)
        triangles += [(a, b, c), (a, c, d)]
    web = web_of(np.column_stack([x, y, 0 * x]).astype(float), np.array(triangles))
    light = smoothed(web, np.array([1.0 + y]), np.full(81, 100.0), np.zeros(81))
    assert np.ptp(light[0, y == 0]) < 0.01


@BOTH
@pytest.mark.parametrize("albedo", [0.2, 0.7, 0.95])
def test_the_default_lights_keep_a_room_as_bright_as_with_no_bounces(light, indirect, albedo):
    room = r.Object(CUBE, material={"diffuse": albedo})
    camera = r.Camera(eye=(0, 0, 0), target=(1, -0.5, -1), fov=120)
    plain = light(room, lights=None, camera=camera, shadows=True)
    bounced = light(room, lights=None, camera=camera, indirect=indirect)
    assert bounced.mean() == pytest.approx(plain.mean(), rel=0.15)
    assert np.array_equal(
        light(room, lights=None, camera=camera, indirect=indirect, shadows=True), bounced
    )


@BOTH
def test_in_the_open_they_stay_as_they_are(light, indirect):
    land = r.Object(r.load("shape:plane"), scale=9)
    mast = r.Object(CUBE, scale=(0.01, 3, 0.01), translate=(0, 3, 5))
    camera = r.Camera(eye=(0, 1, 0), target=(0, 0, -1), fov=30)
    found = light(land, mast, lights=None, camera=camera, indirect=indirect)
    assert found == pytest.approx(light(land, mast, lights=None, camera=camera), rel=0.01)


@BOTH
@pytest.mark.parametrize("eye", [(0.3, 0, 0.8), (0.5, 0.5, 4)], ids=["inside", "outside"])
def test_they_bounce_from_where_the_camera_is(light, monkeypatch, indirect, eye):
    monkeypatch.setattr(gather, "_PATHS", 1 << 18)
    room, _ = cube_without(2, 1)
    means = []
    for angle in (0, 180, 65):
        turn = paper.rotation((0, angle, 0))
        camera = r.Camera(eye=turn @ eye, target=turn @ (0, -0.3, -1), fov=40)
        turned = r.Object(room, rotate=(0, angle, 0))
        means.append(light(turned, lights=None, camera=camera, indirect=indirect).mean())
    assert means[1:] == pytest.approx([means[0]] * 2, rel=0.02)


def test_no_paths_are_spent_inside_a_cylinder_of_long_triangles(light, monkeypatch):
    around = np.arange(160)
    ring = np.column_stack([np.cos(around * np.pi / 80), 0 * around, np.sin(around * np.pi / 80)])
    up, onward = np.array([0, 2, 0]), (around + 1) % 160
    sides = [(around, around + 160, onward), (onward, around + 160, onward + 160)]
    ends = [(around, onward, 0 * around + 320), (onward + 160, around + 160, 0 * around + 321)]
    cylinder = r.Mesh(np.vstack([ring - up, ring + up, -up, up]), np.hstack(sides + ends).T)

    started, follow = [], gather._follow
    monkeypatch.setattr(
        gather, "_follow", lambda *given: started.append(given[1]) or follow(*given)
    )
    picture = light(cylinder, lights=None, indirect="radiosity", samples=0)
    assert np.abs(picture - light(cylinder, lights=None, samples=0)).mean() < 0.003
    # The long paths are those inside it.
    positions, normals = np.concatenate(started)[:, :, :3].swapaxes(0, 1)
    assert ((positions * normals).sum(axis=1) > 0).all()


@pytest.mark.parametrize("side", [1, -1], ids=["front", "back"])
def test_bumps_lean_towards_gathered_light_and_away(light, side):
    # The left half leans 20 degrees towards +X, where a small lamp glows, and the right half away.
    lean = np.radians(20)
    normals = [[(way * np.sin(lean), 0, np.cos(lean)) for way in (1, -1)]]
    bumps = {
        "pixels": np.round(128 + 127 * np.array(normals)).astype(np.uint8),
        "filter": "nearest",
    }
    wall = r.Object(paper.square(), scale=0.1, material={"diffuse": 1, "normal_map": bumps})
    glow = {"diffuse": 0, "emissive": 200}
    lamp = r.Object(CUBE, scale=0.2, translate=(3, 0, 4 * side), material=glow)
    camera = r.Camera(eye=(0, 0, side), target=(0, 0, 0), fov=8)
    gathered, traced = (
        light(wall, lamp, camera=camera, indirect=indirect, bounces=0)
        for indirect in ("radiosity", "path")
    )
    slant = np.arctan(3 / 4)
    for picture in gathered, traced:
        ratio = picture[:, 1:5].mean() / picture[:, 11:15].mean()
        assert ratio == pytest.approx(np.cos(slant - lean) / np.cos(slant + lean), rel=0.1)
    assert gathered.mean() == pytest.approx(traced.mean(), rel=0.08)


def test_the_inside_of_a_solid_in_a_room_is_left_dark(light, monkeypatch):
    closed, gathered = [], radiosity.gathered_light
    monkeypatch.setattr(
        radiosity, "gathered_light", lambda *given: closed.append(given[3]) or gathered(*given)
    )
    behind_the_eye = r.Object(CUBE, scale=0.1, translate=(-0.5, 0, 0.85))
    light(CUBE, behind_the_eye, camera=INSIDE, indirect="radiosity", bounces=0)
    assert closed == [[1]]
