"""What a section shows where it cuts: caps on what is closed, and the inner walls of the rest."""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.geometry.caps import caps_of, shells_of
from renderer.scene.mesh import Part

FROM_ABOVE = r.Camera(eye=(0, 9, 0), target=(0, 0, 0), up=(0, 0, -1), projection="orthographic")
CUBE = r.load("shape:cube")


def joined(*pieces):
    """Return a mesh of cubes, each with a scale and a centre. A scale under 0 winds inwards."""
    positions = [CUBE.positions * scale + center for scale, center in pieces]
    triangles = [CUBE.triangles + k * len(CUBE.positions) for k in range(len(pieces))]
    return r.Mesh(np.concatenate(positions), np.concatenate(triangles))


def capped_area(mesh, plane):
    """Return the area of the caps, less that of any triangle that faces the wrong way."""
    plane = np.divide(plane, np.linalg.norm(plane[:3]))
    caps = caps_of(mesh.positions, shells_of(mesh.positions, mesh.triangles), plane)
    corners = [cap.positions[cap.triangles].swapaxes(0, 1) for cap in caps]
    return sum((np.cross(b - a, c - a) @ plane[:3]).sum() / 2 for a, b, c in corners)


@pytest.mark.parametrize(
    ("pieces", "plane", "area"),
    [
        ([(1, 0)], (0, 1, 0, 0), 4),
        ([(1, 0)], (-1, 0, 0, 0.5), 4),
        ([(1, 0)], (1, 1, 1, 0), 3 * np.sqrt(3)),  # a regular hexagon
        ([(1, 0)], (1, 1, 0, 0), 4 * np.sqrt(2)),  # through four corners
        ([(1, 0)], (0, 1, 0, -1), 0),  # its own top is there
        ([(-1, 0)], (0, 1, 0, 0), 0),  # a room
        ([(-1, 0), (0.25, 0)], (0, 1, 0, 0), 0.25),  # with a box in it
        ([(1, 0), (-0.5, 0)], (0, 0, 1, 0), 3),  # with thick walls
        ([(1, 0), (-0.5, 0), (0.25, 0), (-0.125, 0)], (0, 0, -1, 0), 3 + 0.25 - 0.0625),
        ([(1, 0), (1, (2, 0, 2))], (0, 1, 0, 0), 8),  # which share an edge
        ([(1e-6, 0)], (0, 1, 0, 0), 4e-12),
    ],
)
def test_caps_cover_what_is_solid_in_the_plane(pieces, plane, area):
    assert capped_area(joined(*pieces), plane) == pytest.approx(area, rel=1e-3, abs=0)


def test_only_the_closed_pieces_of_a_mesh_are_capped():
    mesh = joined((1, 0), (0.5, (3, 0, 0)))
    is_lid = (mesh.positions[mesh.triangles, 1] == 1).all(axis=1)
    mesh.triangles = mesh.triangles[~is_lid]
    assert capped_area(mesh, (0, 1, 0, 0)) == pytest.approx(1)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1.2, 2, 0.7)])
@pytest.mark.parametrize("far_out", [0, 1e6])
def test_a_cap_is_a_surface_in_every_pass(offscreen, scale, far_out):
    place = np.array([0, far_out, 0])
    block = r.Object(
        CUBE, scale=scale, rotate=(0, 20, 0), translate=place, material={"diffuse": 0.5}
    )
    camera = FROM_ABOVE.replace(eye=(0, far_out + 9, 0), target=place)
    sun = r.DirectionalLight(direction=(0.6, -0.8, 0))
    scene = r.Scene(block, section=(0, 2, 0, 0.5 + 2 * far_out), camera=camera, lights=sun)
    scene.update(ambient=0, lighting="lambert", shadows=True, size=(24, 24), samples=0)
    frame = offscreen.render(scene, ["linear", "depth", "normal", "id"])
    on = frame.id == 1
    assert on.sum() > 40
    assert frame.depth[on] == pytest.approx(8.75, abs=1e-3)
    assert np.allclose(frame.normal[on], (0, 1, 0), atol=1e-5)
    assert frame.linear[on, 0] == pytest.approx(0.5 * 0.8, abs=1e-3)
    assert r.probe(scene, 12, 12, offscreen=offscreen).triangle is None


def test_each_cap_has_its_own_part_and_material(offscreen):
    mesh = joined((0.9, (-1, 0, 0)), (0.9, (1, 0, 0)))
    mesh.parts = [Part("a", "", "red", range(12)), Part("b", "", "blue", range(12, 24))]
    mesh.materials = {name: r.Material(diffuse=name) for name in ("red", "blue")}
    scene = r.Scene(mesh, section=(0, 1, 0, 0), camera=FROM_ABOVE, size=(24, 24))
    frame = offscreen.render(scene, ["part", "albedo", "depth"])
    assert frame.depth[12, [8, 16]] == pytest.approx(9, abs=1e-3)
    assert frame.part[12, [8, 16]].tolist() == [1, 2]
    assert frame.albedo[12, [8, 16]].tolist() == [[1, 0, 0], [0, 0, 1]]


def test_many_small_objects_keep_their_caps_and_the_smaller_of_two_shows(offscreen):
    places = [(x, 0, z) for x in range(-2, 3) for z in range(-2, 3)]
    boxes = [r.Object(CUBE, scale=0.3, translate=at, material={"diffuse": "red"}) for at in places]
    slab = r.Object(CUBE, scale=3, material={"diffuse": "blue"})
    scene = r.Scene(slab, *boxes, section=(0, 1, 0, 0), camera=FROM_ABOVE, size=(48, 48))
    scene.update(lights=[], ambient=1, samples=0)
    frame = offscreen.render(scene, ["linear", "id"])
    assert len(np.unique(frame.id[frame.id > 1])) == 25
    assert np.allclose(frame.linear[frame.id > 1, :3], (1, 0, 0), atol=1e-3)


@pytest.mark.parametrize("indirect", ["ambient", "radiosity", "path"])
def test_a_cap_takes_the_whole_sun_and_sky(offscreen, request, indirect):
    if indirect != "ambient":
        request.getfixturevalue("casts_rays")
    bowl = r.Object(r.load("shape:sphere:16"), material={"diffuse": 0.5})
    sun = r.DirectionalLight(direction=(0.8, -0.6, 0))
    scene = r.Scene(bowl, section=(0, 1, 0, 0), lights=sun, ambient=0.2, shadows=True)
    scene.update(lighting="lambert", indirect=indirect, bounces=1, size=(16, 16))
    scene.camera = FROM_ABOVE.replace(fov=7)
    assert paper.linear(offscreen, scene)[:, :, 0] == pytest.approx(0.5 * (0.6 + 0.2), rel=0.02)


@pytest.mark.parametrize("indirect", ["ambient", "path"])
def test_a_single_sided_model_shows_its_inner_walls(offscreen, request, indirect):
    if indirect != "ambient":
        request.getfixturevalue("casts_rays")
    is_lid = (CUBE.positions[CUBE.triangles, 1] == 1).all(axis=1)
    tub = r.Mesh(CUBE.positions, CUBE.triangles[~is_lid], materials={"": r.Material(cull="back")})
    scene = r.Scene(tub, section=(0, 1, 0, 0), camera=FROM_ABOVE.replace(fov=7), size=(8, 8))
    scene.update(indirect=indirect, background="transparent")
    frame = offscreen.render(scene, "depth")
    assert frame.image[:, :, 3].min() == 255 and frame.depth == pytest.approx(10)

    # Unless it is the user who hides them.
    scene.objects[0].material = {"cull": "back"}
    with pytest.warns(r.RendererWarning, match="empty"):
        assert not offscreen.render(scene).image[:, :, 3].any()
